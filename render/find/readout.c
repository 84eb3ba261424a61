#include "render/find/readout.h"

#include "render/find/point_orbit.h"

#include <stdlib.h>
#include <string.h>

#define SETTLED_GAP 1e-4

enum {
    FINE_BITS = 64, // below a pixel, to which the orbit is right
    FIRST_DIGITS = 6,
    LAST_DIGITS = 10,
    MOST_DIGITS = 24, // that are written in full
};

void readout_engine_clear(ReadoutEngine *engine)
{
    if (engine->worker)
        planes_destroy(worker_queue(engine->worker), MEMORY_DEVICE, &engine->planes);
    worker_close(engine->worker);
    reference_release(engine->reference);
    *engine = (ReadoutEngine){0};
}

static bool prepare(ReadoutEngine *engine, const ReadoutRequest *request, const Progress *progress,
                    Error *error)
{
    if (!engine->worker) {
        engine->worker =
            worker_open(&(WorkerOptions){.device = DEVICE_CPU, .fp64 = FP64_ON, .cpu_threads = 1}, error);
        if (!engine->worker ||
            !planes_create(worker_queue(engine->worker), 1, FEATURE_WIDE_COUNT | FEATURE_DISTANCE,
                           MEMORY_DEVICE, &engine->planes, error))
            return false;
    }
    if (engine->reference && reference_serves(engine->reference, &request->scene))
        return true;
    reference_release(engine->reference);
    engine->reference = request->reference && reference_serves(request->reference, &request->scene)
                            ? reference_retain(request->reference)
                            : reference_create(&request->scene, progress, error);
    return engine->reference != NULL;
}

static bool take_sample(ReadoutEngine *engine, const ReadoutRequest *request, Sample *sample,
                        const Progress *progress, Error *error)
{
    Patch patch = {.x = request->x, .y = request->y, .step = 1, .width = 1, .height = 1};
    bool ok = prepare(engine, request, progress, error) &&
              worker_begin(engine->worker, &request->scene, engine->reference, &engine->planes, error) &&
              worker_add(engine->worker, &patch, 1, error);
    while (ok && worker_is_busy(engine->worker))
        ok = worker_step(engine->worker, error) && progress_report(progress, "", 0, error);
    if (ok)
        *sample = sample_load(&engine->planes, 0);
    else
        readout_engine_clear(engine);
    return ok;
}

static bool describe_part(mpfr_srcptr part, size_t decimals, char text[READOUT_TEXT], Error *error)
{
    mpfr_t scaled;
    mpz_t whole;
    mpfr_init2(scaled, mpfr_get_prec(part));
    mpz_init(whole);
    mpz_ui_pow_ui(whole, 10, (uint32_t)decimals);
    mpfr_mul_z(scaled, part, whole, MPFR_RNDN);
    mpfr_get_z(whole, scaled, MPFR_RNDN);
    const char *sign = mpz_sgn(whole) < 0 ? "-" : "";
    mpz_abs(whole, whole);
    char *padded = malloc(decimals + mpz_sizeinbase(whole, 10) + 3);
    if (padded) {
        memset(padded, '0', decimals + 1);
        size_t length = strlen(mpz_get_str(padded + decimals + 1, 10, whole));
        const char *fraction = padded + length + 1;
        int units = (int)(length > decimals ? length - decimals : 1);
        if (decimals <= MOST_DIGITS)
            SDL_snprintf(text, READOUT_TEXT, "%s%.*s.%s", sign, units, fraction - units, fraction);
        else
            SDL_snprintf(text, READOUT_TEXT, "%s%.*s.%.*s [%d] %s", sign, units, fraction - units,
                         FIRST_DIGITS, fraction, (int)decimals - FIRST_DIGITS - LAST_DIGITS,
                         fraction + decimals - LAST_DIGITS);
    } else {
        error_no_memory(error, "the coordinates");
    }
    free(padded);
    mpz_clear(whole);
    mpfr_clear(scaled);
    return padded != NULL;
}

static void drop_settled_points(Readout *readout)
{
    for (; (uint64_t)readout->point_count > readout->period + 2; readout->point_count--) {
        const PlanePoint *last = &readout->points[readout->point_count - 2],
                         *earlier = last - readout->period;
        if (hypot(last->re - earlier->re, last->im - earlier->im) > SETTLED_GAP)
            break;
    }
}

static void read_orbit(const PointOrbit *orbit, Readout *readout)
{
    const FamilyOrbit *facts = &orbit->orbit;
    readout->point_count = (int)SDL_min(facts->length + 1, READOUT_POINTS);
    for (int n = 0; n < readout->point_count; n++) {
        Complex z = wide_at(point_orbit_at(orbit, (uint64_t)n), 0);
        readout->points[n] = (PlanePoint){z.re, z.im};
    }
    readout->has_cycle = facts->cut == CUT_CYCLE;
    readout->has_ended = facts->cut != CUT_LIMIT;
    readout->period = 0;
    if (readout->has_cycle) {
        readout->period = point_orbit_least_period(orbit, facts->length - facts->period, facts->period);
        drop_settled_points(readout);
    } else if (readout->has_ended && !orbit->view->is_julia) {
        readout->period = 1;
        for (uint64_t n = 2; n <= facts->length; n++)
            if (wide_is_below(point_orbit_at(orbit, n), point_orbit_at(orbit, readout->period), 0))
                readout->period = n;
    }
}

bool readout_take(ReadoutEngine *engine, const ReadoutRequest *request, Readout *readout,
                  const Progress *progress, Error *error)
{
    const Scene *scene = &request->scene;
    double log2_pixel = magnitude_log2(scene_pixel_size(scene));
    size_t decimals = (size_t)fmax(ceil(-log2_pixel * log10(2)), 1);
    BigComplex point;
    point_on_screen(scene->view, scene->height, request->x, request->y, 2 * FINE_BITS + fmax(-log2_pixel, 0),
                    &point);
    PointOrbit orbit;
    point_orbit_init(&orbit, scene->view);
    PointRequest steps = {&point, log2_pixel - FINE_BITS, END_AT_PERIOD, request->most_steps, NULL};
    bool ok = describe_part(point.re, decimals, readout->re, error) &&
              describe_part(point.im, decimals, readout->im, error) &&
              take_sample(engine, request, &readout->sample, progress, error) &&
              point_orbit_follow(&orbit, &steps, progress, error);
    if (ok)
        read_orbit(&orbit, readout);
    point_orbit_clear(&orbit);
    big_clear(&point);
    return ok;
}
