#include "render/reference/repeat_crossing.h"

#include "render/reference/period_series.h"

#include <stdlib.h>

enum {
    TRUNCATION_BITS = ORBIT_GUARD_BITS - 12, // the terms that are left out lie this far below the spread
    LEAST_BITS_A_TERM = 8,
};

// A series is made once the steps that it would have saved have cost about half as much as making it.
struct PeriodUse {
    PeriodSeries series;
    double missed_steps[MOST_SERIES_TERMS + 1]; // by the terms that would have been needed
    uint64_t steps_at_last_miss;
};

void repeat_crossing_free(RepeatCrossing *crossing)
{
    for (int32_t i = 0; i < crossing->count; i++) {
        if (crossing->uses[i])
            period_series_clear(&crossing->uses[i]->series);
        free(crossing->uses[i]);
    }
    free((void *)crossing->uses);
}

static PeriodUse *use_of(RepeatCrossing *crossing, int32_t period)
{
    if (period >= crossing->count) {
        PeriodUse **uses =
            (PeriodUse **)realloc((void *)crossing->uses, (size_t)(period + 1) * sizeof(PeriodUse *));
        if (!uses)
            return NULL;
        crossing->uses = uses;
        while (crossing->count <= period)
            uses[crossing->count++] = NULL;
    }
    if (!crossing->uses[period])
        crossing->uses[period] = calloc(1, sizeof(PeriodUse));
    return crossing->uses[period];
}

// The error bound: term k + 1 is at most |A z^2| x^k, where x = |z^2| errors.q. More than MOST_SERIES_TERMS
// if the series will not do.
static int terms_needed(const TaperedOrbit *orbit, const SkipTerms *period)
{
    int32_t square_exponent = 2 * orbit->at.z.exponent + 3;
    int32_t bits_a_term = -(square_exponent + period->errors.q.exponent + 1);
    if (bits_a_term < LEAST_BITS_A_TERM)
        return MOST_SERIES_TERMS + 1;
    int32_t bits =
        TRUNCATION_BITS + period->a.exponent + square_exponent + 3 - spread_after(orbit, period).exponent;
    return SDL_clamp((bits + bits_a_term - 1) / bits_a_term, 1, MOST_SERIES_TERMS + 1);
}

// A product in MPFR, in steps of the stepper.
static double product_cost(const TaperedOrbit *orbit)
{
    return 4 + orbit->big.setup.bits / 1000.0;
}

static bool report(void *orbit, Error *error)
{
    return tapered_report(orbit, error);
}

static bool note_miss(const RepeatCrossing *crossing, PeriodUse *use, TaperedOrbit *orbit, uint64_t period,
                      int terms, Error *error)
{
    use->missed_steps[terms] += (double)SDL_min(period, crossing->steps - use->steps_at_last_miss);
    use->steps_at_last_miss = crossing->steps;
    double missed = 0;
    for (int k = use->series.terms + 1; k <= terms; k++)
        missed += use->missed_steps[k];
    return missed < (double)period * period_series_products(terms) * product_cost(orbit) / 2 ||
           period_series_make(&use->series, &orbit->big.c, period, terms, report, orbit, error);
}

static bool apply(PeriodSeries *series, int terms, TaperedOrbit *orbit, const SkipTerms *period, Error *error)
{
    BigComplex *z = &orbit->big.z;
    if (!big_orbit_read(&orbit->big, z, error))
        return false;
    period_series_apply(series, terms, z);
    orbit->at = (OrbitPosition){orbit->at.iterations + period->length, point_from_big(z),
                                spread_after(orbit, period)};
    return big_orbit_load(&orbit->big, z, bits_for_spread(orbit->at.spread), error) &&
           tapered_report(orbit, error);
}

// Advances by the longest period that has a good enough series, if any has.
static bool try_periods(RepeatCrossing *crossing, TaperedOrbit *orbit, const Prefixes *prefixes,
                        uint64_t most, Error *error)
{
    for (int32_t i = prefixes->period_count - 1; i >= 0; i--) {
        const SkipTerms *period = &prefixes->list[prefixes->periods[i]].terms;
        int terms = period->length <= most ? terms_needed(orbit, period) : MOST_SERIES_TERMS + 1;
        if (terms > MOST_SERIES_TERMS ||
            (double)period->length < SHORTEST_REPEAT + 4 * terms * product_cost(orbit))
            continue;
        PeriodUse *use = use_of(crossing, i);
        if (!use)
            return error_no_memory(error, "the reference orbit");
        if (use->series.terms < terms && !note_miss(crossing, use, orbit, period->length, terms, error))
            return false;
        if (use->series.terms >= terms)
            return apply(&use->series, terms, orbit, period, error);
    }
    return true;
}

bool repeat_cross(RepeatCrossing *crossing, TaperedOrbit *orbit, const Prefixes *prefixes, uint64_t length,
                  Error *error)
{
    OrbitPosition *at = &orbit->at;
    uint64_t end = at->iterations + length;
    int32_t dip_exponent = prefixes->period_count > 0
                               ? -prefixes->list[prefixes->periods[0]].terms.errors.q.exponent / 2
                               : WIDE_ZERO;
    while (at->iterations < end) {
        uint64_t before = at->iterations;
        if (at->z.exponent < dip_exponent && !try_periods(crossing, orbit, prefixes, end - before, error))
            return false;
        if (at->iterations > before)
            continue;
        if (!tapered_step(orbit, error))
            return false;
        crossing->steps++;
        if (at->iterations == end)
            at->z = big_orbit_point(&orbit->big);
    }
    return true;
}
