// One run of ffmpeg, as a child process that writes one file.
//
//     ffmpeg_prepare(&ffmpeg, path, error);
//     ffmpeg_add(&ffmpeg, "-f rawvideo -i pipe:0 -f %s", muxer);
//     ffmpeg_start(&ffmpeg, error);
//     ffmpeg_write(&ffmpeg, bytes, size, error);
//     ffmpeg_finish(&ffmpeg, error);
#pragma once

#include "render/base/file.h"
#include "render/formats/text.h"

typedef struct Ffmpeg {
    char program[PATH_CAPACITY];
    ChildCancel cancel; // of each run that starts
    Builder arguments;  // each with its terminator
    Child *child;       // NULL between runs
    Output output;
    Output attachment; // a text that the run reads, and that is then deleted
} Ffmpeg;

// Fails, naming the cure, if there is no ffmpeg.
bool ffmpeg_find(Ffmpeg *ffmpeg, Error *error);

bool ffmpeg_prepare(Ffmpeg *ffmpeg, const char *path, Error *error);

// Adds arguments that are separated by blanks, and so must hold nothing that a user wrote.
void ffmpeg_add(Ffmpeg *ffmpeg, const char *format, ...) SDL_PRINTF_VARARG_FUNC(2);
void ffmpeg_add_one(Ffmpeg *ffmpeg, const char *argument);
void ffmpeg_add_input(Ffmpeg *ffmpeg, const char *path);

// Writes the attachment beside the output, and frees the text, which is NULL if making it failed.
bool ffmpeg_attach(Ffmpeg *ffmpeg, char *text, Error *error);

bool ffmpeg_start(Ffmpeg *ffmpeg, Error *error);
bool ffmpeg_write(Ffmpeg *ffmpeg, const void *bytes, size_t size, Error *error);

// Waits for the run, whose file is then ready for the caller to commit.
bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error);

// Ends any run and deletes what it wrote. Harmless on one that is zeroed.
void ffmpeg_abort(Ffmpeg *ffmpeg);
