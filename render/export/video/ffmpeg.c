#include "render/export/video/ffmpeg.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_ARGUMENTS = 64 };

// Frames are decoded a little before they are shown, and ffmpeg would shift a segment to keep that after 0.
#define LEAD_SECONDS 10.0

bool ffmpeg_find(Ffmpeg *ffmpeg, Error *error)
{
    return platform_find_program("ffmpeg", ffmpeg->program) ||
           error_set(error, ERROR_RUNNING,
                     "an .mp4 needs ffmpeg: install it, or put it beside this program; numbered .png frames "
                     "do not");
}

// Runs ffmpeg with `options`, which are separated by blanks. The file's name is an argument of its own, and
// its prefix stops ffmpeg from reading it as an option or an address.
static bool start(Ffmpeg *ffmpeg, char *options, const char *path, Error *error)
{
    if (!output_open(&ffmpeg->output, path, error))
        return false;
    output_hand_over(&ffmpeg->output);
    char target[PATH_CAPACITY + 8];
    snprintf(target, sizeof target, "file:%s", ffmpeg->output.aside);
    const char *arguments[MAX_ARGUMENTS] = {ffmpeg->program, "-loglevel", "error", "-xerror", "-y"};
    int count = 5;
    char *rest = NULL;
    for (char *word = SDL_strtokr(options, " ", &rest); word; word = SDL_strtokr(NULL, " ", &rest))
        arguments[count++] = word;
    arguments[count] = target;
    ffmpeg->child = child_start(arguments, CHILD_INPUT, error);
    if (ffmpeg->child)
        child_allow_cancel(ffmpeg->child, ffmpeg->cancel);
    return ffmpeg->child != NULL;
}

bool ffmpeg_begin_segment(Ffmpeg *ffmpeg, const ExportRequest *request, int first_frame, const char *path,
                          Error *error)
{
    char options[640];
    int64_t start_us = llround(1e6 * (LEAD_SECONDS + (double)first_frame / request->fps));
    // ffmpeg 7.1 and later take the colour tags from the frames, and earlier ones from the options.
    snprintf(options, sizeof options,
             "-f rawvideo -pixel_format rgb24 -video_size %dx%d -framerate %d -i pipe:0 "
             "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
             "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
             "-c:v libx264 -preset fast -crf %d "
             "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "
             "-output_ts_offset %" PRId64 "us -mpegts_flags initial_discontinuity -f mpegts",
             request->width, request->height, request->fps, request->crf, start_us);
    return start(ffmpeg, options, path, error);
}

bool ffmpeg_begin_joining(Ffmpeg *ffmpeg, const ExportRequest *request, Error *error)
{
    // A clock that ticks once a frame undoes the rounding to the transport stream's.
    char options[128];
    snprintf(options, sizeof options,
             "-f mpegts -i pipe:0 -c copy -video_track_timescale %d -movflags +faststart -f mp4",
             request->fps);
    return start(ffmpeg, options, request->path, error);
}

static bool wait_for_child(Ffmpeg *ffmpeg, Error *error)
{
    Child *child = ffmpeg->child;
    ffmpeg->child = NULL;
    return child_finish(child, error);
}

bool ffmpeg_write(Ffmpeg *ffmpeg, const void *bytes, size_t size, Error *error)
{
    if (child_write(ffmpeg->child, bytes, size))
        return true;
    return wait_for_child(ffmpeg, error) &&
           error_set(error, ERROR_RUNNING, "ffmpeg stopped reading the video");
}

bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error)
{
    if (!wait_for_child(ffmpeg, error))
        return false;
    if (platform_path_facts(ffmpeg->output.aside).size == 0)
        return error_set(error, ERROR_RUNNING, "ffmpeg wrote nothing to %s", ffmpeg->output.path);
    return true;
}

void ffmpeg_abort(Ffmpeg *ffmpeg)
{
    child_kill(ffmpeg->child);
    ffmpeg->child = NULL;
    output_discard(&ffmpeg->output);
}
