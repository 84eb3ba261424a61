#include "render/reference/series_steps.h"

enum {
    ERROR_BITS = ORBIT_GUARD_BITS - 12, // a series errs by this many below the spread
    STEPS_A_TERM = 8,                   // that applying a series costs
};

SeriesDemand series_demand(const TaperedOrbit *orbit, const SkipTerms *period)
{
    return (SeriesDemand){2 * orbit->at.z.exponent + 3, spread_after(orbit, period).exponent - ERROR_BITS};
}

uint64_t series_work_to_apply(const TaperedOrbit *orbit, int terms)
{
    return (uint64_t)(terms + 2) * STEPS_A_TERM * step_work(bits_for_spread(orbit->at.spread));
}

int series_terms_to_serve(const PeriodSeries *series, const SkipTerms *period, SeriesDemand demand)
{
    if (series->terms == 0 || demand.error < series->noise_exponent)
        return TOO_MANY_TERMS;
    int terms = period_series_terms_needed(period, series->spacing_exponent, demand.square, demand.error);
    return terms <= series->terms ? terms : TOO_MANY_TERMS;
}

static bool apply(const PeriodSeries *series, int terms, TaperedOrbit *orbit, const SkipTerms *period,
                  Error *error)
{
    BigComplex z;
    big_init(&z, (double)mpfr_get_prec(orbit->big.z.re));
    bool ok = big_orbit_read(&orbit->big, &z, error);
    if (ok) {
        period_series_apply(series, terms, series_demand(orbit, period).error, &z);
        orbit->work += series_work_to_apply(orbit, terms);
        orbit->at = (OrbitPosition){orbit->at.iterations + period->length, point_from_big(&z),
                                    spread_after(orbit, period)};
        ok = big_orbit_load(&orbit->big, &z, bits_for_spread(orbit->at.spread), error) &&
             tapered_report(orbit, error);
    }
    big_clear(&z);
    return ok;
}

bool series_advance(const RepeatCrossing *crossing, TaperedOrbit *orbit, uint64_t end, Error *error)
{
    for (int32_t i = crossing_is_at_dip(crossing, orbit) ? crossing->count - 1 : -1; i >= 0; i--) {
        const SkipTerms *period = crossing_period(crossing, i);
        const PeriodSeries *series = &crossing->uses[i].series;
        if (series->terms == 0 || period->length > end - orbit->at.iterations)
            continue;
        int terms = series_terms_to_serve(series, period, series_demand(orbit, period));
        if (terms != TOO_MANY_TERMS)
            return apply(series, terms, orbit, period, error);
    }
    if (!tapered_step(orbit, error))
        return false;
    if (orbit->at.iterations == end)
        orbit->at.z = big_orbit_point(&orbit->big);
    return true;
}
