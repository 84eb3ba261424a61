#include "render/find/critical_orbit.h"

#include "render/base/log.h"

bool report_renamed(void *context, const char *activity, double share)
{
    (void)activity;
    const Renaming *renaming = context;
    return !renaming->progress ||
           renaming->progress->report(renaming->progress->context, renaming->activity, share);
}

// A repeat counts as z <- A z^2 + B dc.
static void advance(CriticalOrbit *orbit, const SkipTerms *terms)
{
    Wide twice_a = wide_twice(terms->a);
    Wide slope = wide_multiply(twice_a, terms->z);
    Wide bend = wide_multiply(twice_a, orbit->by_c);
    orbit->by_c_c = wide_sum(wide_multiply(slope, orbit->by_c_c), wide_multiply(bend, orbit->by_c));
    orbit->by_c_z = wide_sum(wide_multiply(slope, orbit->by_c_z), wide_multiply(bend, orbit->by_z));
    orbit->by_c = wide_sum(wide_multiply(slope, orbit->by_c), terms->b);
    orbit->by_z = wide_product(slope, orbit->by_z);
    orbit->n += terms->length;
}

static void measure(CriticalOrbit *result, const Orbits *orbits, uint64_t limit)
{
    for (int32_t i = 1;; i = orbits_next_point(orbits, i)) {
        SkipTerms terms = orbits_terms_at(orbits, i);
        bool is_last = i == orbits->count - 1;
        if (is_last || terms.z.exponent - result->by_c.exponent < result->least_distance + 4) {
            result->distance = log2_modulus(terms.z) - log2_modulus(result->by_c);
            result->least_distance = fmin(result->least_distance, result->distance);
            // A multiple of the true period seems as near as the period itself, hence the margin.
            if (!is_last && limit % result->n == 0 && result->distance < result->divisor_distance - 1) {
                result->divisor = result->n;
                result->divisor_distance = result->distance;
            }
        }
        if (is_last)
            return;
        advance(result, &terms);
    }
}

bool critical_orbit_follow(CriticalOrbit *result, const CriticalRequest *request, BigComplex *z,
                           Effort *effort)
{
    Magnitude radius = magnitude_from_log2(request->log2_radius);
    OrbitRequest asked = {.c = {request->c->re, request->c->im},
                          .radius = radius,
                          .has_repeats = true,
                          .ends_at_limit = request->ends_at_limit,
                          .limit = request->limit};
    Renaming renaming = {effort->progress, request->activity};
    Progress progress = {report_renamed, &renaming};
    Orbits *orbits = &effort->orbits;
    orbits->count = orbits->tiny_count = orbits->repeat_count = 0;
    Orbit orbit;
    bool ok = orbit_start(orbits, &asked, &orbit, effort->error) &&
              progress_report(&progress, "", 0, effort->error) &&
              orbit_extend(orbits, &asked, &orbit, &progress, effort->error);
    if (ok) {
        *result = (CriticalOrbit){orbit.cut,   1, wide_one(), wide_one(), wide_zero(),
                                  wide_zero(), 0, INFINITY,   0,          INFINITY};
        measure(result, orbits, request->limit);
        log_debug("%s: %.0f iterations in %d points and %.1f ms; a nucleus lies 2^%.1f away",
                  request->activity, (double)result->n, orbits->count, orbit.ms, result->distance);
        effort->points += (uint64_t)orbits->count;
    }
    if (ok && z) {
        big_set_bits(z, orbit.checkpoint ? mpfr_get_prec(orbit.checkpoint->z.re) : 2);
        if (orbit.checkpoint)
            big_set(z, orbit.checkpoint->z.re, orbit.checkpoint->z.im);
    }
    orbit_clear(&orbit);
    effort->orbit = orbit;
    return ok;
}
