// The containers and codecs that a video is written in, and the encoders of ffmpeg's that make them.
#pragma once

#include "render/base/error.h"

typedef enum Codec { CODEC_H264, CODEC_HEVC, CODEC_AV1, CODEC_PRORES, CODEC_FFV1, CODEC_COUNT } Codec;

typedef enum EncoderChoice {
    ENCODER_AUTO, // NVENC where it works
    ENCODER_NVENC,
    ENCODER_SOFTWARE,
    ENCODER_CHOICES,
} EncoderChoice;

// The names that options hold.
extern const char *const codec_names[CODEC_COUNT];
extern const char *const encoder_choice_names[ENCODER_CHOICES];

typedef struct Container {
    const char *extension, *muxer;
    unsigned codecs; // a bit for each that it can hold
    const char *audio_options;
} Container;

typedef struct VideoEncoder {
    const char *name;
    Codec codec;
    bool is_nvenc;
    const char *options;        // separated by blanks
    const char *quality_option; // NULL if it has none
    int worst_quality;          // on its scale, which a constant rate factor of 51 stands for
} VideoEncoder;

typedef struct VideoFormat {
    const Container *container; // NULL for numbered PNG frames
    Codec codec;
    int bits;
    const VideoEncoder *encoder; // NULL until it is chosen
} VideoFormat;

enum { VIDEO_MAX_CRF = 51 };

// `codec` is a name, or NULL for the container's usual one. `bits` may be 0 too.
bool video_format_choose(VideoFormat *format, const char *path, const char *codec, int bits, int width,
                         int height, Error *error);

// The codec's encoders, the most preferred first: the one after `last`, which starts as NULL.
const VideoEncoder *video_format_next_encoder(const VideoFormat *format, const VideoEncoder *last);

const char *video_format_pixels(const VideoFormat *format); // ffmpeg's name for their layout
const Container *video_format_segments(const VideoFormat *format);
