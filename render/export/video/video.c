// A film, from the request to the output: it finds the frames that are missing, and makes them shot by shot.
#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/export/video/overlay.h"
#include "render/export/video/shot_run.h"
#include "render/export/video/video_choices.h"
#include "render/tour/interest.h"

// A worker must finish one band before it begins the next, so others fill the card meanwhile.
enum { WORKERS_A_CARD = 3, DEFAULT_CRF = 18 };

typedef struct Video {
    ExportContext export_context;
    int samples; // 0 is automatic
    Film film;
    char *comment; // the location or the tour
    VideoChoices choices;
    Shots shots;
    FrameFits frame_fits;
    VideoOutput video_output;
    int *frames; // those that this run makes
    int frame_count;

    int done, in_hand; // of those: before the run of a shot that is under way, and in it
    const char *activity;
} Video;

// Planning

static bool check_request(ExportRequest *request, Error *error)
{
    request->crf = request->crf ? request->crf : DEFAULT_CRF;
    request->raw_path = NULL;
    if (request->fps < 1 || request->fps > VIDEO_MAX_FPS)
        return error_set(error, ERROR_BAD_INPUT, "a video has from 1 to %d frames a second", VIDEO_MAX_FPS);
    if (request->crf < 1 || request->crf > VIDEO_MAX_CRF)
        return error_set(error, ERROR_BAD_INPUT, "the constant rate factor must be from 1 to %d",
                         VIDEO_MAX_CRF);
    if (hypot(request->width, request->height) * sqrt(request->samples) > VIDEO_MAX_DIAGONAL)
        return error_set(error, ERROR_BAD_INPUT,
                         "a video's diagonal times the square root of its samples must be at most %d pixels",
                         VIDEO_MAX_DIAGONAL);
    return true;
}

static bool take_tour(Video *video, Error *error)
{
    const ExportRequest *request = &video->export_context.request;
    Film *film = &video->film;
    *film = (Film){.width = request->width,
                   .height = request->height,
                   .fps = request->fps,
                   .asked_seconds = request->seconds};
    if (!(request->tour ? tour_copy(&film->tour, request->tour, error)
                        : tour_insert(&film->tour, 0, request->location, error) != NULL))
        return false;
    if (film->tour.fits_audio && !film->tour.audio[0])
        return error_set(error, ERROR_BAD_INPUT, "there is no sound to fit the length to");
    video->comment = film->tour.count == 1 ? location_to_text(request->location, error)
                                           : tour_to_text(&film->tour, film->tour.audio, error);
    return video->comment != NULL;
}

static bool lay_out(Video *video, Error *error)
{
    const ExportRequest *request = &video->export_context.request;
    Film *film = &video->film;
    VideoOutput *output = &video->video_output;
    double sound_seconds = 0;
    if (film->tour.audio[0] && !video_output_measure_sound(output, &sound_seconds, error))
        return false;
    if (film->tour.fits_audio)
        film->asked_seconds = sound_seconds;
    if (!film_lay_out(film, error))
        return false;
    double end = request->to_seconds > 0 ? round(request->to_seconds * film->fps) : film->frames;
    output->end_frame = (int)fmin(end, film->frames);
    output->first_frame = (int)fmin(round(request->from_seconds * film->fps), film->frames);
    if (output->first_frame >= output->end_frame)
        return error_set(error, ERROR_BAD_INPUT,
                         "that range of time holds no frames of the film, which lasts %g s",
                         (double)film->frames / film->fps);
    if (!output->encoding.format.container && (film->tour.audio[0] || overlay_is_wanted(&film->tour)))
        log_notice("left out of numbered frames: sound, captions and the depth read-out");
    return true;
}

// All that the frames depend on, beside what the work folder knows of. The sound is added last, and may
// change.
static char *describe_settings(Video *video, Error *error)
{
    const ExportRequest *request = &video->export_context.request;
    const VideoOutput *output = &video->video_output;
    const VideoFormat *format = &output->encoding.format;
    Tour silent = video->film.tour;
    silent.audio[0] = '\0';
    char *tour = tour_to_text(&silent, NULL, error);
    if (!tour)
        return NULL;
    Builder text = {0};
    builder_add(&text, "film %.17g %d %d-%d %d %d %d %d %d %s\n", video->film.timeline.seconds,
                video->film.frames, output->first_frame, output->end_frame, request->fps, video->samples,
                format->bits, request->crf, (int)request->encoder,
                format->container ? codec_names[format->codec] : path_name(request->path));
    builder_add_span(&text, span_of(tour));
    for (int i = 0; i < silent.count; i++)
        builder_add(&text, "%s", work_folder_texture_mark(&silent.keyframes[i].location.colouring).text);
    free(tour);
    return builder_finish(&text, error);
}

static bool plan(Video *video, const VideoFormat *format, Error *error)
{
    ExportContext *export_context = &video->export_context;
    export_context->workers_a_card = WORKERS_A_CARD;
    if (!take_tour(video, error) ||
        !video_output_open(&video->video_output, export_context, format, &video->film, &video->frame_fits,
                           error) ||
        !lay_out(video, error))
        return false;
    char *settings = describe_settings(video, error);
    bool ok = settings &&
              video_choices_settle(&video->choices, &video->video_output, &video->film, settings, error);
    free(settings);
    return ok;
}

// A shard takes segments that follow one another, since neighbours share most of their bands.
static bool list_missing_frames(Video *video, Error *error)
{
    const VideoOutput *output = &video->video_output;
    video->frames = malloc((size_t)(output->end_frame - output->first_frame) * sizeof *video->frames);
    if (!video->frames)
        return error_no_memory(error, "the list of frames");
    Shard shard =
        video->export_context.request.shard.count > 0 ? video->export_context.request.shard : (Shard){0, 1};
    int64_t all = video_output_segment_count(output);
    int first = (int)(all * shard.index / shard.count);
    int end = (int)(all * (shard.index + 1) / shard.count);
    int found = 0;
    for (int segment = first; segment < end; segment++) {
        if (!progress_report(video->export_context.progress, "checking parts", (double)segment / end, error))
            return false;
        if (video_output_has_segment(output, segment)) {
            found++;
            continue;
        }
        for (int frame = video_output_segment_start(output, segment);
             frame < video_output_segment_start(output, segment + 1); frame++)
            video->frames[video->frame_count++] = frame;
    }
    work_folder_tell_found(&video->export_context.folder, found, end - first);
    return true;
}

// The pacing is measured at the keyframes' own limits, as the window's preview measures it.
static bool plan_shots(Video *video, Error *error)
{
    Film *film = &video->film;
    if (!tour_measure_interest(&film->tour, 0, video->export_context.progress, error))
        return false;
    for (int i = 0; i < film->tour.count; i++)
        film->tour.keyframes[i].location.limit = video->choices.limits[i];
    if (!film_lay_out(film, error) || !shots_plan(&video->shots, film, error))
        return false;
    for (const Shot *shot = video->shots.list; shot < video->shots.list + video->shots.count; shot++)
        log_debug("frames %d to %d: %s, about keyframe %d, %.3g doublings", shot->first, shot->end - 1,
                  shot->uses_map ? "exponential map" : "whole", shot->anchor + 1, shot->travelled);
    return frame_fits_plan(&video->frame_fits, &video->shots, error);
}

// Making the frames

// Tells the share of all the run's frames. What a shot has to do first is part of making them, unless it is
// the first shot.
static bool report_frames(void *context, const char *activity, double share)
{
    Video *video = context;
    const Progress *outer = video->export_context.progress;
    if (!outer)
        return true;
    if (video->in_hand == 0 && video->done == 0)
        return outer->report(outer->context, video->activity ? video->activity : activity, share);
    return outer->report(outer->context, SHOT_ACTIVITY,
                         (video->done + share * video->in_hand) / video->frame_count);
}

static bool prepare_shot(Video *video, ShotRun *run, Error *error)
{
    double began_ms = clock_ms();
    bool ok = shots_reference(&video->shots, run->shot, &run->reference, run->progress, error);
    video->activity = "fitting colours";
    for (int i = 0; ok && i < run->frame_count; i++)
        ok = frame_fits_survey(&video->frame_fits, run->frames[i], &video->shots, run->workers, run->progress,
                               error);
    video->export_context.report->prepare_ms += clock_ms() - began_ms;
    return ok;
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
    return video_output_add(&video->video_output, video->frames[video->done + item], bytes, pieces, error);
}

static bool make_shot(Video *video, Error *error)
{
    Progress progress = {report_frames, video};
    ShotRun run = {.frame_fits = &video->frame_fits,
                   .shot = shots_find(&video->shots, video->frames[video->done]),
                   .frames = video->frames + video->done,
                   .samples = video->samples,
                   .format = video->video_output.raster.format,
                   .workers = video->export_context.worker_group,
                   .progress = &progress,
                   .output = {.pieces = video_output_pieces(&video->video_output),
                              .in_background = video->export_context.request.in_background,
                              .encode = encode_piece,
                              .deliver = deliver_frame,
                              .context = video},
                   .pipeline = &video->video_output.source};
    while (video->done + run.frame_count < video->frame_count && run.frames[run.frame_count] < run.shot->end)
        run.frame_count++;
    run.output.count = run.frame_count;
    bool ok = prepare_shot(video, &run, error);
    double began_ms = clock_ms();
    video->in_hand = run.frame_count;
    ok = ok && (run.shot->uses_map ? map_shot_make : whole_shot_make)(&run, error);
    log_debug("%d frames from %d took %.0f ms", run.frame_count, run.frames[0], clock_ms() - began_ms);
    video->done += run.frame_count;
    video->in_hand = 0;
    reference_release(run.reference);
    return ok;
}

static bool make_frames(Video *video, Error *error)
{
    ExportContext *export_context = &video->export_context;
    if (video->frame_count == 0)
        return true;
    if ((video->choices.is_recalled && !video_output_choose_encoder(&video->video_output, error)) ||
        !export_context_open_devices(export_context, error))
        return false;
    double began_ms = clock_ms();
    bool ok = plan_shots(video, error);
    export_context->report->prepare_ms += clock_ms() - began_ms;
    while (ok && video->done < video->frame_count)
        ok = make_shot(video, error);
    export_context->report->frames = ok ? video->frame_count : 0;
    return ok;
}

static bool run_video(Video *video, const ExportRequest *request, const Progress *progress,
                      ExportReport *report, Error *error)
{
    ExportRequest common = *request;
    common.bits = 0; // which the format checks
    if (request->tour)
        common.location = &request->tour->keyframes[request->tour->count - 1].location;
    video->samples = request->samples;
    VideoFormat format;
    bool ok = export_context_begin(&video->export_context, &common, progress, report, error) &&
              check_request(&video->export_context.request, error) &&
              video_format_choose(&format, request->path, request->codec, request->bits, request->width,
                                  request->height, error) &&
              plan(video, &format, error) && list_missing_frames(video, error) && make_frames(video, error);
    const VideoEncoder *encoder = video->video_output.encoding.format.encoder;
    report->encoder = encoder ? encoder->name : NULL;
    return ok && (request->discard || request->shard.count > 0 ||
                  video_output_finish(&video->video_output, video->comment, error));
}

bool export_video(const ExportRequest *request, const Progress *progress, ExportReport *report, Error *error)
{
    *report = (ExportReport){0};
    if (request->tour && request->tour->count == 0)
        return error_set(error, ERROR_BAD_INPUT, "the tour has no keyframes");
    Video *video = calloc(1, sizeof *video);
    if (!video)
        return error_no_memory(error, "the video");
    bool ok = run_video(video, request, progress, report, error);
    video_output_close(&video->video_output);
    free(video->frame_fits.fitted);
    free(video->frames);
    shots_clear(&video->shots);
    export_context_end(&video->export_context, ok);
    free(video->choices.text);
    free(video->comment);
    film_clear(&video->film);
    free(video);
    return ok;
}
