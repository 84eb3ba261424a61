#include "render/engine/bench_timing.h"

#include "render/base/clock.h"
#include "render/engine/baseline.h"
#include "render/engine/overlapped_picture.h"

enum { FEWEST_RUNS = 3, MOST_RUNS = 9, ENOUGH_MS = 500 };
typedef enum TimedPart { PART_REFERENCE, PART_TABLE, PART_PIXELS, PART_WAIT, PART_COUNT } TimedPart;

typedef struct Trial {
    OverlappedPicture picture;
    const Progress *progress;
    double ms[PART_COUNT][MOST_RUNS];
} Trial;

static bool run_once(Trial *trial, int run, Timing *timing, Error *error)
{
    OverlappedPicture *picture = &trial->picture;
    uint64_t launches = overlapped_picture_status(picture).launches;
    double began = clock_ms();
    Reference *reference = reference_create(picture->scene, trial->progress, error);
    if (!reference)
        return false;
    timing->reference = reference_facts(reference);
    bool ok = overlapped_picture_begin(picture, reference, error);
    double loaded = clock_ms();
    ok = ok && overlapped_picture_compute(picture, trial->progress, error);
    trial->ms[PART_PIXELS][run] = clock_ms() - loaded;
    trial->ms[PART_WAIT][run] = loaded - began + trial->ms[PART_PIXELS][run];
    trial->ms[PART_REFERENCE][run] = timing->reference.orbit_ms;
    trial->ms[PART_TABLE][run] = loaded - began - timing->reference.orbit_ms;
    reference_release(reference);
    timing->status = overlapped_picture_status(picture);
    timing->status.launches -= launches;
    return ok;
}

static double median(double *values, int count)
{
    sort_times(values, (size_t)count);
    return values[count / 2];
}

static bool run_all(Trial *trial, Timing *timing, Error *error)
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
    const Scene *scene = trial->picture.scene;
    for (size_t i = 0; i < (size_t)scene->width * (size_t)scene->height; i++)
        timing->unescaped += sample_load_some(&trial->picture.host, FEATURE_WIDE_COUNT, i).count == 0;
    return true;
}

bool timing_measure(WorkerOptions options, const Scene *scene, Timing *timing, const Progress *progress,
                    Error *error)
{
    Trial trial = {.progress = progress};
    // Statistics are timed with the distance, which their loops compute anyway.
    Features extras =
        scene->statistics.features ? scene->statistics.features | FEATURE_DISTANCE : FEATURE_NONE;
    int workers = options.device == DEVICE_CPU ? 1 : MOST_OVERLAPPED;
    *timing = (Timing){0};
    bool ok = overlapped_picture_open(&trial.picture, options, workers, scene, extras, error) &&
              run_all(&trial, timing, error) &&
              baseline_textbook(options.device, scene, &trial.picture.planes, &timing->textbook_ms, error);
    overlapped_picture_close(&trial.picture);
    return ok;
}
