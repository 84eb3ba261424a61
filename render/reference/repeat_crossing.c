// Decides when a period series is worth making.
#include "render/reference/repeat_crossing.h"

#include "render/reference/series_orbits.h"

#include <stdlib.h>

enum {
    // A series is made this much better than it must be, for its later uses. Those that make other series ask
    // the most.
    MOST_SPARE_BITS = 96,
    LEAST_SPARE_BITS = 16,
    SPARE_SPACING_BITS = 3,
    LEAST_GAIN = 4, // over steps, that is worth a series
    // A short series costs several crossings, in longer numbers and in waking threads.
    LEAST_MISSED_WORK = 1 << 20,
};

void repeat_crossing_free(RepeatCrossing *crossing)
{
    for (int32_t i = 0; i < crossing->count; i++)
        period_series_clear(&crossing->uses[i].series);
    free(crossing->uses);
}

static uint64_t work_by_steps(const TaperedOrbit *orbit, const SkipTerms *period)
{
    return period->length * big_orbit_step_work(&orbit->big, bits_for_spread(orbit->at.spread));
}

// `work` is about what a crossing of the period has lately cost.
static bool note_miss(RepeatCrossing *crossing, int32_t i, TaperedOrbit *orbit, uint64_t work, Error *error)
{
    PeriodUse *use = &crossing->uses[i];
    const SkipTerms *period = crossing_period(crossing, i);
    SeriesDemand demand = series_demand(orbit, period);
    bool needs_other_series = work < work_by_steps(orbit, period) / 2;
    int spare_bits = needs_other_series ? LEAST_SPARE_BITS : MOST_SPARE_BITS;
    int32_t noise = demand.error - spare_bits, spacing = demand.square + SPARE_SPACING_BITS;
    int terms = period_series_terms_needed(period, spacing, spacing, noise);
    if (terms == TOO_MANY_TERMS || work < LEAST_GAIN * series_work_to_apply(orbit, terms))
        return true;
    int side_by_side = series_orbits_side_by_side(orbit);
    int batches = terms / side_by_side + 1;
    use->misses++;
    use->missed_work += work;
    if (use->misses < ldexp(2 * batches, use->attempts) ||
        use->missed_work < (uint64_t)batches * LEAST_MISSED_WORK)
        return true;
    use->misses = 0;
    use->attempts++;
    // Orbits that fill the last batch cost no time, and their terms let the series serve shallower dips.
    terms = SDL_min(SDL_max(batches * side_by_side - 1, terms + 1), MOST_SERIES_TERMS);
    for (int32_t rise = 1 << 20; rise > 0; rise /= 2)
        if (period_series_terms_needed(period, spacing + rise, spacing + rise, noise) <= terms)
            spacing += rise;
    SeriesRequest request = {.crossing = crossing,
                             .asker = orbit,
                             .terms = terms,
                             .spacing_exponent = spacing,
                             .noise_exponent = noise,
                             .period = period->length,
                             .most_work = SDL_max(4 * work, use->missed_work),
                             .spare_bits = spare_bits};
    return series_make(&request, &use->series, error);
}

// From the shortest period on, so that its series can help to make the others.
static bool review_periods(RepeatCrossing *crossing, TaperedOrbit *orbit, uint64_t most_length, Error *error)
{
    int32_t end = 0, first = 0;
    for (; end < crossing->count && crossing_period(crossing, end)->length <= most_length; end++) {
        const SkipTerms *period = crossing_period(crossing, end);
        const PeriodSeries *series = &crossing->uses[end].series;
        if (series->terms > 0 &&
            series_terms_to_serve(series, period, series_demand(orbit, period)) != TOO_MANY_TERMS) {
            crossing->uses[end].work_at_visit = orbit->work;
            first = end + 1;
        }
    }
    for (int32_t i = first; i < end; i++) {
        PeriodUse *use = &crossing->uses[i];
        uint64_t work =
            SDL_min(orbit->work - use->work_at_visit, work_by_steps(orbit, crossing_period(crossing, i)));
        use->work_at_visit = orbit->work;
        if (!note_miss(crossing, i, orbit, work, error))
            return false;
    }
    return true;
}

static bool add_new_periods(RepeatCrossing *crossing, Error *error)
{
    int32_t count = crossing->prefixes->period_count;
    if (count == crossing->count)
        return true;
    PeriodUse *uses = realloc(crossing->uses, (size_t)count * sizeof *uses);
    if (!uses)
        return error_no_memory(error, "the reference orbit");
    crossing->uses = uses;
    while (crossing->count < count)
        uses[crossing->count++] = (PeriodUse){0};
    return true;
}

bool repeat_cross(RepeatCrossing *crossing, TaperedOrbit *orbit, uint64_t length, Error *error)
{
    uint64_t end = orbit->at.iterations + length;
    bool ok = add_new_periods(crossing, error);
    while (ok && orbit->at.iterations < end)
        ok = (!crossing_is_at_dip(crossing, orbit) ||
              review_periods(crossing, orbit, end - orbit->at.iterations, error)) &&
             series_advance(crossing, orbit, end, error);
    return ok;
}
