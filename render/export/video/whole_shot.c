// Frames that are iterated whole. Each is one band, which a worker colours and antialiases as it does a
// still.
#include "render/export/video/shot_run.h"

static int frame_samples(const ShotRun *run, int item)
{
    return run->samples ? run->samples : shot_frame_samples(run->frame_fits->film, run->frames[item]);
}

static void describe_band(const void *context, int item, Location *location, Shading *job)
{
    const ShotRun *run = context;
    const Film *film = run->frame_fits->film;
    frame_fits_location(run->frame_fits, run->frames[item], location);
    job->passes = frame_samples(run, item);
    job->refines_all = film->tour.shutter > 0;
    job->dimming = film_dimming(film, run->frames[item]);
}

// With motion blur, each pass has its own moment.
static bool move_view(const void *context, int item, const Shading *job, View *view, int *scale)
{
    const ShotRun *run = context;
    const Film *film = run->frame_fits->film;
    *scale = 1;
    if (film->tour.shutter == 0)
        return false;
    Pose pose = film_pose(film, run->frames[item], (job->pass + 0.5) / job->passes - 0.5);
    camera_view(film->timeline.camera, &pose, view);
    return true;
}

bool whole_shot_make(const ShotRun *run, Error *error)
{
    const Film *film = run->frame_fits->film;
    Location location;
    location_init(&location);
    film_location(film, run->shot->first, &location);
    BandSource source = {.describe = describe_band, .move = move_view, .context = run};
    BandPlan plan = {.scene = location_scene(&location, film->width, film->height),
                     .reference = run->reference,
                     .source = &source,
                     .format = pixel_format_make(run->format.kind,
                                                 features_for_limit(location.limit) | run->shot->features),
                     .band_rows = film->height,
                     .band_count = run->frame_count};
    for (int item = 0; item < run->frame_count; item++)
        plan.passes = SDL_max(plan.passes, frame_samples(run, item));
    PipelineSetup setup = run->output;
    setup.window = 2 * worker_group_size(run->workers) + 1;
    setup.item_bytes = band_plan_item_bytes(&plan);
    OrderedPipeline *pipeline = *run->pipeline = pipeline_open(&setup, error);
    bool ok =
        pipeline && worker_group_run(run->workers, &plan, pipeline, run->progress, SHOT_ACTIVITY, error);
    pipeline_close(pipeline);
    location_clear(&location);
    return ok;
}
