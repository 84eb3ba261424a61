#include "render/reference/orbit.h"

#include "render/base/clock.h"
#include "render/reference/repeat_crossing.h"

#include <stdlib.h>

enum {
    SHORTEST_LOOP = 1024, // going round a loop is slow, so a short cycle is written out several times
    // A point is rounded to this many bits below the radius, and a nucleus's below the spread. The bits after
    // those differ from stepper to stepper.
    POINT_BITS = ORBIT_GUARD_BITS - 24,
    NUCLEUS_BITS = 56,
};

typedef struct OrbitBuilder {
    Orbits *orbits;
    const OrbitRequest *request;
    Orbit *orbit;
    double escape_norm;
    TaperedOrbit tapered;
    Prefixes prefixes;
    RepeatCrossing crossing;
} OrbitBuilder;

// An orbit that passes near 0 squares the spread of a Julia set's samples.
static int32_t most_bits(const OrbitRequest *request)
{
    return exponent_max(-request->radius.exponent, 0) * (request->start[0] ? 2 : 1) + ORBIT_GUARD_BITS;
}

bool orbit_add_checkpoint(Orbit *orbit, mpfr_prec_t bits, Error *error)
{
    orbit->checkpoint = malloc(sizeof *orbit->checkpoint);
    if (!orbit->checkpoint)
        return error_no_memory(error, "the reference orbit");
    orbit->checkpoint->search = cycle_search_start();
    big_init(&orbit->checkpoint->z, (double)bits);
    big_init(&orbit->checkpoint->mark, (double)bits);
    return true;
}

void orbit_clear(Orbit *orbit)
{
    if (!orbit->checkpoint)
        return;
    big_clear(&orbit->checkpoint->z);
    big_clear(&orbit->checkpoint->mark);
    free(orbit->checkpoint);
    orbit->checkpoint = NULL;
}

bool orbit_start(Orbits *orbits, const OrbitRequest *request, Orbit *orbit, Error *error)
{
    *orbit = (Orbit){.first = orbits->count,
                     .end = {orbits->count, -1},
                     .cut = CUT_LIMIT,
                     .at = {0, wide_zero(), wide_zero()}};
    if (!orbit_add_checkpoint(orbit, most_bits(request) + 128, error))
        return false;
    if (request->start[0]) {
        big_set(&orbit->checkpoint->z, request->start[0], request->start[1]);
        orbit->at.z = point_from_big(&orbit->checkpoint->z);
        orbit->at.spread = wide_from_magnitude(request->radius);
    }
    return orbits_add_point(orbits, orbit->at.z, error);
}

bool orbit_copy(Orbits *orbits, Orbit *copy, const Orbits *from, const Orbit *orbit, Error *error)
{
    int32_t shift = orbits->count - orbit->first;
    const OrbitCheckpoint *checkpoint = orbit->checkpoint;
    *copy = *orbit;
    copy->first += shift;
    copy->end.index += shift;
    copy->end.loop_to += orbit->end.loop_to >= 0 ? shift : 0;
    if (checkpoint) {
        if (!orbit_add_checkpoint(copy, mpfr_get_prec(checkpoint->z.re), error))
            return false;
        copy->checkpoint->search = checkpoint->search;
        big_set(&copy->checkpoint->z, checkpoint->z.re, checkpoint->z.im);
        big_set(&copy->checkpoint->mark, checkpoint->mark.re, checkpoint->mark.im);
    }
    return orbits_add_copy(orbits, from, orbit->first, orbit->end.index, error);
}

void orbit_shorten(Orbit *orbit, const Orbits *orbits, uint64_t limit)
{
    if (orbit->at.iterations <= limit)
        return;
    int32_t index = orbit->first;
    uint64_t iterations = 0;
    for (; iterations < limit; index = orbits_next_point(orbits, index)) {
        const Repeat *repeat = orbits_repeat_at(orbits, index);
        iterations += repeat ? repeat->terms.length : 1;
    }
    if (iterations == orbit->at.iterations)
        return;
    orbit_clear(orbit);
    *orbit =
        (Orbit){.first = orbit->first, .end = {index, -1}, .cut = CUT_LIMIT, .at.iterations = iterations};
}

static bool close_loop(OrbitBuilder *builder, const Cycle *cycle, Error *error)
{
    Orbit *orbit = builder->orbit;
    int32_t mark = orbit->first + orbit->checkpoint->search.mark_index;
    int32_t last = builder->orbits->count - 1;
    orbit->cut = CUT_CYCLE;
    orbit->period = cycle->period;
    orbit->end.loop_to = mark;
    orbit->trap = cycle->trap;
    if (cycle->traps_extent)
        orbit->inside = builder->request->extent;
    bool ok = true;
    bool has_no_repeat = cycle->period == (uint64_t)(last - mark);
    while (ok && has_no_repeat && builder->orbits->count - 1 - mark < SHORTEST_LOOP)
        ok = orbits_add_copy(builder->orbits, builder->orbits, mark + 1, last, error);
    return ok;
}

static void cut_at_nucleus(OrbitBuilder *builder)
{
    OrbitPosition *at = &builder->tapered.at;
    builder->orbit->cut = CUT_NUCLEUS;
    builder->orbit->period = at->iterations;
    if (at->spread.exponent == WIDE_ZERO)
        return;
    at->z = point_round_to(at->z, at->spread.exponent - NUCLEUS_BITS);
    builder->orbit->reach = magnitude_multiply(
        builder->request->radius, magnitude_divide(wide_modulus(at->z), wide_modulus(at->spread)));
}

// Stores the newest point, and cuts the orbit there if it can.
static bool store_point(OrbitBuilder *builder, Error *error)
{
    OrbitPosition *at = &builder->tapered.at;
    Orbit *orbit = builder->orbit;
    at->z = point_round_to(at->z, ORBIT_GUARD_BITS - POINT_BITS - builder->tapered.big.setup.bits);
    bool may_cut = !builder->request->ends_at_limit;
    if ((may_cut && wide_is_below(at->z, at->spread, 0)) || at->z.exponent == WIDE_ZERO)
        cut_at_nucleus(builder);
    else if (complex_norm(wide_at(at->z, 0)) > builder->escape_norm)
        orbit->cut = CUT_ESCAPED;
    if (!orbits_add_point(builder->orbits, at->z, error))
        return false;
    if (orbit->cut != CUT_LIMIT || !may_cut || !cycle_search_is_due(&orbit->checkpoint->search, at))
        return true;
    Cycle cycle = {0};
    CycleInputs inputs = {builder->orbits, orbit->first, &builder->tapered, &orbit->checkpoint->mark,
                          builder->request->extent};
    return cycle_search_look(&orbit->checkpoint->search, &inputs, &cycle, error) &&
           (cycle.period == 0 || close_loop(builder, &cycle, error));
}

static bool go_to_next_point(OrbitBuilder *builder, Error *error)
{
    TaperedOrbit *tapered = &builder->tapered;
    if (tapered->at.z.exponent <= builder->prefixes.dip_exponent && builder->request->has_repeats &&
        tapered->at.iterations >= SHORTEST_REPEAT) {
        SkipTerms repeat;
        uint64_t longest =
            builder->request->ends_at_limit ? builder->request->limit - tapered->at.iterations : UINT64_MAX;
        if (!prefixes_find_repeat(&builder->prefixes, builder->orbits, longest, &repeat, error))
            return false;
        if (repeat.length > 0) {
            Wide spread = spread_after(tapered, &repeat);
            bool ok = orbits_add_repeat(builder->orbits, &repeat, error) &&
                      repeat_cross(&builder->crossing, tapered, repeat.length, error);
            tapered->at.spread = spread;
            return ok;
        }
    }
    if (!tapered_step(tapered, error))
        return false;
    tapered->at.z = big_orbit_point(&tapered->big);
    return true;
}

static double modulus_of(mpfr_srcptr const parts[2])
{
    return parts[0] ? hypot(mpfr_get_d(parts[0], MPFR_RNDN), mpfr_get_d(parts[1], MPFR_RNDN)) : 0;
}

static bool open_big_orbit(OrbitBuilder *builder, Error *error)
{
    const OrbitRequest *request = builder->request;
    double c_modulus = modulus_of(request->c);
    builder->escape_norm = fmax(16, 4 * c_modulus + 4);
    double largest = fmax(builder->escape_norm, pow(modulus_of(request->start), 2)) + c_modulus + 1;
    BigComplex c;
    big_init(&c, most_bits(request) + 128);
    big_set(&c, request->c[0], request->c[1]);
    BigOrbit *big = &builder->tapered.big;
    bool ok =
        big_orbit_open(big, &c, 2 * largest, most_bits(request), reference_settings()->backend, error) &&
        big_orbit_load(big, &builder->orbit->checkpoint->z, most_bits(request), error);
    big_clear(&c);
    return ok;
}

bool orbit_extend(Orbits *orbits, const OrbitRequest *request, Orbit *orbit, const Progress *progress,
                  Error *error)
{
    if (!orbit->checkpoint || orbit->at.iterations >= request->limit)
        return true;
    OrbitBuilder builder = {.orbits = orbits,
                            .request = request,
                            .orbit = orbit,
                            .tapered = {.at = orbit->at,
                                        .radius = wide_from_magnitude(request->radius),
                                        .varies_c = !request->start[0],
                                        .limit = request->limit,
                                        .progress = progress}};
    double began_ms = clock_ms();
    prefixes_init(&builder.prefixes);
    builder.crossing.prefixes = &builder.prefixes;
    bool ok = open_big_orbit(&builder, error);
    while (ok && orbit->cut == CUT_LIMIT && builder.tapered.at.iterations < request->limit)
        ok = go_to_next_point(&builder, error) && store_point(&builder, error);
    orbit->at = builder.tapered.at;
    orbit->end.index = orbits->count - 1;
    if (ok && orbit->cut == CUT_LIMIT)
        ok = big_orbit_read(&builder.tapered.big, &orbit->checkpoint->z, error);
    else
        orbit_clear(orbit);
    repeat_crossing_free(&builder.crossing);
    prefixes_free(&builder.prefixes);
    big_orbit_close(&builder.tapered.big);
    orbit->ms += clock_ms() - began_ms;
    return ok;
}
