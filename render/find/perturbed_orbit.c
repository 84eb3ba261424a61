#include "render/find/perturbed_orbit.h"

enum {
    LINEAR_BITS = 26,       // to which a repeat is right, where it is taken
    FARTHEST_BITS = 16,     // of the known orbit, in radii of the disc
    SETTLED_EXPONENT = -64, // of the derivative by z, along an orbit that a cycle attracts
    STEPS_A_REPORT = 1 << 14,
};

typedef struct Perturbation {
    const KnownOrbit *known;
    Wide dc, radius, d;
    int32_t at;
} Perturbation;

// Whether the repeat is linear for the whole disc, whose image is `spread` wide.
static bool repeat_serves(const Perturbation *self, const SkipTerms *repeat, Wide spread)
{
    int32_t d_exponent = exponent_max(self->d.exponent, spread.exponent);
    int32_t q_exponent = d_exponent + exponent_max(d_exponent, repeat->z.exponent + 1);
    return q_exponent + repeat->errors.q.exponent <= -LINEAR_BITS &&
           exponent_max(self->dc.exponent, self->radius.exponent) + repeat->errors.dc.exponent <=
               -LINEAR_BITS;
}

// Takes a step or a repeat from z, after rebasing if need be. False past the end of the known orbit.
static bool advance(Perturbation *self, CriticalOrbit *orbit, Wide z, Wide spread)
{
    const Orbits *orbits = self->known->orbits;
    const Orbit *known = self->known->orbit;
    bool is_at_end = self->at == known->end.index;
    bool rebases = wide_is_below(z, self->d, 0) || (is_at_end && known->cut == CUT_NUCLEUS);
    if (is_at_end && !rebases)
        return false;
    const Repeat *repeat = rebases ? NULL : orbits_repeat_at(orbits, self->at);
    if (rebases || (repeat && !repeat_serves(self, &repeat->terms, spread))) {
        self->d = z;
        self->at = 0;
        repeat = NULL;
    }
    Wide q = wide_multiply(self->d, wide_add(z, orbits_at(orbits, self->at)));
    Wide slope = wide_twice(z);
    Wide b = wide_one();
    if (repeat) {
        q = wide_multiply(q, repeat->terms.a);
        slope = wide_multiply(slope, repeat->terms.a);
        b = repeat->terms.b;
    }
    self->d = wide_sum(q, wide_multiply(b, self->dc));
    self->at += repeat ? REPEAT_ENTRIES : 1;
    orbit->by_c = wide_sum(wide_multiply(slope, orbit->by_c), b);
    orbit->by_z = wide_product(slope, orbit->by_z);
    orbit->n += repeat ? repeat->terms.length : 1;
    return true;
}

static Wide offset_from(const KnownOrbit *known, const BigComplex *c)
{
    BigComplex offset;
    big_init(&offset, 64);
    mpfr_sub(offset.re, c->re, known->c[0], MPFR_RNDN);
    mpfr_sub(offset.im, c->im, known->c[1], MPFR_RNDN);
    Wide result = big_to_wide(&offset);
    big_clear(&offset);
    return result;
}

PerturbedOutcome perturbed_orbit_follow(CriticalOrbit *result, const CriticalRequest *request,
                                        const KnownOrbit *known, Effort *effort)
{
    if (!known->orbits)
        return PERTURBED_UNFIT;
    Wide dc = offset_from(known, request->c);
    if (fmax(log2_modulus(dc), known->log2_radius) > request->log2_radius + FARTHEST_BITS)
        return PERTURBED_UNFIT;
    Perturbation self = {known, dc, wide_from_magnitude(magnitude_from_log2(request->log2_radius)), dc, 1};
    *result = (CriticalOrbit){.n = 1, .by_c = wide_one(), .by_z = wide_one(), .least_distance = INFINITY};
    for (uint64_t steps = 0;; steps++) {
        double share = fmin((double)result->n / (double)request->limit, 1);
        if (steps % STEPS_A_REPORT == 0 &&
            !progress_report(effort->progress, request->activity, share, effort->error))
            return PERTURBED_CANCELLED;
        Wide z = wide_sum(orbits_at(known->orbits, self.at), self.d);
        Wide spread = wide_product(result->by_c, self.radius);
        if (z.exponent - result->by_c.exponent < result->least_distance + 2)
            result->least_distance =
                fmin(result->least_distance, log2_modulus(z) - log2_modulus(result->by_c));
        result->cut = wide_is_below(z, spread, 0) ? CUT_NUCLEUS : z.exponent >= 2 ? CUT_ESCAPED : CUT_LIMIT;
        if (result->cut != CUT_LIMIT || result->n >= request->limit) {
            effort->points += steps;
            return PERTURBED_DONE;
        }
        if (!advance(&self, result, z, spread) || result->by_z.exponent < SETTLED_EXPONENT)
            return PERTURBED_UNFIT;
    }
}
