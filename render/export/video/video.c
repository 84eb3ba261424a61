// A zoom video, on two pipelines. The worker group puts bands of an exponential map on the first, which
// delivers them to the assembler. That puts frames on the second, which delivers them to the video output.
#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/export/video/frame_assembler.h"
#include "render/export/video/video_output.h"

// A worker must finish one band before it begins the next, so a second one fills the card meanwhile.
enum { WORKERS_A_CARD = 2, DEFAULT_CRF = 18, MAX_CRF = 51 };

#define ACTIVITY "rendering"

typedef struct Video {
    ExportContext export_context;
    ZoomGeometry zoom;
    FrameFits frame_fits;
    VideoOutput video_output;
    int *frames; // those that this run makes
    FramePlan plan;
    BandPlan band_plan;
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
    ExportContext *export_context = &video->export_context;
    const ExportRequest *request = &export_context->request;
    int frames = 0;
    if (!check_request(&export_context->request, &frames, error) ||
        !video_output_open(&video->video_output, export_context, &video->zoom, &video->frame_fits, error))
        return false;
    export_context->needs_fit = true;
    export_context->workers_a_card = WORKERS_A_CARD;
    char settings[PATH_CAPACITY];
    snprintf(settings, sizeof settings, "video %d %d %d %d %d %s", frames, request->fps, request->samples,
             request->bits, request->crf, video->video_output.is_mp4 ? "" : path_name(request->path));
    if (!export_context_choose(export_context, settings, error))
        return false;
    video->zoom = zoom_plan(&export_context->location.view, request->width, request->height, request->samples,
                            frames, request->fps);
    video->frames = malloc((size_t)video->zoom.frames * sizeof *video->frames);
    if (!video->frames)
        return error_no_memory(error, "the list of frames");
    const Colouring *colouring = &export_context->location.colouring;
    video->plan = (FramePlan){.zoom = &video->zoom,
                              .frame_fits = &video->frame_fits,
                              .colouring = colouring,
                              .sample_format = pixel_format_make(
                                  PIXELS_SAMPLES, features_for_limit(export_context->location.limit) |
                                                      colouring_features(colouring)),
                              .format = video->video_output.raster.format,
                              .frames = video->frames};
    return frame_fits_plan(&video->frame_fits, export_context, &video->zoom, error);
}

// A shard takes segments that follow one another, since neighbours share most of their bands.
static bool list_missing_frames(Video *video, Error *error)
{
    const VideoOutput *video_output = &video->video_output;
    Shard shard =
        video->export_context.request.shard.count > 0 ? video->export_context.request.shard : (Shard){0, 1};
    int64_t all = video_output_segment_count(video_output);
    int first = (int)(all * shard.index / shard.count);
    int end = (int)(all * (shard.index + 1) / shard.count);
    int found = 0;
    for (int segment = first; segment < end; segment++) {
        if (!progress_report(video->export_context.progress, "checking parts", (double)segment / end, error))
            return false;
        if (video_output_has_segment(video_output, segment)) {
            found++;
            continue;
        }
        for (int frame = segment * video_output->segment_frames;
             frame < video_output_segment_end(video_output, segment); frame++)
            video->frames[video->plan.frame_count++] = frame;
    }
    work_folder_tell_found(&video->export_context.folder, found, end - first);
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
    return assembler_add(&video->assembler, video->band_plan.bands[item], bytes, error);
}

// Progress is told in frames delivered, and a cancel must also wake an assembler that waits for the video
// output.
static bool report_frames(void *context, const char *activity, double band_share)
{
    (void)band_share;
    const Video *video = context;
    Error error;
    if (progress_report(video->export_context.progress, activity, pipeline_share(video->plan.pipeline),
                        &error))
        return true;
    pipeline_fail(video->plan.pipeline, &error);
    return false;
}

static bool supply_assembler(Video *video, Error *error)
{
    ExportContext *export_context = &video->export_context;
    int first_item = video->assembler.next_item;
    int count = list_bands(video, first_item, NULL);
    if (count == 0)
        return true;
    video->band_plan = (BandPlan){.scene = export_context_scene(export_context),
                                  .reference = export_context->reference,
                                  .zoom = &video->zoom,
                                  .colouring = video->plan.colouring,
                                  .format = video->plan.sample_format,
                                  .passes = 1,
                                  .band_rows = video->zoom.band_rows,
                                  .bands = malloc((size_t)count * sizeof(int))};
    if (!video->band_plan.bands)
        return error_no_memory(error, "the list of bands");
    video->band_plan.band_count = list_bands(video, first_item, video->band_plan.bands);
    PipelineSetup plan = {.count = count,
                          .window = worker_group_size(export_context->worker_group) + 2,
                          .item_bytes = band_plan_item_bytes(&video->band_plan),
                          .deliver = deliver_band,
                          .context = video};
    Progress progress = {report_frames, video};
    OrderedPipeline *bands = pipeline_open(&plan, error);
    bool ok = bands && worker_group_run(export_context->worker_group, &video->band_plan, bands, &progress,
                                        ACTIVITY, error);
    pipeline_close(bands);
    free(video->band_plan.bands);
    return ok;
}

// Tries each card and then the CPU. A new assembler goes on from the frame at which the last one failed.
static bool assemble_somewhere(Video *video, Error *error)
{
    DeviceList list = worker_group_devices(video->export_context.worker_group);
    devices_put_card_first(&list);
    for (;;) {
        int device = list.count > 0 ? list.devices[0] : DEVICE_CPU;
        bool ok =
            assembler_open(&video->assembler, &video->plan, video->assembler.next_item, device, error) &&
            supply_assembler(video, error);
        assembler_close(&video->assembler);
        if (ok || !video->assembler.has_failed || error->kind != ERROR_RUNNING ||
            worker_group_size(video->export_context.worker_group) == 0 ||
            devices_fall_back(&list, device, true) == FALLBACK_NONE)
            return ok;
        log_notice("%s; another device assembles the frames", error->text);
    }
}

static bool encode_piece(void *context, int item, int piece, const uint8_t *bytes, Piece *out, Error *error)
{
    (void)item;
    const Raster *raster = &((const Video *)context)->video_output.raster;
    return raster_encode(raster, bytes, raster->height, piece, out, error);
}

static bool deliver_frame(void *context, int item, const uint8_t *bytes, const Piece *pieces, Error *error)
{
    Video *video = context;
    return video_output_add(&video->video_output, video->plan.pipeline, video->frames[item], bytes, pieces,
                            error);
}

static bool make_frames(Video *video, Error *error)
{
    ExportContext *export_context = &video->export_context;
    if (video->plan.frame_count == 0)
        return true;
    if (!export_context_start_engine(export_context, error))
        return false;
    double began_ms = clock_ms();
    if (!frame_fits_survey(&video->frame_fits, export_context, &video->zoom, video->frames,
                           video->plan.frame_count, error))
        return false;
    export_context->report->prepare_ms += clock_ms() - began_ms;
    PipelineSetup plan = {.count = video->plan.frame_count,
                          .window = 2 * frame_plan_batch(&video->plan),
                          .item_bytes = frame_plan_bytes(&video->plan),
                          .pieces = video_output_pieces(&video->video_output),
                          .in_background = export_context->request.in_background,
                          .encode = encode_piece,
                          .deliver = deliver_frame,
                          .context = video};
    video->plan.pipeline = pipeline_open(&plan, error);
    bool ok = video->plan.pipeline && assemble_somewhere(video, error) &&
              pipeline_wait(video->plan.pipeline, export_context->progress, ACTIVITY, error);
    pipeline_close(video->plan.pipeline);
    export_context->report->frames = ok ? video->plan.frame_count : 0;
    return ok;
}

bool export_video(const ExportRequest *request, const Progress *progress, ExportReport *report, Error *error)
{
    *report = (ExportReport){0};
    Video *video = calloc(1, sizeof *video);
    if (!video)
        return error_no_memory(error, "the video");
    bool ok =
        export_context_begin(&video->export_context, request, progress, report, error) &&
        plan(video, error) && list_missing_frames(video, error) && make_frames(video, error) &&
        (request->discard || request->shard.count > 0 || video_output_finish(&video->video_output, error));
    video_output_close(&video->video_output);
    free(video->frame_fits.fitted);
    free(video->frames);
    export_context_end(&video->export_context, ok);
    free(video);
    return ok;
}
