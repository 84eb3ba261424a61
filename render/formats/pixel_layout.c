#include "render/formats/pixel_layout.h"

#include <string.h>

enum { WORD_BYTES = 4, HALF_BYTES = 2 };

const char *const exr_colour_names[3] = {"R", "G", "B"};

const char *exr_channel_name(int channel, Features features)
{
#define AS_EXR_NAME(member, exr_name, type, feature) exr_name,
    static const char *const names[] = {CHANNELS(AS_EXR_NAME)};
    return channel == CHANNEL_count_low && !(features & FEATURE_WIDE_COUNT) ? "N" : names[channel];
}

// OpenEXR sorts a row's channels by name.
static uint32_t exr_bytes_before(const char *name, Features features)
{
    uint32_t bytes = 0;
    for (int i = 0; i < 3; i++)
        bytes += strcmp(exr_colour_names[i], name) < 0 ? HALF_BYTES : 0;
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (features_have_channel(features, i) && strcmp(exr_channel_name(i, features), name) < 0)
            bytes += WORD_BYTES;
    return bytes;
}

PixelFormat pixel_format_make(PixelKind kind, Features features)
{
    PixelFormat format = {.kind = kind, .features = features};
    if (kind == PIXELS_RGB8 || kind == PIXELS_RGB16) {
        format.bytes = kind == PIXELS_RGB8 ? 3 : 6;
        return format;
    }
    for (int i = 0; i < (kind == PIXELS_COUNTS ? CHANNEL_fraction : CHANNEL_COUNT); i++) {
        format.channel_starts[i] =
            kind == PIXELS_EXR ? exr_bytes_before(exr_channel_name(i, features), features) : format.bytes;
        format.bytes += features_have_channel(features, i) ? WORD_BYTES : 0;
    }
    for (int i = 0; kind == PIXELS_EXR && i < 3; i++) {
        format.colour_starts[i] = exr_bytes_before(exr_colour_names[i], features);
        format.bytes += HALF_BYTES;
    }
    return format;
}
