#include "render/engine/bench_timing.h"

#include "render/base/clock.h"
#include "render/engine/baseline.h"
#include "render/engine/patch_grid.h"

enum { FEWEST_RUNS = 3, MOST_RUNS = 9, ENOUGH_MS = 500 };
typedef enum TimedPart { PART_REFERENCE, PART_TABLE, PART_PIXELS, PART_WAIT, PART_COUNT } TimedPart;

typedef struct Trial {
    Worker *worker;
    const Scene *scene;
    const Progress *progress;
    SamplePlanes planes, host;
    double ms[PART_COUNT][MOST_RUNS];
} Trial;

static bool run_once(Trial *trial, int run, Timing *timing, Error *error)
{
    SamplePlanes counts = trial->host;
    counts.fraction = NULL;
    uint64_t launches = worker_status(trial->worker).launches;
    double began = clock_ms();
    Reference *reference = reference_create(trial->scene, trial->progress, error);
    if (!reference)
        return false;
    timing->reference = reference_facts(reference);
    bool ok = worker_begin(trial->worker, trial->scene, reference, &trial->planes, error);
    double loaded = clock_ms();
    ok = ok && picture_compute(trial->worker, trial->scene, reference, &trial->planes, &counts,
                               trial->progress, error);
    trial->ms[PART_PIXELS][run] = clock_ms() - loaded;
    trial->ms[PART_WAIT][run] = loaded - began + trial->ms[PART_PIXELS][run];
    trial->ms[PART_REFERENCE][run] = timing->reference.orbit_ms;
    trial->ms[PART_TABLE][run] = loaded - began - timing->reference.orbit_ms;
    reference_release(reference);
    timing->status = worker_status(trial->worker);
    timing->status.launches -= launches;
    return ok;
}

static double median(double *values, int count)
{
    sort_times(values, (size_t)count);
    return values[count / 2];
}

static bool run_all(Trial *trial, size_t pixels, Timing *timing, Error *error)
{
    if (!run_once(trial, 0, timing, error)) // to warm up
        return false;
    double began = clock_ms();
    while (timing->runs < FEWEST_RUNS || timing->runs % 2 == 0 ||
           (timing->runs < MOST_RUNS && clock_ms() - began < ENOUGH_MS)) {
        if (!run_once(trial, timing->runs++, timing, error))
            return false;
    }
    timing->reference_ms = median(trial->ms[PART_REFERENCE], timing->runs);
    timing->table_ms = median(trial->ms[PART_TABLE], timing->runs);
    timing->pixels_ms = median(trial->ms[PART_PIXELS], timing->runs);
    timing->wait_ms = median(trial->ms[PART_WAIT], timing->runs);
    for (size_t i = 0; i < pixels; i++)
        timing->unescaped += sample_load(&trial->host, i).count == 0;
    return baseline_textbook(worker_device(trial->worker), trial->scene, &trial->planes, &timing->textbook_ms,
                             error);
}

bool timing_measure(Worker *worker, const Scene *scene, Timing *timing, const Progress *progress,
                    Error *error)
{
    Trial trial = {.worker = worker, .scene = scene, .progress = progress};
    size_t pixels = (size_t)scene->width * (size_t)scene->height;
    Features features = features_for_limit(scene->limit);
    // Statistics are timed with the distance, which their loops compute anyway. Only counts go to the host.
    Features extras =
        scene->statistics.features ? scene->statistics.features | FEATURE_DISTANCE : FEATURE_NONE;
    bool on_cpu = worker_device(worker) == DEVICE_CPU;
    *timing = (Timing){0};
    bool ok =
        planes_create(worker_queue(worker), pixels, features | extras, MEMORY_DEVICE, &trial.planes, error) &&
        (on_cpu || planes_create(worker_queue(worker), pixels, features, MEMORY_HOST, &trial.host, error));
    if (on_cpu)
        trial.host = trial.planes;
    ok = ok && run_all(&trial, pixels, timing, error);
    if (!on_cpu)
        planes_destroy(worker_queue(worker), MEMORY_HOST, &trial.host);
    planes_destroy(worker_queue(worker), MEMORY_DEVICE, &trial.planes);
    return ok;
}
