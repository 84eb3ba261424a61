#include "render/export/video/video_output.h"

#include "render/export/video/segment_file.h"

#include <string.h>

#define JOINING "joining parts"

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
static bool find_free_name(VideoOutput *self, Error *error)
{
    ExportRequest *request = &self->export_context->request;
    const char *wanted = request->path;
    const char *extension = path_extension(wanted);
    for (int number = 2;; number++) {
        char first[PATH_CAPACITY];
        if (!frame_path(request->path, 0, first, error))
            return false;
        if (platform_path_facts(first).kind == PATH_MISSING || work_folder_exists(request))
            return true;
        if (snprintf(self->free_name, PATH_CAPACITY, "%.*s-%d%s", (int)(extension - wanted), wanted, number,
                     extension) >= PATH_CAPACITY)
            return error_set(error, ERROR_BAD_INPUT, "the frames' path is too long");
        request->path = self->free_name;
    }
}

static bool make_folder_of(const char *path, Error *error)
{
    char folder[PATH_CAPACITY];
    SDL_strlcpy(folder, path, SDL_min((size_t)(path_name(path) - path) + 1, sizeof folder));
    return !folder[0] || platform_path_facts(folder).kind == PATH_FOLDER || folder_make(folder, error);
}

bool video_output_open(VideoOutput *self, ExportContext *export_context, const ZoomGeometry *zoom,
                       const FrameFits *frame_fits, Error *error)
{
    const ExportRequest *request = &export_context->request;
    PixelFormat format = pixel_format_make(request->bits == 16 ? PIXELS_RGB16 : PIXELS_RGB8, FEATURE_NONE);
    *self = (VideoOutput){.export_context = export_context,
                          .zoom = zoom,
                          .frame_fits = frame_fits,
                          .is_mp4 = path_has_extension(request->path, ".mp4"),
                          .segment_frames = SEGMENT_SECONDS * request->fps,
                          .raster = {.width = request->width, .height = request->height, .format = format}};
    if (!self->is_mp4 && !path_has_extension(request->path, ".png"))
        return error_set(error, ERROR_BAD_INPUT,
                         "cannot tell the format of %s: use .mp4, or .png for numbered frames",
                         request->path);
    if (self->is_mp4 && (request->width % 2 || request->height % 2))
        return error_set(error, ERROR_BAD_INPUT, "an .mp4 needs an even width and height, not %dx%d",
                         request->width, request->height);
    if (self->is_mp4 && SDL_max(request->width, request->height) > FFMPEG_MAX_SIDE)
        return error_set(
            error, ERROR_BAD_INPUT,
            "an .mp4 may have at most %d pixels a side, not %dx%d; numbered .png frames may have more",
            FFMPEG_MAX_SIDE, request->width, request->height);
    if (request->discard)
        return true;
    if (self->is_mp4)
        return export_check_path(request->path, error) && ffmpeg_find(&self->ffmpeg, error);
    char first[PATH_CAPACITY];
    return (!request->keep_existing || find_free_name(self, error)) &&
           frame_path(request->path, 0, first, error) && make_folder_of(first, error) &&
           export_check_path(first, error);
}

void video_output_close(VideoOutput *self)
{
    ffmpeg_abort(&self->ffmpeg);
}

// The last segment takes what is left over, as a scrap of a frame or two would not join cleanly.
int video_output_segment_count(const VideoOutput *self)
{
    return SDL_max(self->zoom->frames / self->segment_frames, 1);
}

int video_output_segment_end(const VideoOutput *self, int segment)
{
    return segment == video_output_segment_count(self) - 1 ? self->zoom->frames
                                                           : (segment + 1) * self->segment_frames;
}

bool video_output_has_segment(const VideoOutput *self, int segment)
{
    char path[PATH_CAPACITY];
    Error ignored;
    const ExportContext *export_context = self->export_context;
    if (!export_context->folder.is_kept ||
        !work_folder_part_path(&export_context->folder, segment, path, &ignored))
        return false;
    if (self->is_mp4)
        return segment_file_read(path, NULL, &ignored);
    if (platform_path_facts(path).kind != PATH_FILE)
        return false;
    for (int frame = segment * self->segment_frames; frame < video_output_segment_end(self, segment); frame++)
        if (!frame_path(export_context->request.path, frame, path, &ignored) ||
            platform_path_facts(path).size == 0)
            return false;
    return true;
}

int video_output_pieces(const VideoOutput *self)
{
    return self->is_mp4 || self->export_context->request.discard ? 0 : pieces_in(self->raster.height);
}

// The text of a location that `render` draws the frame from.
static char *describe_frame(const VideoOutput *self, int frame, Error *error)
{
    Location location;
    location_init(&location);
    location_copy(&location, &self->export_context->location);
    zoom_frame_view(self->zoom, frame, &location.view);
    frame_fits_apply(self->frame_fits, frame, &location.colouring);
    char *text = location_to_text(&location, error);
    location_clear(&location);
    return text;
}

static bool write_png(const VideoOutput *self, int frame, const Piece *pieces, Error *error)
{
    char path[PATH_CAPACITY];
    char *text = describe_frame(self, frame, error);
    Raster raster = self->raster;
    raster.location_text = text;
    Writer writer = {0};
    bool ok = text && frame_path(self->export_context->request.path, frame, path, error) &&
              writer_open(&writer, path, &raster, error) &&
              writer_append(&writer, pieces, video_output_pieces(self), error) &&
              writer_commit(&writer, false, error);
    writer_discard(&writer);
    free(text);
    return ok;
}

static bool has_stopped(void *pipeline)
{
    return !pipeline_is_running(pipeline);
}

static bool begin_segment(VideoOutput *self, OrderedPipeline *source, int segment, Error *error)
{
    self->ffmpeg.cancel = (ChildCancel){has_stopped, source};
    char path[PATH_CAPACITY];
    ExportContext *export_context = self->export_context;
    return work_folder_make(&export_context->folder, error) &&
           work_folder_part_path(&export_context->folder, segment, path, error) &&
           ffmpeg_begin_segment(&self->ffmpeg, &export_context->request, segment * self->segment_frames, path,
                                error);
}

static bool end_segment(Ffmpeg *ffmpeg, Error *error)
{
    return ffmpeg_finish(ffmpeg, error) && segment_file_seal(ffmpeg->output.aside, error) &&
           work_folder_commit(&ffmpeg->output, error);
}

bool video_output_add(VideoOutput *self, OrderedPipeline *source, int frame, const uint8_t *pixels,
                      const Piece *pieces, Error *error)
{
    WorkFolder *folder = &self->export_context->folder;
    if (self->export_context->request.discard)
        return true;
    int segment = SDL_min(frame / self->segment_frames, video_output_segment_count(self) - 1);
    bool ends_segment = frame + 1 == video_output_segment_end(self, segment);
    bool keeps = ends_segment && work_folder_keeps(folder);
    if (!self->is_mp4)
        return write_png(self, frame, pieces, error) &&
               (!keeps || work_folder_store(folder, segment, NULL, 0, error));
    return (self->ffmpeg.child || begin_segment(self, source, segment, error)) &&
           ffmpeg_write(&self->ffmpeg, pixels, (size_t)self->raster.height * raster_row_bytes(&self->raster),
                        error) &&
           (!ends_segment || end_segment(&self->ffmpeg, error));
}

static bool is_joining_cancelled(void *context)
{
    const VideoOutput *self = context;
    Error unused;
    return !progress_report(self->export_context->progress, JOINING, self->joined_share, &unused);
}

static bool join_segments(VideoOutput *self, Error *error)
{
    const ExportContext *export_context = self->export_context;
    Ffmpeg *ffmpeg = &self->ffmpeg;
    char path[PATH_CAPACITY];
    int count = video_output_segment_count(self);
    ffmpeg->cancel = (ChildCancel){is_joining_cancelled, self};
    bool ok = ffmpeg_begin_joining(ffmpeg, &export_context->request, error);
    for (int segment = 0; ok && segment < count; segment++) {
        self->joined_share = (double)segment / count;
        ok = progress_report(export_context->progress, JOINING, self->joined_share, error) &&
             work_folder_part_path(&export_context->folder, segment, path, error) &&
             segment_file_read(path, ffmpeg, error);
    }
    return ok && ffmpeg_finish(ffmpeg, error) &&
           (export_context->request.keep_existing ? output_commit_new : output_commit)(&ffmpeg->output,
                                                                                       error);
}

bool video_output_finish(VideoOutput *self, Error *error)
{
    ExportReport *report = self->export_context->report;
    if (!self->is_mp4)
        return frame_path(self->export_context->request.path, 0, report->path, error);
    if (!join_segments(self, error))
        return false;
    SDL_strlcpy(report->path, self->ffmpeg.output.path, sizeof report->path);
    return true;
}
