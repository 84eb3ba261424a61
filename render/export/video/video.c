// A zoom video, on two conveyors. The crew puts bands of an exponential map on the first, which delivers them
// to the assembler. That puts frames on the second, which delivers them to the reel.
#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/export/video/frame_assembler.h"
#include "render/export/video/video_output.h"

// A worker must finish one band before it begins the next, so a second one fills the card meanwhile.
enum { WORKERS_A_CARD = 2, DEFAULT_CRF = 18, MAX_CRF = 51 };

#define STAGE "rendering"

typedef struct Video {
    Run run;
    Zoom zoom;
    Keyframes keyframes;
    Reel reel;
    int *frames; // those that this run makes
    FramePlan plan;
    Sheet sheet;
    Assembler assembler;
} Video;

static bool check_request(ExportRequest *request, int *frames, Error *error)
{
    double wanted = round(request->seconds * request->fps);
    request->crf = request->crf ? request->crf : DEFAULT_CRF;
    if (request->fps < 1 || request->fps > VIDEO_MAX_FPS)
        return error_set(error, ERROR_BAD_INPUT, "a video has from 1 to %d frames a second", VIDEO_MAX_FPS);
    if (!(wanted >= 1 && wanted <= VIDEO_MAX_FRAMES))
        return error_set(error, ERROR_BAD_INPUT, "a video has from 1 to %d frames, not %.0f",
                         VIDEO_MAX_FRAMES, wanted);
    if (request->crf < 1 || request->crf > MAX_CRF)
        return error_set(error, ERROR_BAD_INPUT, "the constant rate factor must be from 1 to %d", MAX_CRF);
    if (hypot(request->width, request->height) * sqrt(request->samples) > VIDEO_MAX_DIAGONAL)
        return error_set(error, ERROR_BAD_INPUT,
                         "a video's diagonal times the square root of its samples must be at most %d pixels",
                         VIDEO_MAX_DIAGONAL);
    request->raw_path = NULL;
    *frames = (int)wanted;
    return true;
}

static bool plan(Video *video, Error *error)
{
    Run *run = &video->run;
    const ExportRequest *request = &run->request;
    int frames = 0;
    if (!check_request(&run->request, &frames, error) ||
        !reel_open(&video->reel, run, &video->zoom, &video->keyframes, error))
        return false;
    run->needs_fit = true;
    run->workers_a_card = WORKERS_A_CARD;
    char settings[PATH_CAPACITY];
    snprintf(settings, sizeof settings, "video %d %d %d %d %d %s", frames, request->fps, request->samples,
             request->bits, request->crf, video->reel.is_mp4 ? "" : path_name(request->path));
    if (!run_choose(run, settings, error))
        return false;
    video->zoom = zoom_plan(&run->location.view, request->width, request->height, request->samples, frames,
                            request->fps);
    video->frames = malloc((size_t)video->zoom.frames * sizeof *video->frames);
    if (!video->frames)
        return error_no_memory(error, "the list of frames");
    const Colouring *colouring = &run->location.colouring;
    video->plan =
        (FramePlan){.zoom = &video->zoom,
                    .keyframes = &video->keyframes,
                    .colouring = colouring,
                    .sample_format = {PIXELS_SAMPLES, planes_for(run->location.limit, false).count_high,
                                      colouring_needs_distance(colouring)},
                    .format = video->reel.raster.format,
                    .frames = video->frames};
    return keyframes_plan(&video->keyframes, run, &video->zoom, error);
}

// A shard takes stretches that follow one another, since neighbours share most of their bands.
static bool list_missing_frames(Video *video, Error *error)
{
    const Reel *reel = &video->reel;
    Shard shard = video->run.request.shard.count > 0 ? video->run.request.shard : (Shard){0, 1};
    int64_t all = reel_stretch_count(reel);
    int first = (int)(all * shard.index / shard.count);
    int end = (int)(all * (shard.index + 1) / shard.count);
    int found = 0;
    for (int stretch = first; stretch < end; stretch++) {
        if (!progress_report(video->run.progress, "checking parts", (double)stretch / end, error))
            return false;
        if (reel_has_stretch(reel, stretch)) {
            found++;
            continue;
        }
        for (int frame = stretch * reel->stretch_frames; frame < reel_stretch_end(reel, stretch); frame++)
            video->frames[video->plan.frame_count++] = frame;
    }
    work_folder_tell_found(&video->run.folder, found, end - first);
    return true;
}

// Counts the bands that the frames from `first_item` on need, and lists them unless `bands` is NULL.
static int list_bands(const Video *video, int first_item, int *bands)
{
    int count = 0;
    int next = 0;
    for (int item = first_item; item < video->plan.frame_count; item++) {
        BandRange range = zoom_frame_bands(&video->zoom, video->frames[item]);
        for (next = SDL_max(next, range.first); next <= range.last; next++, count++)
            if (bands)
                bands[count] = next;
    }
    return count;
}

static bool deliver_band(void *context, int item, const uint8_t *bytes, const Piece *pieces, Error *error)
{
    (void)pieces;
    Video *video = context;
    return assembler_add(&video->assembler, video->sheet.bands[item], bytes, error);
}

// Progress is told in frames delivered, and a cancel must also wake an assembler that waits for the reel.
static bool report_frames(void *context, const char *stage, double band_share)
{
    (void)band_share;
    const Video *video = context;
    Error error;
    if (progress_report(video->run.progress, stage, conveyor_share(video->plan.conveyor), &error))
        return true;
    conveyor_fail(video->plan.conveyor, &error);
    return false;
}

static bool feed_assembler(Video *video, Error *error)
{
    Run *run = &video->run;
    int first_item = video->assembler.next_item;
    int count = list_bands(video, first_item, NULL);
    if (count == 0)
        return true;
    video->sheet = (Sheet){.scene = run_scene(run),
                           .reference = run->reference,
                           .zoom = &video->zoom,
                           .colouring = video->plan.colouring,
                           .format = video->plan.sample_format,
                           .passes = 1,
                           .band_rows = video->zoom.band_rows,
                           .bands = malloc((size_t)count * sizeof(int))};
    if (!video->sheet.bands)
        return error_no_memory(error, "the list of bands");
    video->sheet.band_count = list_bands(video, first_item, video->sheet.bands);
    ConveyorPlan plan = {.count = count,
                         .window = crew_size(run->crew) + 2,
                         .item_bytes = sheet_item_bytes(&video->sheet),
                         .deliver = deliver_band,
                         .context = video};
    Progress progress = {report_frames, video};
    Conveyor *bands = conveyor_open(&plan, error);
    bool ok = bands && crew_run(run->crew, &video->sheet, bands, &progress, STAGE, error);
    conveyor_close(bands);
    free(video->sheet.bands);
    return ok;
}

// Tries each card and then the CPU. A new assembler goes on from the frame at which the last one failed.
static bool assemble_somewhere(Video *video, Error *error)
{
    DeviceList list = crew_devices(video->run.crew);
    for (int i = 0;; i++) {
        int device = i < list.count ? list.devices[i] : DEVICE_CPU;
        if (device == DEVICE_CPU && i < list.count)
            continue;
        bool ok =
            assembler_open(&video->assembler, &video->plan, video->assembler.next_item, device, error) &&
            feed_assembler(video, error);
        assembler_close(&video->assembler);
        if (ok || !video->assembler.has_failed || error->kind != ERROR_RUNNING || device == DEVICE_CPU ||
            crew_size(video->run.crew) == 0)
            return ok;
        log_notice("%s; another device assembles the frames", error->text);
    }
}

static bool encode_piece(void *context, int item, int piece, const uint8_t *bytes, Piece *out, Error *error)
{
    (void)item;
    const Raster *raster = &((const Video *)context)->reel.raster;
    return raster_encode(raster, bytes, raster->height, piece, out, error);
}

static bool deliver_frame(void *context, int item, const uint8_t *bytes, const Piece *pieces, Error *error)
{
    Video *video = context;
    return reel_add(&video->reel, video->frames[item], bytes, pieces, error);
}

static bool make_frames(Video *video, Error *error)
{
    Run *run = &video->run;
    if (video->plan.frame_count == 0)
        return true;
    if (!run_start_engine(run, error))
        return false;
    double began_ms = clock_ms();
    if (!keyframes_survey(&video->keyframes, run, &video->zoom, video->frames, video->plan.frame_count,
                          error))
        return false;
    run->report->prepare_ms += clock_ms() - began_ms;
    ConveyorPlan plan = {.count = video->plan.frame_count,
                         .window = 2 * frame_plan_batch(&video->plan),
                         .item_bytes = frame_plan_bytes(&video->plan),
                         .pieces = reel_pieces(&video->reel),
                         .in_background = run->request.in_background,
                         .encode = encode_piece,
                         .deliver = deliver_frame,
                         .context = video};
    video->plan.conveyor = conveyor_open(&plan, error);
    bool ok = video->plan.conveyor && assemble_somewhere(video, error) &&
              conveyor_wait(video->plan.conveyor, run->progress, STAGE, error);
    conveyor_close(video->plan.conveyor);
    run->report->frames = ok ? video->plan.frame_count : 0;
    return ok;
}

bool export_video(const ExportRequest *request, const Progress *progress, ExportReport *report, Error *error)
{
    *report = (ExportReport){0};
    Video *video = calloc(1, sizeof *video);
    if (!video)
        return error_no_memory(error, "the video");
    bool ok = run_begin(&video->run, request, progress, report, error) && plan(video, error) &&
              list_missing_frames(video, error) && make_frames(video, error) &&
              (request->discard || request->shard.count > 0 || reel_finish(&video->reel, error));
    reel_close(&video->reel);
    free(video->keyframes.keys);
    free(video->frames);
    run_end(&video->run, ok);
    free(video);
    return ok;
}
