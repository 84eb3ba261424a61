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

bool video_output_open(VideoOutput *self, ExportContext *export_context, const VideoFormat *format,
                       const Film *film, const FrameFits *frame_fits, Error *error)
{
    const ExportRequest *request = &export_context->request;
    PixelFormat pixels = pixel_format_make(format->bits > 8 ? PIXELS_RGB16 : PIXELS_RGB8, FEATURE_NONE);
    *self = (VideoOutput){.export_context = export_context,
                          .frame_fits = frame_fits,
                          .encoding = {.film = film, .format = *format, .crf = request->crf},
                          .segment_frames = SEGMENT_SECONDS * request->fps,
                          .raster = {.width = request->width, .height = request->height, .format = pixels}};
    if (request->discard)
        return true;
    // ffmpeg is given the parts as a list of lines.
    if (format->container && strpbrk(request->work_folder ? request->work_folder : request->path, "\r\n"))
        return error_set(error, ERROR_BAD_INPUT,
                         "the name of a video's work folder cannot hold a line break");
    if (format->container)
        return export_check_path(request->path, error) && ffmpeg_find(&self->encoding.ffmpeg, error);
    char first[PATH_CAPACITY];
    return (!request->keep_existing || find_free_name(self, error)) &&
           frame_path(request->path, 0, first, error) && make_folder_of(first, error) &&
           export_check_path(first, error);
}

void video_output_close(VideoOutput *self)
{
    ffmpeg_abort(&self->encoding.ffmpeg);
}

static bool is_encoded(const VideoOutput *self)
{
    return self->encoding.format.container && !self->export_context->request.discard;
}

static bool is_cancelled(void *context)
{
    const VideoOutput *self = context;
    Error unused;
    return !progress_report(self->export_context->progress, self->activity, self->share, &unused);
}

// For a run of ffmpeg that the export's own thread waits for.
static void begin_activity(VideoOutput *self, const char *activity)
{
    self->activity = activity;
    self->encoding.ffmpeg.cancel = (ChildCancel){is_cancelled, self};
}

bool video_output_measure_sound(VideoOutput *self, double *seconds, Error *error)
{
    const Tour *tour = &self->encoding.film->tour;
    if (!is_encoded(self) && !tour->fits_audio)
        return true;
    begin_activity(self, "reading the sound");
    return ffmpeg_find(&self->encoding.ffmpeg, error) &&
           encoding_measure_sound(&self->encoding.ffmpeg, tour->audio, self->export_context->request.path,
                                  seconds, error);
}

bool video_output_choose_encoder(VideoOutput *self, Error *error)
{
    const ExportRequest *request = &self->export_context->request;
    if (!is_encoded(self))
        return true;
    DeviceList devices = request->devices;
    Error notice = {0};
    if (!devices_resolve(&devices, &notice, error))
        return false;
    devices_put_card_first(&devices);
    begin_activity(self, "trying the encoder");
    return encoding_choose_encoder(&self->encoding, request->encoder, devices.devices[0] != DEVICE_CPU,
                                   request->path, error);
}

// The last segment takes what is left over, as a scrap of a frame or two would not join cleanly.
int video_output_segment_count(const VideoOutput *self)
{
    return SDL_max((self->end_frame - self->first_frame) / self->segment_frames, 1);
}

int video_output_segment_start(const VideoOutput *self, int segment)
{
    return segment == video_output_segment_count(self) ? self->end_frame
                                                       : self->first_frame + segment * self->segment_frames;
}

bool video_output_has_segment(const VideoOutput *self, int segment)
{
    char path[PATH_CAPACITY];
    Error ignored;
    const ExportContext *export_context = self->export_context;
    if (!export_context->folder.is_kept ||
        !work_folder_part_path(&export_context->folder, segment, path, &ignored))
        return false;
    if (is_encoded(self))
        return segment_file_check(path, &ignored);
    if (platform_path_facts(path).kind != PATH_FILE)
        return false;
    for (int frame = video_output_segment_start(self, segment);
         frame < video_output_segment_start(self, segment + 1); frame++)
        if (!frame_path(export_context->request.path, frame, path, &ignored) ||
            platform_path_facts(path).size == 0)
            return false;
    return true;
}

int video_output_pieces(const VideoOutput *self)
{
    return is_encoded(self) || self->export_context->request.discard ? 0 : pieces_in(self->raster.height);
}

// The text of a location that `render` draws the frame from.
static char *describe_frame(const VideoOutput *self, int frame, Error *error)
{
    Location location;
    location_init(&location);
    frame_fits_location(self->frame_fits, frame, &location);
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

static bool has_stopped(void *context)
{
    return !pipeline_is_running(((VideoOutput *)context)->source);
}

static bool begin_segment(VideoOutput *self, int segment, Error *error)
{
    self->encoding.ffmpeg.cancel = (ChildCancel){has_stopped, self};
    char path[PATH_CAPACITY];
    WorkFolder *folder = &self->export_context->folder;
    return work_folder_make(folder, error) && work_folder_part_path(folder, segment, path, error) &&
           encoding_begin_segment(&self->encoding, video_output_segment_start(self, segment),
                                  video_output_segment_start(self, segment + 1), path, error);
}

static bool end_segment(Ffmpeg *ffmpeg, Error *error)
{
    return ffmpeg_finish(ffmpeg, error) && segment_file_seal(ffmpeg->output.aside, error) &&
           work_folder_commit(&ffmpeg->output, error);
}

bool video_output_add(VideoOutput *self, int frame, const uint8_t *pixels, const Piece *pieces, Error *error)
{
    WorkFolder *folder = &self->export_context->folder;
    Ffmpeg *ffmpeg = &self->encoding.ffmpeg;
    if (self->export_context->request.discard)
        return true;
    int segment =
        SDL_min((frame - self->first_frame) / self->segment_frames, video_output_segment_count(self) - 1);
    bool ends_segment = frame + 1 == video_output_segment_start(self, segment + 1);
    bool keeps = ends_segment && work_folder_keeps(folder);
    if (!is_encoded(self))
        return write_png(self, frame, pieces, error) &&
               (!keeps || work_folder_store(folder, segment, NULL, 0, error));
    return (ffmpeg->child || begin_segment(self, segment, error)) &&
           ffmpeg_write(ffmpeg, pixels, (size_t)self->raster.height * raster_row_bytes(&self->raster),
                        error) &&
           (!ends_segment || end_segment(ffmpeg, error));
}

static bool join_segments(VideoOutput *self, const char *comment, Error *error)
{
    const ExportContext *export_context = self->export_context;
    Ffmpeg *ffmpeg = &self->encoding.ffmpeg;
    char path[PATH_CAPACITY];
    int count = video_output_segment_count(self);
    begin_activity(self, "joining parts");
    bool ok = encoding_begin_joining(&self->encoding, self->first_frame, self->end_frame, comment,
                                     export_context->request.path, error);
    for (int segment = 0; ok && segment < count; segment++) {
        int frames =
            video_output_segment_start(self, segment + 1) - video_output_segment_start(self, segment);
        self->share = (double)segment / count;
        ok = progress_report(export_context->progress, self->activity, self->share, error) &&
             work_folder_part_path(&export_context->folder, segment, path, error) &&
             segment_file_check(path, error) && encoding_join_segment(&self->encoding, path, frames, error);
    }
    return ok && ffmpeg_finish(ffmpeg, error) &&
           (export_context->request.keep_existing ? output_commit_new : output_commit)(&ffmpeg->output,
                                                                                       error);
}

bool video_output_finish(VideoOutput *self, const char *comment, Error *error)
{
    ExportReport *report = self->export_context->report;
    if (!is_encoded(self))
        return frame_path(self->export_context->request.path, self->first_frame, report->path, error);
    if (!join_segments(self, comment, error))
        return false;
    SDL_strlcpy(report->path, self->encoding.ffmpeg.output.path, sizeof report->path);
    return true;
}
