// What ffmpeg is asked to do for a film. Its segments are encoded apart, each with its text drawn in, and
// are then copied into one file with the sound and the metadata.
#pragma once

#include "render/export/video/ffmpeg.h"
#include "render/export/video/film.h"
#include "render/export/video/video_format.h"

typedef struct Encoding {
    Ffmpeg ffmpeg;
    const Film *film;
    VideoFormat format;
    int crf;
} Encoding;

// Decodes all of a sound file, to find its length. `scratch` is a path beside which a file can be written.
bool encoding_measure_sound(Ffmpeg *ffmpeg, const char *sound, const char *scratch, double *seconds,
                            Error *error);

// Tries the encoders on one frame beside `path`, with the film's text and sound, and takes the first that
// works. If the format has an encoder already, it tries that one alone.
bool encoding_choose_encoder(Encoding *self, EncoderChoice choice, bool has_card, const char *path,
                             Error *error);

// Starts a run that takes the frames from `first` to before `end`, as RGB of 8 bits or else 16.
bool encoding_begin_segment(Encoding *self, int first, int end, const char *path, Error *error);

// Starts a run that makes the file of those frames, and takes encoding_join_segment for each segment in turn.
bool encoding_begin_joining(Encoding *self, int first, int end, const char *comment, const char *path,
                            Error *error);
bool encoding_join_segment(Encoding *self, const char *path, int frames, Error *error);
