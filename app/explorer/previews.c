#include "app/explorer/explorer_state.h"

#include "kernels/shade/colour.h"
#include "render/base/log.h"
#include "render/engine/patch_grid.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = PREVIEW_WIDTH * PREVIEW_HEIGHT };

void previews_init(Previews *previews)
{
    view_init(&previews->job.view);
}

static void release_engine(PreviewJob *job)
{
    worker_close(job->worker);
    job->worker = NULL;
}

void previews_destroy(Previews *previews)
{
    task_abandon(&previews->task);
    release_engine(&previews->job);
    free(previews->job.samples);
    view_clear(&previews->job.view);
    for (int i = 0; i < MOST_PREVIEWS; i++)
        free(previews->of_look[i].rgba);
    free(previews->looks);
}

// The task

static bool compute_samples(PreviewJob *job, const Progress *progress, Error *error)
{
    if (!job->samples && !(job->samples = malloc(SAMPLES * sizeof *job->samples)))
        return error_no_memory(error, "a thumbnail");
    if (!job->worker && !(job->worker = worker_open(&job->options, error)))
        return false;
    bool serves = job->reference && reference_serves(job->reference, &job->scene);
    Reference *reference =
        serves ? reference_retain(job->reference) : reference_create(&job->scene, progress, error);
    Queue *queue = worker_queue(job->worker);
    SamplePlanes planes = {0}, host = {0};
    Features features = job->features | features_for_limit(job->scene.limit);
    job->has_samples = reference && planes_create(queue, SAMPLES, features, MEMORY_DEVICE, &planes, error) &&
                       planes_create(queue, SAMPLES, features, MEMORY_HOST, &host, error) &&
                       picture_compute(job->worker, &job->scene, reference, &planes, &host, progress, error);
    for (unsigned i = 0; job->has_samples && i < SAMPLES; i++)
        job->samples[i] = sample_load(&host, i);
    planes_destroy(queue, MEMORY_DEVICE, &planes);
    planes_destroy(queue, MEMORY_HOST, &host);
    reference_release(reference);
    return job->has_samples;
}

static bool paint(PreviewJob *job, Error *error)
{
    colouring_fit(&job->colouring, job->samples, SAMPLES, PREVIEW_HEIGHT);
    Rgb *table = colouring_bake(&job->colouring, error);
    if (!table)
        return false;
    ColourRule rule;
    colouring_rule(&job->colouring, PREVIEW_WIDTH, PREVIEW_HEIGHT, &rule);
    for (int i = 0; i < SAMPLES; i++) {
        Rgb value = colour_encode(&rule, colour_of_sample(&rule, table, job->samples[i]), i % PREVIEW_WIDTH,
                                  i / PREVIEW_WIDTH);
        const uint8_t pixel[] = {(uint8_t)lroundf(255 * value.r), (uint8_t)lroundf(255 * value.g),
                                 (uint8_t)lroundf(255 * value.b), 255};
        memcpy(&job->rgba[sizeof pixel * (size_t)i], pixel, sizeof pixel);
    }
    free(table);
    return true;
}

static bool make_preview(void *context, const Progress *progress, Error *error)
{
    PreviewJob *job = context;
    bool ok = (job->has_samples || compute_samples(job, progress, error)) && paint(job, error);
    if (!ok || job->is_last)
        release_engine(job);
    reference_release(job->reference);
    return ok;
}

uint8_t *preview_of_location(const Location *location, const Progress *progress, Error *error)
{
    PreviewJob *job = calloc(1, sizeof *job);
    uint8_t *rgba = malloc(PREVIEW_BYTES);
    bool ok = job && rgba;
    if (ok) {
        job->options = (WorkerOptions){.device = DEVICE_CPU};
        job->scene = location_scene(location, PREVIEW_WIDTH, PREVIEW_HEIGHT);
        job->colouring = location->colouring;
        job->features = colouring_features(&job->colouring);
        job->is_last = true;
        ok = make_preview(job, progress, error);
        memcpy(rgba, job->rgba, PREVIEW_BYTES);
        free(job->samples);
    } else {
        error_no_memory(error, "a thumbnail");
    }
    free(job);
    if (ok)
        return rgba;
    free(rgba);
    return NULL;
}

// The UI thread

static void outdate(Previews *previews)
{
    task_cancel(&previews->task);
    for (int i = 0; i < MOST_PREVIEWS; i++)
        previews->of_look[i].is_made = false;
}

void explorer_set_previews(Explorer *explorer, Colouring *looks, int count)
{
    Previews *previews = &explorer->previews;
    free(previews->looks);
    previews->looks = looks;
    previews->count = count;
    outdate(previews);
}

const uint8_t *explorer_preview(Explorer *explorer, int index, unsigned *serial)
{
    Preview *preview = &explorer->previews.of_look[index];
    preview->is_wanted = true;
    if (!preview->is_made && !explorer->previews.task.active && explorer->canvas->status.complete)
        explorer->frames_due = SDL_max(explorer->frames_due, 2);
    if (*serial == preview->serial)
        return NULL;
    *serial = preview->serial;
    return preview->rgba;
}

// One that fails is not tried again at this view.
static void take_result(Previews *previews)
{
    Preview *preview = &previews->of_look[previews->index];
    Error error;
    bool ok = task_finish(&previews->task, &error);
    preview->is_made = ok || error.kind != ERROR_CANCELLED;
    if (!ok && preview->is_made)
        log_notice("%s", error.text);
    if (!ok || (!preview->rgba && !(preview->rgba = malloc(PREVIEW_BYTES))))
        return;
    memcpy(preview->rgba, previews->job.rgba, PREVIEW_BYTES);
    preview->serial++;
}

static bool is_due(const Previews *previews, int index)
{
    return previews->of_look[index].is_wanted && !previews->of_look[index].is_made;
}

static bool samples_serve(const PreviewJob *job, const Colouring *look)
{
    return job->has_samples && features_include(job->features, colouring_features(look)) &&
           colouring_suits_statistics(look, job->scene.statistics);
}

// Samples for one look, and for all the other due ones that can share them.
static void plan_samples(Previews *previews, const Colouring *look)
{
    PreviewJob *job = &previews->job;
    job->has_samples = false;
    job->features = FEATURE_NONE;
    StatisticsSettings *statistics = &job->scene.statistics;
    *statistics = (StatisticsSettings){FEATURE_NONE, look->stripes, (float)look->trap_x, (float)look->trap_y,
                                       (float)look->trap_radius};
    for (int i = 0; i < previews->count; i++)
        if (is_due(previews, i) && colouring_suits_statistics(&previews->looks[i], *statistics))
            job->features |= colouring_features(&previews->looks[i]);
    statistics->features = job->features & FEATURE_STATISTICS;
}

static void start_next(Previews *previews, const Canvas *canvas)
{
    PreviewJob *job = &previews->job;
    int due = 0;
    for (int i = previews->count - 1; i >= 0; i--) {
        if (!is_due(previews, i))
            continue;
        if (due++ == 0 || samples_serve(job, &previews->looks[i]) ||
            !samples_serve(job, &previews->looks[previews->index]))
            previews->index = i;
    }
    if (due == 0)
        return;
    job->colouring = previews->looks[previews->index];
    if (!samples_serve(job, &job->colouring))
        plan_samples(previews, &job->colouring);
    job->is_last = due == 1;
    job->options =
        (WorkerOptions){.device = canvas->options.devices.devices[0], .fp64 = canvas->options.fp64};
    job->reference = scheduler_thread_reference(canvas->scheduler_thread);
    task_start(&previews->task, "preview", make_preview, job, canvas->options.synchronous);
}

bool previews_tend(Previews *previews, const Canvas *canvas, const Location *location)
{
    PreviewJob *job = &previews->job;
    bool has_arrived = task_is_done(&previews->task);
    if (has_arrived)
        take_result(previews);
    Scene scene = location_scene(location, PREVIEW_WIDTH, PREVIEW_HEIGHT);
    bool has_moved = scene.limit != job->scene.limit || scene.escape_radius != job->scene.escape_radius ||
                     !view_equal(scene.view, &job->view);
    if (has_moved)
        outdate(previews);
    if (!previews->task.active && canvas->status.complete) {
        if (has_moved) {
            job->scene = scene_copy(&scene, &job->view);
            job->has_samples = false;
        }
        start_next(previews, canvas);
    }
    for (int i = 0; i < MOST_PREVIEWS; i++)
        previews->of_look[i].is_wanted = false;
    return has_arrived;
}
