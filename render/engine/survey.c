#include "render/engine/survey.h"

#include <stdlib.h>

enum {
    SAMPLES = SURVEY_SIZE * SURVEY_SIZE,
    FIRST_LIMIT = 1 << 12,
    GROWTH = 8,
    FEW = SAMPLES / 1000,
    FRINGE = SAMPLES / 100,
    HEADROOM = 4, // the picture has far more samples than the survey, and so slower ones
};

// Executed steps for a sample, beyond which the limit stops rising: an orbit that nothing skips or decides
// would otherwise be followed for ever.
#define MOST_STEPS 4e6

static bool sample_scene(Worker *worker, const Scene *scene, Survey *survey, const SamplePlanes *planes,
                         const SamplePlanes *host, PatchFill fill, const Progress *progress, Error *error)
{
    if (!survey->reference || !reference_serves(survey->reference, scene)) {
        Reference *earlier = survey->reference;
        SDL_AtomicSet(&survey->makes_reference, 1);
        survey->reference = reference_create_from(earlier, scene, progress, error);
        reference_release(earlier);
        SDL_AtomicSet(&survey->makes_reference, 0);
    }
    if (!survey->reference || !worker_begin(worker, scene, survey->reference, planes, error))
        return false;
    // A patch is square, so each row is one. Shifting the rows keeps them off the axes of symmetry.
    double step = (double)scene->width / SURVEY_SIZE;
    for (int row = 0; row < SURVEY_SIZE; row++) {
        Patch patch = {.x = step * (row % 2 ? 0.71 : 0.23) - scene->width / 2.0,
                       .y = scene->height * ((row + 0.43) / SURVEY_SIZE - 0.5),
                       .step = step,
                       .width = SURVEY_SIZE,
                       .height = 1,
                       .first = (uint32_t)row * SURVEY_SIZE,
                       .fill = fill};
        if (!worker_add(worker, &patch, 1, error))
            return false;
    }
    while (worker_is_busy(worker)) {
        double share = (double)worker_status(worker).patches_finished / SURVEY_SIZE;
        if (!worker_step(worker, error) || !progress_report(progress, "survey", share, error))
            return false;
    }
    if (!planes_download(worker_queue(worker), planes, host, 0, SAMPLES, error) ||
        !queue_wait(worker_queue(worker), "copying samples", error))
        return false;
    for (uint64_t i = 0; i < SAMPLES; i++)
        survey->samples[i] = sample_load(host, i);
    return true;
}

static int count_slower(const Survey *survey, uint64_t count)
{
    int slower = 0;
    for (int i = 0; i < SAMPLES; i++)
        slower += survey->samples[i].count > count;
    return slower;
}

static int count_undecided(const Survey *survey)
{
    int undecided = 0;
    for (int i = 0; i < SAMPLES; i++)
        undecided += survey->samples[i].fraction == FRACTION_AT_LIMIT;
    return undecided;
}

// Whether a higher limit would show little more, or cost too much.
static bool limit_suffices(const Survey *survey, uint64_t limit, uint64_t steps)
{
    int undecided = count_undecided(survey);
    if (limit > SCENE_MAX_LIMIT / GROWTH || (undecided > 0 && (double)steps > MOST_STEPS * undecided))
        return true;
    // Where the last rise showed next to nothing, what stays undecided is the slow fringe of the inside.
    if (limit > FIRST_LIMIT && count_slower(survey, limit / GROWTH) <= FEW && undecided <= FRINGE)
        return true;
    return count_slower(survey, limit / HEADROOM) + undecided <= FEW;
}

bool survey_take(Worker *worker, const Scene *scene, Reference *reuse, Survey *survey,
                 const Progress *progress, Error *error)
{
    Scene trial = *scene;
    trial.limit = scene->limit ? scene->limit : FIRST_LIMIT;
    survey->reference = reuse ? reference_retain(reuse) : NULL;
    SamplePlanes planes = {0};
    SamplePlanes host = {0};
    Features features = features_for_limit(SCENE_MAX_LIMIT);
    bool ok = planes_create(worker_queue(worker), SAMPLES, features, MEMORY_DEVICE, &planes, error) &&
              planes_create(worker_queue(worker), SAMPLES, features, MEMORY_HOST, &host, error) &&
              sample_scene(worker, &trial, survey, &planes, &host, FILL_ALL, progress, error);
    while (ok && scene->limit == 0 && !limit_suffices(survey, trial.limit, worker_status(worker).steps)) {
        trial.limit *= GROWTH;
        ok = sample_scene(worker, &trial, survey, &planes, &host, FILL_UNDECIDED, progress, error);
    }
    survey->limit = trial.limit;
    worker_drop(worker, 0);
    planes_destroy(worker_queue(worker), MEMORY_HOST, &host);
    planes_destroy(worker_queue(worker), MEMORY_DEVICE, &planes);
    if (!ok) {
        reference_release(survey->reference);
        survey->reference = NULL;
    }
    return ok;
}
