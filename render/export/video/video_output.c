#include "render/export/video/video_output.h"

#include "render/export/video/segment_file.h"

#include <string.h>

enum { SEGMENT_SECONDS = 4, FRAME_DIGITS = 5 };

// The frame's number replaces a %d or %0Nd in the name. Without one, it goes before the extension.
static bool frame_path(const char *pattern, int frame, char path[PATH_CAPACITY], Error *error)
{
    const char *from = path_extension(pattern);
    const char *to = from;
    int digits = FRAME_DIGITS;
    const char *mark = strrchr(path_name(pattern), '%');
    bool is_padded = mark && mark[1] == '0' && SDL_isdigit(mark[2]) && mark[3] == 'd';
    if (is_padded || (mark && mark[1] == 'd')) {
        digits = is_padded ? mark[2] - '0' : 1;
        from = mark;
        to = mark + (is_padded ? 4 : 2);
    }
    int length = snprintf(path, PATH_CAPACITY, "%.*s%s%0*d%s", (int)(from - pattern), pattern,
                          from == to ? "-" : "", digits, frame, to);
    return length < PATH_CAPACITY || error_set(error, ERROR_BAD_INPUT, "the frames' path is too long");
}

// Numbers the frames' name until it is not that of an earlier video, unless one that can be resumed.
static bool find_free_name(VideoOutput *video_output, Error *error)
{
    ExportRequest *request = &video_output->export_context->request;
    const char *wanted = request->path;
    const char *extension = path_extension(wanted);
    for (int number = 2;; number++) {
        char first[PATH_CAPACITY];
        if (!frame_path(request->path, 0, first, error))
            return false;
        if (platform_path_facts(first).kind == PATH_MISSING || work_folder_exists(request))
            return true;
        if (snprintf(video_output->free_name, PATH_CAPACITY, "%.*s-%d%s", (int)(extension - wanted), wanted,
                     number, extension) >= PATH_CAPACITY)
            return error_set(error, ERROR_BAD_INPUT, "the frames' path is too long");
        request->path = video_output->free_name;
    }
}

static bool make_folder_of(const char *path, Error *error)
{
    char folder[PATH_CAPACITY];
    SDL_strlcpy(folder, path, SDL_min((size_t)(path_name(path) - path) + 1, sizeof folder));
    return !folder[0] || platform_path_facts(folder).kind == PATH_FOLDER || folder_make(folder, error);
}

bool video_output_open(VideoOutput *video_output, ExportContext *export_context, const ZoomGeometry *zoom,
                       const FrameFits *frame_fits, Error *error)
{
    const ExportRequest *request = &export_context->request;
    PixelFormat format = {.kind = request->bits == 16 ? PIXELS_RGB16 : PIXELS_RGB8};
    *video_output =
        (VideoOutput){.export_context = export_context,
                      .zoom = zoom,
                      .frame_fits = frame_fits,
                      .is_mp4 = path_has_extension(request->path, ".mp4"),
                      .segment_frames = SEGMENT_SECONDS * request->fps,
                      .raster = {.width = request->width, .height = request->height, .format = format}};
    if (!video_output->is_mp4 && !path_has_extension(request->path, ".png"))
        return error_set(error, ERROR_BAD_INPUT,
                         "cannot tell the format of %s: use .mp4, or .png for numbered frames",
                         request->path);
    if (video_output->is_mp4 && (request->width % 2 || request->height % 2))
        return error_set(error, ERROR_BAD_INPUT, "an .mp4 needs an even width and height, not %dx%d",
                         request->width, request->height);
    if (request->discard)
        return true;
    if (video_output->is_mp4)
        return export_check_path(request->path, error) && ffmpeg_find(&video_output->ffmpeg, error);
    char first[PATH_CAPACITY];
    return (!request->keep_existing || find_free_name(video_output, error)) &&
           frame_path(request->path, 0, first, error) && make_folder_of(first, error) &&
           export_check_path(first, error);
}

void video_output_close(VideoOutput *video_output)
{
    ffmpeg_abort(&video_output->ffmpeg);
}

// The last segment takes what is left over, as a scrap of a frame or two would not join cleanly.
int video_output_segment_count(const VideoOutput *video_output)
{
    return SDL_max(video_output->zoom->frames / video_output->segment_frames, 1);
}

int video_output_segment_end(const VideoOutput *video_output, int segment)
{
    return segment == video_output_segment_count(video_output) - 1
               ? video_output->zoom->frames
               : (segment + 1) * video_output->segment_frames;
}

bool video_output_has_segment(const VideoOutput *video_output, int segment)
{
    char path[PATH_CAPACITY];
    Error ignored;
    const ExportContext *export_context = video_output->export_context;
    if (!export_context->folder.is_kept ||
        !work_folder_part_path(&export_context->folder, segment, path, &ignored))
        return false;
    if (video_output->is_mp4)
        return segment_file_read(path, NULL, &ignored);
    if (platform_path_facts(path).kind != PATH_FILE)
        return false;
    for (int frame = segment * video_output->segment_frames;
         frame < video_output_segment_end(video_output, segment); frame++)
        if (!frame_path(export_context->request.path, frame, path, &ignored) ||
            platform_path_facts(path).size == 0)
            return false;
    return true;
}

int video_output_pieces(const VideoOutput *video_output)
{
    return video_output->is_mp4 || video_output->export_context->request.discard
               ? 0
               : pieces_in(video_output->raster.height);
}

// The text of a location that `render` draws the frame from.
static char *describe_frame(const VideoOutput *video_output, int frame, Error *error)
{
    Location location;
    location_init(&location);
    location_copy(&location, &video_output->export_context->location);
    zoom_frame_view(video_output->zoom, frame, &location.view);
    frame_fits_apply(video_output->frame_fits, frame, &location.colouring);
    char *text = location_to_text(&location, error);
    location_clear(&location);
    return text;
}

static bool write_png(const VideoOutput *video_output, int frame, const Piece *pieces, Error *error)
{
    char path[PATH_CAPACITY];
    char *text = describe_frame(video_output, frame, error);
    Raster raster = video_output->raster;
    raster.location_text = text;
    Writer writer = {0};
    bool ok = text && frame_path(video_output->export_context->request.path, frame, path, error) &&
              writer_open(&writer, path, &raster, error) &&
              writer_append(&writer, pieces, video_output_pieces(video_output), error) &&
              writer_commit(&writer, false, error);
    writer_discard(&writer);
    free(text);
    return ok;
}

static bool begin_segment(VideoOutput *video_output, int segment, Error *error)
{
    char path[PATH_CAPACITY];
    ExportContext *export_context = video_output->export_context;
    return work_folder_make(&export_context->folder, error) &&
           work_folder_part_path(&export_context->folder, segment, path, error) &&
           ffmpeg_begin_segment(&video_output->ffmpeg, &export_context->request,
                                segment * video_output->segment_frames, path, error);
}

static bool end_segment(Ffmpeg *ffmpeg, Error *error)
{
    return ffmpeg_finish(ffmpeg, error) && segment_file_seal(ffmpeg->output.aside, error) &&
           output_commit(&ffmpeg->output, error);
}

bool video_output_add(VideoOutput *video_output, int frame, const uint8_t *pixels, const Piece *pieces,
                      Error *error)
{
    WorkFolder *folder = &video_output->export_context->folder;
    if (video_output->export_context->request.discard)
        return true;
    int segment = SDL_min(frame / video_output->segment_frames, video_output_segment_count(video_output) - 1);
    bool ends_segment = frame + 1 == video_output_segment_end(video_output, segment);
    bool keeps = ends_segment && work_folder_keeps(folder);
    if (!video_output->is_mp4)
        return write_png(video_output, frame, pieces, error) &&
               (!keeps || work_folder_store(folder, segment, NULL, 0, error));
    return (video_output->ffmpeg.child || begin_segment(video_output, segment, error)) &&
           ffmpeg_write(&video_output->ffmpeg, pixels,
                        (size_t)video_output->raster.height * raster_row_bytes(&video_output->raster),
                        error) &&
           (!ends_segment || end_segment(&video_output->ffmpeg, error));
}

static bool join_segments(VideoOutput *video_output, Error *error)
{
    const ExportContext *export_context = video_output->export_context;
    Ffmpeg *ffmpeg = &video_output->ffmpeg;
    char path[PATH_CAPACITY];
    int count = video_output_segment_count(video_output);
    bool ok = ffmpeg_begin_joining(ffmpeg, &export_context->request, error);
    for (int segment = 0; ok && segment < count; segment++)
        ok = progress_report(export_context->progress, "joining parts", (double)segment / count, error) &&
             work_folder_part_path(&export_context->folder, segment, path, error) &&
             segment_file_read(path, ffmpeg, error);
    return ok && ffmpeg_finish(ffmpeg, error) &&
           (export_context->request.keep_existing ? output_commit_new : output_commit)(&ffmpeg->output,
                                                                                       error);
}

bool video_output_finish(VideoOutput *video_output, Error *error)
{
    ExportReport *report = video_output->export_context->report;
    if (!video_output->is_mp4)
        return frame_path(video_output->export_context->request.path, 0, report->path, error);
    if (!join_segments(video_output, error))
        return false;
    SDL_strlcpy(report->path, video_output->ffmpeg.output.path, sizeof report->path);
    return true;
}
