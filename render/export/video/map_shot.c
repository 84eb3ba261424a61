// Frames from an exponential map, on two pipelines. The workers put its bands on the first, which delivers
// them to the assembler. That puts frames on the second.
#include "render/base/log.h"
#include "render/engine/patch_grid.h"
#include "render/export/video/frame_assembler.h"

typedef struct MapShot {
    FramePlan plan;
    Assembler assembler;
} MapShot;

static void describe_band(const void *context, int item, Location *location, Shading *job)
{
    const MapShot *self = context;
    const ShotRun *run = self->plan.run;
    const MapLattice *lattice = &self->plan.geometry.maps[self->assembler.loads[item].map];
    film_location(run->frame_fits->film, run->shot->first, location);
    job->width = lattice->columns;
    job->rows = lattice->band_rows;
}

static bool move_view(const void *context, int item, const Shading *job, View *view, int *scale)
{
    (void)job;
    const MapShot *self = context;
    const Shot *shot = self->plan.run->shot;
    BandLoad load = self->assembler.loads[item];
    BandPicture picture = map_band_picture(&self->plan.geometry, load.map, load.band);
    Pose pose = shot_pose(shot, picture.depth);
    camera_view(self->plan.run->frame_fits->film->timeline.camera, &pose, view);
    *scale = picture.scale;
    return true;
}

static int list_patches(const void *context, int item, Patch *patches)
{
    const MapShot *self = context;
    BandLoad load = self->assembler.loads[item];
    return map_band_patches(&self->plan.geometry, load.map, load.band, patches);
}

static bool deliver_band(void *context, int item, const uint8_t *bytes, const Piece *pieces, Error *error)
{
    (void)pieces;
    return assembler_add(&((MapShot *)context)->assembler, item, bytes, error);
}

// Progress is told in frames delivered, and a cancel must also wake an assembler that waits for the video
// output.
static bool report_frames(void *context, const char *activity, double band_share)
{
    (void)band_share;
    const FramePlan *plan = context;
    Error error;
    if (progress_report(plan->run->progress, activity, pipeline_share(plan->pipeline), &error))
        return true;
    pipeline_fail(plan->pipeline, &error);
    return false;
}

static bool supply_assembler(MapShot *self, const Location *location, Error *error)
{
    const ShotRun *run = self->plan.run;
    const MapGeometry *geometry = &self->plan.geometry;
    if (self->assembler.load_count == 0)
        return true;
    BandSource source = {describe_band, move_view, list_patches, self, 0, 0};
    for (const MapLattice *map = geometry->maps; map < geometry->maps + MAP_COUNT; map++) {
        source.most_samples = SDL_max(source.most_samples, (size_t)map->columns * (size_t)map->band_rows);
        source.most_patches =
            SDL_max(source.most_patches, patches_across(map->columns) * patches_across(map->band_rows));
    }
    BandPlan plan = {.scene = location_scene(location, geometry->extent.width, geometry->extent.height),
                     .reference = run->reference,
                     .source = &source,
                     .format = self->plan.sample_format,
                     .passes = 1,
                     .band_count = self->assembler.load_count};
    PipelineSetup setup = {.count = plan.band_count,
                           .window = worker_group_size(run->workers) + 2,
                           .item_bytes = band_plan_item_bytes(&plan),
                           .deliver = deliver_band,
                           .context = self};
    Progress progress = {report_frames, &self->plan};
    OrderedPipeline *bands = pipeline_open(&setup, error);
    bool ok = bands && worker_group_run(run->workers, &plan, bands, &progress, SHOT_ACTIVITY, error);
    pipeline_close(bands);
    return ok;
}

// Tries each card and then the CPU. A new assembler goes on from the frame at which the last one failed.
static bool assemble_somewhere(MapShot *self, const Location *location, Error *error)
{
    WorkerGroup *workers = self->plan.run->workers;
    DeviceList list = worker_group_devices(workers);
    devices_put_card_first(&list);
    for (;;) {
        int device = list.count > 0 ? list.devices[0] : DEVICE_CPU;
        bool ok = assembler_open(&self->assembler, &self->plan, self->assembler.next_item, device, error) &&
                  supply_assembler(self, location, error);
        assembler_close(&self->assembler);
        if (ok || !self->assembler.has_failed || error->kind != ERROR_RUNNING ||
            worker_group_size(workers) == 0 || devices_fall_back(&list, device, true) == FALLBACK_NONE)
            return ok;
        log_notice("%s; another device assembles the frames", error->text);
    }
}

bool map_shot_make(const ShotRun *run, Error *error)
{
    MapShot *self = calloc(1, sizeof *self);
    if (!self)
        return error_no_memory(error, "the video");
    Location location;
    location_init(&location);
    film_location(run->frame_fits->film, run->shot->first, &location);
    FramePlan *plan = &self->plan;
    plan->run = run;
    plan->sample_format =
        pixel_format_make(PIXELS_SAMPLES, features_for_limit(location.limit) | run->shot->features);
    int samples = run->samples
                      ? run->samples
                      : shot_map_samples(run->frame_fits->film, run->shot, plan->sample_format.bytes);
    plan->geometry = map_plan(&run->shot->extent, samples, run->samples == 0);
    PipelineSetup setup = run->output;
    setup.window = 2 * frame_plan_batch(plan);
    setup.item_bytes = frame_plan_bytes(plan);
    plan->pipeline = *run->pipeline = pipeline_open(&setup, error);
    bool ok = plan->pipeline && assemble_somewhere(self, &location, error) &&
              pipeline_wait(plan->pipeline, run->progress, SHOT_ACTIVITY, error);
    pipeline_close(plan->pipeline);
    location_clear(&location);
    free(self);
    return ok;
}
