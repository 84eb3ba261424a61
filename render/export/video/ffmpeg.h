// H.264 through an ffmpeg child process. Segments of a video are encoded apart, as transport streams that
// carry their place in time, so that joining them is copying them in order.
#pragma once

#include "render/base/file.h"
#include "render/export/export.h"

enum { FFMPEG_MAX_SIDE = 16384 }; // x264's limit

typedef struct Ffmpeg {
    char program[PATH_CAPACITY];
    Child *child; // NULL between runs
    Output output;
    ChildCancel cancel; // of each run that begins
} Ffmpeg;

// Fails, naming the cure, if there is no ffmpeg.
bool ffmpeg_find(Ffmpeg *ffmpeg, Error *error);

// Starts a run that takes 8-bit RGB frames and makes the segment at `path`.
bool ffmpeg_begin_segment(Ffmpeg *ffmpeg, const ExportRequest *request, int first_frame, const char *path,
                          Error *error);

// Starts a run that takes the bytes of all the segments and makes the request's .mp4.
bool ffmpeg_begin_joining(Ffmpeg *ffmpeg, const ExportRequest *request, Error *error);

bool ffmpeg_write(Ffmpeg *ffmpeg, const void *bytes, size_t size, Error *error);

// Waits for the run, whose file is then ready for the caller to commit.
bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error);

// Ends any run and deletes what it wrote. Harmless on one that is zeroed.
void ffmpeg_abort(Ffmpeg *ffmpeg);
