#include "render/reference/series_orbits.h"

#include "render/base/log.h"
#include "render/base/platform.h"
#include "render/base/thread_pool.h"

#include <stdlib.h>

enum {
    MOST_SIDE_BY_SIDE = 32,
    SLICE_WORK = 1 << 22, // of an orbit, between reports
};

typedef struct SeriesOrbit {
    TaperedOrbit orbit;
    bool ok;
    Error error;
} SeriesOrbit;

typedef struct SeriesJob {
    SeriesRequest request;
    PeriodSeries series;
    int32_t extra_bits; // that the orbits have over the asker
    SeriesOrbit *orbits;
} SeriesJob;

static bool belongs_on_card(const TaperedOrbit *orbit)
{
    return big_orbit_belongs_on_card(&orbit->big, bits_for_spread(orbit->at.spread));
}

int series_orbits_side_by_side(const TaperedOrbit *asker)
{
    return belongs_on_card(asker) ? 1 : SDL_min(platform_cpu_count(), MOST_SIDE_BY_SIDE);
}

// At z_1 = c + k h, with the spread that the asker will have there.
static bool start_series_orbit(const SeriesJob *job, int k, TaperedOrbit *orbit, Error *error)
{
    const TaperedOrbit *asker = job->request.asker;
    const StepperSetup *setup = &asker->big.setup;
    *orbit = (TaperedOrbit){
        .at = {1, wide_zero(), spread_after(asker, &(SkipTerms){.a = wide_one(), .b = wide_one()})},
        .radius = asker->radius,
        .varies_c = true,
        .limit = job->request.period};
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
    while (own->ok && own->orbit.at.iterations < job->request.period && own->orbit.work < stop)
        own->ok = series_advance(job->request.crossing, &own->orbit, job->request.period, &own->error);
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
            runs |= own->orbit.at.iterations < job->request.period;
            is_too_slow |=
                own->orbit.at.iterations < job->request.period && own->orbit.work > job->request.most_work;
            if (!own->ok)
                *error = own->error;
            ok &= own->ok;
        }
        ok = ok && tapered_report(job->request.asker, error);
    }
    for (int i = 0; i < started; i++) {
        ok = ok && big_orbit_read(&job->orbits[i].orbit.big, &job->series.differences[first + i], error);
        big_orbit_close(&job->orbits[i].orbit.big);
    }
    if (is_too_slow)
        period_series_clear(&job->series);
    return ok;
}

bool series_make(const SeriesRequest *request, PeriodSeries *series, Error *error)
{
    int terms = request->terms;
    int side_by_side = series_orbits_side_by_side(request->asker);
    SeriesJob job = {
        .request = *request,
        .series = {.spacing_exponent = request->spacing_exponent, .noise_exponent = request->noise_exponent},
        .extra_bits = request->spare_bits + terms + 1,
        .orbits = malloc((size_t)side_by_side * sizeof *job.orbits)};
    if (!job.orbits)
        return error_no_memory(error, "the reference orbit");
    bool ok = period_series_allocate(&job.series, terms,
                                     mpfr_get_prec(request->asker->big.c.re) + job.extra_bits, error);
    for (int first = 0; ok && job.series.terms > 0 && first <= terms; first += side_by_side)
        ok = run_series_orbits(&job, first, SDL_min(side_by_side, terms + 1 - first), error);
    free(job.orbits);
    log_debug("a series of %d terms for period %.0f, at iteration %.0f%s", terms, (double)request->period,
              (double)request->asker->at.iterations, job.series.terms > 0 ? "" : ", was given up");
    if (ok && job.series.terms > 0) {
        period_series_take_differences(&job.series);
        period_series_clear(series);
        *series = job.series;
    } else {
        period_series_clear(&job.series);
    }
    return ok;
}
