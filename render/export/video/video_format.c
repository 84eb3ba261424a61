#include "render/export/video/video_format.h"

#include "render/base/file.h"
#include "render/formats/field.h"

enum { MAX_SIDE = 16384 }; // x264's limit

#define BIT(codec) (1u << CODEC_##codec)
#define AAC "-c:a aac -b:a 256k"
#define NVENC "-preset p5 -rc vbr -b:v 0"

const char *const codec_names[CODEC_COUNT] = {[CODEC_H264] = "h264",
                                              [CODEC_HEVC] = "hevc",
                                              [CODEC_AV1] = "av1",
                                              [CODEC_PRORES] = "prores",
                                              [CODEC_FFV1] = "ffv1"};
const char *const encoder_choice_names[ENCODER_CHOICES] = {
    [ENCODER_AUTO] = "auto", [ENCODER_NVENC] = "nvenc", [ENCODER_SOFTWARE] = "software"};

// A container's usual codec is the first that it can hold, and a codec's segments are in the first container.
static const Container containers[] = {
    {".mp4", "mp4", BIT(H264) | BIT(HEVC) | BIT(AV1), AAC},
    {".mov", "mov", BIT(H264) | BIT(HEVC) | BIT(PRORES), AAC},
    {".mkv", "matroska", (1u << CODEC_COUNT) - 1, "-c:a flac"},
    {".webm", "webm", BIT(AV1), "-c:a libopus -b:a 192k -ac 2"},
};

static const VideoEncoder encoders[] = {
    {"h264_nvenc", CODEC_H264, true, NVENC, "-cq", 51},
    {"libx264", CODEC_H264, false, "-preset fast", "-crf", 51},
    {"hevc_nvenc", CODEC_HEVC, true, NVENC, "-cq", 51},
    {"libx265", CODEC_HEVC, false, "-preset fast -x265-params log-level=error", "-crf", 51},
    {"av1_nvenc", CODEC_AV1, true, NVENC, "-cq", 63},
    {"libsvtav1", CODEC_AV1, false, "-preset 8", "-crf", 63},
    {"libaom-av1", CODEC_AV1, false, "-cpu-used 6 -row-mt 1 -b:v 0", "-crf", 63},
    {"prores_ks", CODEC_PRORES, false, "-profile:v hq", NULL, 0},
    {"ffv1", CODEC_FFV1, false, "-level 3 -g 1", NULL, 0},
};

static bool holds(const Container *container, Codec codec)
{
    return container->codecs >> codec & 1;
}

const Container *video_format_segments(const VideoFormat *format)
{
    const Container *container = containers;
    while (!holds(container, format->codec))
        container++;
    return container;
}

static bool choose_codec(VideoFormat *format, const char *name, Error *error)
{
    int codec = 0;
    while (!holds(format->container, (Codec)codec))
        codec++;
    if (name && !field_choice((Field){"--codec", span_of(name), 0}, codec_names, CODEC_COUNT, &codec, error))
        return false;
    format->codec = (Codec)codec;
    return holds(format->container, format->codec) ||
           error_set(error, ERROR_BAD_INPUT, "a %s cannot hold %s: use %s", format->container->extension,
                     codec_names[codec], video_format_segments(format)->extension);
}

static bool check_frames(const VideoFormat *format, int width, int height, Error *error)
{
    const char *codec = codec_names[format->codec];
    bool is_lossless = format->codec == CODEC_FFV1;
    bool has_bits = format->bits == 10 || (format->bits == 8 && format->codec != CODEC_PRORES) ||
                    (format->bits == 16 && is_lossless);
    if (!has_bits)
        return error_set(error, ERROR_BAD_INPUT, "%s has %s bits, not %d", codec,
                         is_lossless                     ? "8, 10 or 16"
                         : format->codec == CODEC_PRORES ? "10"
                                                         : "8 or 10",
                         format->bits);
    if (!is_lossless && (width % 2 || height % 2))
        return error_set(error, ERROR_BAD_INPUT, "%s needs an even width and height, not %dx%d", codec, width,
                         height);
    return SDL_max(width, height) <= MAX_SIDE ||
           error_set(error, ERROR_BAD_INPUT,
                     "a %s may have at most %d pixels a side, not %dx%d; numbered .png frames may have more",
                     format->container->extension, MAX_SIDE, width, height);
}

bool video_format_choose(VideoFormat *format, const char *path, const char *codec, int bits, int width,
                         int height, Error *error)
{
    *format = (VideoFormat){.bits = bits ? bits : 8};
    if (path_has_extension(path, ".png"))
        return (!codec || error_set(error, ERROR_BAD_INPUT, "numbered .png frames have no codec")) &&
               (format->bits == 8 || format->bits == 16 ||
                error_set(error, ERROR_BAD_INPUT, "a PNG has 8 or 16 bits, not %d", bits));
    for (size_t i = 0; i < SDL_arraysize(containers); i++)
        if (path_has_extension(path, containers[i].extension))
            format->container = &containers[i];
    if (!format->container)
        return error_set(
            error, ERROR_BAD_INPUT,
            "cannot tell the format of %s: use .mp4, .mkv, .mov or .webm, or .png for numbered frames", path);
    if (!choose_codec(format, codec, error))
        return false;
    if (!bits && format->codec == CODEC_PRORES)
        format->bits = 10;
    return check_frames(format, width, height, error);
}

const VideoEncoder *video_format_next_encoder(const VideoFormat *format, const VideoEncoder *last)
{
    for (const VideoEncoder *next = last ? last + 1 : encoders; next < encoders + SDL_arraysize(encoders);
         next++)
        if (next->codec == format->codec)
            return next;
    return NULL;
}

const char *video_format_pixels(const VideoFormat *format)
{
    if (format->codec == CODEC_FFV1)
        return format->bits == 8 ? "bgr0" : format->bits == 10 ? "gbrp10le" : "gbrp16le";
    if (format->codec == CODEC_PRORES)
        return "yuv422p10le";
    return format->bits == 8 ? "yuv420p" : format->encoder->is_nvenc ? "p010le" : "yuv420p10le";
}
