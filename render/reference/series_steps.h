// Advances an orbit in big numbers by whole periods, where a period series is good enough.
#pragma once

#include "render/reference/period_series.h"
#include "render/reference/repeat_crossing.h"

enum { TOO_MANY_TERMS = MOST_SERIES_TERMS + 1 };

// A miss is a crossing of the period that a better series would have served. One is made when the misses have
// taken about twice as long as making it will.
struct PeriodUse {
    PeriodSeries series;
    int misses, attempts;
    uint64_t missed_work;   // in all
    uint64_t work_at_visit; // the orbit's, when it last could have used the period
};

// What a crossing from the orbit's z asks of a series, as exponents.
typedef struct SeriesDemand {
    int32_t square, error;
} SeriesDemand;

static inline const SkipTerms *crossing_period(const RepeatCrossing *crossing, int32_t i)
{
    return &crossing->prefixes->list[crossing->prefixes->periods[i]].terms;
}

// The first period is the most nearly linear.
static inline bool crossing_is_at_dip(const RepeatCrossing *crossing, const TaperedOrbit *orbit)
{
    return crossing->count > 0 &&
           2 * orbit->at.z.exponent < -crossing_period(crossing, 0)->errors.q.exponent - 16;
}

SeriesDemand series_demand(const TaperedOrbit *orbit, const SkipTerms *period);
int series_terms_to_serve(const PeriodSeries *series, const SkipTerms *period, SeriesDemand demand);
uint64_t series_work_to_apply(const TaperedOrbit *orbit, int terms);

// Goes on by the longest period that has a good enough series and does not pass `end`, or else by a step.
bool series_advance(const RepeatCrossing *crossing, TaperedOrbit *orbit, uint64_t end, Error *error);
