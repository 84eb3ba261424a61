#include "render/export/video/video_output.h"

#include "render/export/video/segment_file.h"

#include <string.h>

enum { STRETCH_SECONDS = 4, FRAME_DIGITS = 5 };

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
static bool find_free_name(Reel *reel, Error *error)
{
    ExportRequest *request = &reel->run->request;
    const char *wanted = request->path;
    const char *extension = path_extension(wanted);
    for (int number = 2;; number++) {
        char first[PATH_CAPACITY];
        if (!frame_path(request->path, 0, first, error))
            return false;
        if (platform_path_facts(first).kind == PATH_MISSING || work_folder_exists(request))
            return true;
        if (snprintf(reel->free_name, PATH_CAPACITY, "%.*s-%d%s", (int)(extension - wanted), wanted, number,
                     extension) >= PATH_CAPACITY)
            return error_set(error, ERROR_BAD_INPUT, "the frames' path is too long");
        request->path = reel->free_name;
    }
}

static bool make_folder_of(const char *path, Error *error)
{
    char folder[PATH_CAPACITY];
    SDL_strlcpy(folder, path, SDL_min((size_t)(path_name(path) - path) + 1, sizeof folder));
    return !folder[0] || platform_path_facts(folder).kind == PATH_FOLDER || folder_make(folder, error);
}

bool reel_open(Reel *reel, Run *run, const Zoom *zoom, const Keyframes *keyframes, Error *error)
{
    const ExportRequest *request = &run->request;
    PixelFormat format = {.kind = request->bits == 16 ? PIXELS_RGB16 : PIXELS_RGB8};
    *reel = (Reel){.run = run,
                   .zoom = zoom,
                   .keyframes = keyframes,
                   .is_mp4 = path_has_extension(request->path, ".mp4"),
                   .stretch_frames = STRETCH_SECONDS * request->fps,
                   .raster = {.width = request->width, .height = request->height, .format = format}};
    if (!reel->is_mp4 && !path_has_extension(request->path, ".png"))
        return error_set(error, ERROR_BAD_INPUT,
                         "cannot tell the format of %s: use .mp4, or .png for numbered frames",
                         request->path);
    if (reel->is_mp4 && (request->width % 2 || request->height % 2))
        return error_set(error, ERROR_BAD_INPUT, "an .mp4 needs an even width and height, not %dx%d",
                         request->width, request->height);
    if (request->discard)
        return true;
    if (reel->is_mp4)
        return run_check_path(request->path, error) && ffmpeg_find(&reel->ffmpeg, error);
    char first[PATH_CAPACITY];
    return (!request->keep_existing || find_free_name(reel, error)) &&
           frame_path(request->path, 0, first, error) && make_folder_of(first, error) &&
           run_check_path(first, error);
}

void reel_close(Reel *reel)
{
    ffmpeg_abort(&reel->ffmpeg);
}

// The last stretch takes what is left over, as a scrap of a frame or two would not join cleanly.
int reel_stretch_count(const Reel *reel)
{
    return SDL_max(reel->zoom->frames / reel->stretch_frames, 1);
}

int reel_stretch_end(const Reel *reel, int stretch)
{
    return stretch == reel_stretch_count(reel) - 1 ? reel->zoom->frames
                                                   : (stretch + 1) * reel->stretch_frames;
}

bool reel_has_stretch(const Reel *reel, int stretch)
{
    char path[PATH_CAPACITY];
    Error ignored;
    const Run *run = reel->run;
    if (!run->folder.is_kept || !work_folder_part_path(&run->folder, stretch, path, &ignored))
        return false;
    if (reel->is_mp4)
        return stretch_file_read(path, NULL, &ignored);
    if (platform_path_facts(path).kind != PATH_FILE)
        return false;
    for (int frame = stretch * reel->stretch_frames; frame < reel_stretch_end(reel, stretch); frame++)
        if (!frame_path(run->request.path, frame, path, &ignored) || platform_path_facts(path).size == 0)
            return false;
    return true;
}

int reel_pieces(const Reel *reel)
{
    return reel->is_mp4 || reel->run->request.discard ? 0 : pieces_in(reel->raster.height);
}

// The text of a location that `render` draws the frame from.
static char *describe_frame(const Reel *reel, int frame, Error *error)
{
    Location location;
    location_init(&location);
    location_copy(&location, &reel->run->location);
    zoom_frame_view(reel->zoom, frame, &location.view);
    keyframes_apply(reel->keyframes, frame, &location.colouring);
    char *text = location_to_text(&location, error);
    location_clear(&location);
    return text;
}

static bool write_png(const Reel *reel, int frame, const Piece *pieces, Error *error)
{
    char path[PATH_CAPACITY];
    char *text = describe_frame(reel, frame, error);
    Raster raster = reel->raster;
    raster.location_text = text;
    Writer writer = {0};
    bool ok = text && frame_path(reel->run->request.path, frame, path, error) &&
              writer_open(&writer, path, &raster, error) &&
              writer_append(&writer, pieces, reel_pieces(reel), error) &&
              writer_commit(&writer, false, error);
    writer_discard(&writer);
    free(text);
    return ok;
}

static bool begin_stretch(Reel *reel, int stretch, Error *error)
{
    char path[PATH_CAPACITY];
    Run *run = reel->run;
    return work_folder_make(&run->folder, error) &&
           work_folder_part_path(&run->folder, stretch, path, error) &&
           ffmpeg_begin_stretch(&reel->ffmpeg, &run->request, stretch * reel->stretch_frames, path, error);
}

static bool end_stretch(Ffmpeg *ffmpeg, Error *error)
{
    return ffmpeg_finish(ffmpeg, error) && stretch_file_seal(ffmpeg->output.aside, error) &&
           output_commit(&ffmpeg->output, error);
}

bool reel_add(Reel *reel, int frame, const uint8_t *pixels, const Piece *pieces, Error *error)
{
    WorkFolder *folder = &reel->run->folder;
    if (reel->run->request.discard)
        return true;
    int stretch = SDL_min(frame / reel->stretch_frames, reel_stretch_count(reel) - 1);
    bool ends_stretch = frame + 1 == reel_stretch_end(reel, stretch);
    bool keeps = ends_stretch && work_folder_keeps(folder);
    if (!reel->is_mp4)
        return write_png(reel, frame, pieces, error) &&
               (!keeps || work_folder_store(folder, stretch, NULL, 0, error));
    return (reel->ffmpeg.child || begin_stretch(reel, stretch, error)) &&
           ffmpeg_write(&reel->ffmpeg, pixels, (size_t)reel->raster.height * raster_row_bytes(&reel->raster),
                        error) &&
           (!ends_stretch || end_stretch(&reel->ffmpeg, error));
}

static bool join_stretches(Reel *reel, Error *error)
{
    const Run *run = reel->run;
    Ffmpeg *ffmpeg = &reel->ffmpeg;
    char path[PATH_CAPACITY];
    int count = reel_stretch_count(reel);
    bool ok = ffmpeg_begin_joining(ffmpeg, &run->request, error);
    for (int stretch = 0; ok && stretch < count; stretch++)
        ok = progress_report(run->progress, "joining parts", (double)stretch / count, error) &&
             work_folder_part_path(&run->folder, stretch, path, error) &&
             stretch_file_read(path, ffmpeg, error);
    return ok && ffmpeg_finish(ffmpeg, error) &&
           (run->request.keep_existing ? output_commit_new : output_commit)(&ffmpeg->output, error);
}

bool reel_finish(Reel *reel, Error *error)
{
    ExportReport *report = reel->run->report;
    if (!reel->is_mp4)
        return frame_path(reel->run->request.path, 0, report->path, error);
    if (!join_stretches(reel, error))
        return false;
    SDL_strlcpy(report->path, reel->ffmpeg.output.path, sizeof report->path);
    return true;
}
