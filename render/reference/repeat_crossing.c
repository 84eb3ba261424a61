#include "render/reference/repeat_crossing.h"

#include "render/base/log.h"
#include "render/base/platform.h"
#include "render/base/thread_pool.h"
#include "render/reference/period_series.h"

#include <stdlib.h>

enum {
    ERROR_BITS = ORBIT_GUARD_BITS - 12, // a series errs by this many below the spread
    // A series is made this much better than it must be, for its later uses. Those that make other series ask
    // the most.
    MOST_SPARE_BITS = 96,
    LEAST_SPARE_BITS = 16,
    SPARE_SPACING_BITS = 3,
    STEPS_A_TERM = 8, // that applying a series costs
    LEAST_GAIN = 4,   // over steps, that is worth a series
    LEAST_MISSED_WORK =
        1 << 22, // a short series costs several crossings, in longer numbers and woken threads
    MOST_SIDE_BY_SIDE = 32,
    SLICE_WORK = 1 << 22, // of a series' orbits, between reports
    NOT_ENOUGH = MOST_SERIES_TERMS + 1,
};

// A miss is a crossing of the period that a better series would have served. One is made when the misses have
// taken about twice as long as making it will.
struct PeriodUse {
    PeriodSeries series;
    int misses, attempts;
    uint64_t missed_work;   // in all
    uint64_t work_at_visit; // the orbit's, when it last could have used the period
};

// What a crossing from the orbit's z asks of a series, as exponents.
typedef struct Demand {
    int32_t square, error;
} Demand;

void repeat_crossing_free(RepeatCrossing *crossing)
{
    for (int32_t i = 0; i < crossing->count; i++)
        period_series_clear(&crossing->uses[i].series);
    free(crossing->uses);
}

static const SkipTerms *period_at(const RepeatCrossing *crossing, int32_t i)
{
    return &crossing->prefixes->list[crossing->prefixes->periods[i]].terms;
}

static Demand demand_of(const TaperedOrbit *orbit, const SkipTerms *period)
{
    return (Demand){2 * orbit->at.z.exponent + 3, spread_after(orbit, period).exponent - ERROR_BITS};
}

static uint64_t work_to_apply(const TaperedOrbit *orbit, int terms)
{
    return (uint64_t)(terms + 2) * STEPS_A_TERM * step_work(bits_for_spread(orbit->at.spread));
}

// Using a series

static int terms_to_serve(const PeriodSeries *series, const SkipTerms *period, Demand demand)
{
    if (series->terms == 0 || demand.error < series->noise_exponent)
        return NOT_ENOUGH;
    int terms = period_series_terms_needed(period, series->spacing_exponent, demand.square, demand.error);
    return terms <= series->terms ? terms : NOT_ENOUGH;
}

static bool apply(const PeriodSeries *series, int terms, TaperedOrbit *orbit, const SkipTerms *period,
                  Error *error)
{
    BigComplex z;
    big_init(&z, (double)mpfr_get_prec(orbit->big.z.re));
    bool ok = big_orbit_read(&orbit->big, &z, error);
    if (ok) {
        period_series_apply(series, terms, demand_of(orbit, period).error, &z);
        orbit->work += work_to_apply(orbit, terms);
        orbit->at = (OrbitPosition){orbit->at.iterations + period->length, point_from_big(&z),
                                    spread_after(orbit, period)};
        ok = big_orbit_load(&orbit->big, &z, bits_for_spread(orbit->at.spread), error) &&
             tapered_report(orbit, error);
    }
    big_clear(&z);
    return ok;
}

// The first period is the most nearly linear.
static bool is_at_dip(const RepeatCrossing *crossing, const TaperedOrbit *orbit)
{
    return crossing->count > 0 && 2 * orbit->at.z.exponent < -period_at(crossing, 0)->errors.q.exponent - 16;
}

// Goes on by the longest period that has a good enough series, or else by a step.
static bool advance(const RepeatCrossing *crossing, TaperedOrbit *orbit, uint64_t end, Error *error)
{
    for (int32_t i = is_at_dip(crossing, orbit) ? crossing->count - 1 : -1; i >= 0; i--) {
        const SkipTerms *period = period_at(crossing, i);
        const PeriodSeries *series = &crossing->uses[i].series;
        if (series->terms == 0 || period->length > end - orbit->at.iterations)
            continue;
        int terms = terms_to_serve(series, period, demand_of(orbit, period));
        if (terms != NOT_ENOUGH)
            return apply(series, terms, orbit, period, error);
    }
    if (!tapered_step(orbit, error))
        return false;
    if (orbit->at.iterations == end)
        orbit->at.z = big_orbit_point(&orbit->big);
    return true;
}

// Making a series

typedef struct SeriesOrbit {
    TaperedOrbit orbit;
    bool ok;
    Error error;
} SeriesOrbit;

typedef struct SeriesJob {
    const RepeatCrossing *crossing;
    TaperedOrbit *asker;
    PeriodSeries series;
    uint64_t period, most_work; // for each orbit
    int32_t extra_bits;         // that they have over the asker
    SeriesOrbit *orbits;
} SeriesJob;

static bool belongs_on_card(const TaperedOrbit *orbit)
{
    return big_orbit_belongs_on_card(&orbit->big, bits_for_spread(orbit->at.spread));
}

static int orbits_side_by_side(const TaperedOrbit *asker)
{
    return belongs_on_card(asker) ? 1 : SDL_min(platform_cpu_count(), MOST_SIDE_BY_SIDE);
}

// At z_1 = c + k h, with the spread that the asker will have there.
static bool start_series_orbit(const SeriesJob *job, int k, TaperedOrbit *orbit, Error *error)
{
    const TaperedOrbit *asker = job->asker;
    const StepperSetup *setup = &asker->big.setup;
    *orbit = (TaperedOrbit){
        .at = {1, wide_zero(), spread_after(asker, &(SkipTerms){.a = wide_one(), .b = wide_one()})},
        .radius = asker->radius,
        .varies_c = true,
        .limit = job->period};
    orbit->at.spread.exponent -= job->extra_bits;
    orbit->radius.exponent -= job->extra_bits;
    if (!big_orbit_open(&orbit->big, setup->c, setup->largest, setup->bits + job->extra_bits,
                        belongs_on_card(asker) ? REFERENCE_GPU : REFERENCE_CPU, error))
        return false;
    BigComplex *z = &job->series.differences[k];
    mpfr_set_si_2exp(z->re, k, job->series.spacing_exponent, MPFR_RNDN);
    mpfr_add(z->re, z->re, setup->c->re, MPFR_RNDN);
    mpfr_set(z->im, setup->c->im, MPFR_RNDN);
    orbit->at.z = big_to_wide(z);
    return big_orbit_load(&orbit->big, z, setup->bits + job->extra_bits, error);
}

static void run_slice(void *context, int task)
{
    const SeriesJob *job = context;
    SeriesOrbit *own = &job->orbits[task];
    uint64_t stop = own->orbit.work + SLICE_WORK;
    while (own->ok && own->orbit.at.iterations < job->period && own->orbit.work < stop)
        own->ok = advance(job->crossing, &own->orbit, job->period, &own->error);
}

// Gives the series up if an orbit takes too long, as when the series of shorter periods are too rough for it.
static bool run_series_orbits(SeriesJob *job, int first, int count, Error *error)
{
    bool ok = true;
    int started = 0;
    for (; ok && started < count; started++)
        ok = job->orbits[started].ok =
            start_series_orbit(job, first + started, &job->orbits[started].orbit, error);
    bool is_too_slow = false;
    for (bool runs = true; ok && runs && !is_too_slow;) {
        parallel_for(count, run_slice, job);
        runs = false;
        for (int i = 0; i < count; i++) {
            const SeriesOrbit *own = &job->orbits[i];
            runs |= own->orbit.at.iterations < job->period;
            is_too_slow |= own->orbit.at.iterations < job->period && own->orbit.work > job->most_work;
            if (!own->ok)
                *error = own->error;
            ok &= own->ok;
        }
        ok = ok && tapered_report(job->asker, error);
    }
    for (int i = 0; i < started; i++) {
        ok = ok && big_orbit_read(&job->orbits[i].orbit.big, &job->series.differences[first + i], error);
        big_orbit_close(&job->orbits[i].orbit.big);
    }
    if (is_too_slow)
        period_series_clear(&job->series);
    return ok;
}

static bool make_series(SeriesJob *job, int terms, PeriodSeries *series, Error *error)
{
    int side_by_side = orbits_side_by_side(job->asker);
    job->extra_bits += terms + 1;
    job->orbits = malloc((size_t)side_by_side * sizeof *job->orbits);
    if (!job->orbits)
        return error_no_memory(error, "the reference orbit");
    bool ok = period_series_allocate(&job->series, terms,
                                     mpfr_get_prec(job->asker->big.c.re) + job->extra_bits, error);
    for (int first = 0; ok && job->series.terms > 0 && first <= terms; first += side_by_side)
        ok = run_series_orbits(job, first, SDL_min(side_by_side, terms + 1 - first), error);
    free(job->orbits);
    log_debug("a series of %d terms for period %.0f, at iteration %.0f%s", terms, (double)job->period,
              (double)job->asker->at.iterations, job->series.terms > 0 ? "" : ", was given up");
    if (ok && job->series.terms > 0) {
        period_series_take_differences(&job->series);
        period_series_clear(series);
        *series = job->series;
    } else {
        period_series_clear(&job->series);
    }
    return ok;
}

// Choosing when to

static uint64_t work_by_steps(const TaperedOrbit *orbit, const SkipTerms *period)
{
    return period->length * big_orbit_step_work(&orbit->big, bits_for_spread(orbit->at.spread));
}

// `work` is about what a crossing of the period has lately cost.
static bool note_miss(RepeatCrossing *crossing, int32_t i, TaperedOrbit *orbit, uint64_t work, Error *error)
{
    PeriodUse *use = &crossing->uses[i];
    const SkipTerms *period = period_at(crossing, i);
    Demand demand = demand_of(orbit, period);
    bool needs_other_series = work < work_by_steps(orbit, period) / 2;
    int spare_bits = needs_other_series ? LEAST_SPARE_BITS : MOST_SPARE_BITS;
    int32_t noise = demand.error - spare_bits, spacing = demand.square + SPARE_SPACING_BITS;
    int terms = period_series_terms_needed(period, spacing, spacing, noise);
    if (terms == NOT_ENOUGH || work < LEAST_GAIN * work_to_apply(orbit, terms))
        return true;
    int side_by_side = orbits_side_by_side(orbit);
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
    SeriesJob job = {.crossing = crossing,
                     .asker = orbit,
                     .series = {.spacing_exponent = spacing, .noise_exponent = noise},
                     .period = period->length,
                     .most_work = SDL_max(4 * work, use->missed_work),
                     .extra_bits = spare_bits};
    return make_series(&job, terms, &use->series, error);
}

// From the shortest period on, so that its series can help to make the others.
static bool review_periods(RepeatCrossing *crossing, TaperedOrbit *orbit, uint64_t most_length, Error *error)
{
    int32_t end = 0, first = 0;
    for (; end < crossing->count && period_at(crossing, end)->length <= most_length; end++) {
        const SkipTerms *period = period_at(crossing, end);
        const PeriodSeries *series = &crossing->uses[end].series;
        if (series->terms > 0 && terms_to_serve(series, period, demand_of(orbit, period)) != NOT_ENOUGH) {
            crossing->uses[end].work_at_visit = orbit->work;
            first = end + 1;
        }
    }
    for (int32_t i = first; i < end; i++) {
        PeriodUse *use = &crossing->uses[i];
        uint64_t work =
            SDL_min(orbit->work - use->work_at_visit, work_by_steps(orbit, period_at(crossing, i)));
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
        ok = (!is_at_dip(crossing, orbit) ||
              review_periods(crossing, orbit, end - orbit->at.iterations, error)) &&
             advance(crossing, orbit, end, error);
    return ok;
}
