// The layouts in which exported pixels leave a device. Numbers are little-endian unless noted.
#pragma once

#include "kernels/sample.h"
#include "kernels/shade/colour.h"

#include <stddef.h>

#define EXR_COUNT_BIAS 1024 // as Kalles Fraktaler and Fraktaler 3 write it

typedef enum PixelKind {
    PIXELS_RGB8,
    PIXELS_RGB16,  // big-endian, as in a PNG
    PIXELS_COUNTS, // 32 or 64 bits
    PIXELS_EXR,    // each row holds whole channels, one after another, sorted by name; the colours are halves
    PIXELS_SAMPLES, // every channel of the features, side by side
} PixelKind;

// Made by pixel_format_make.
typedef struct PixelFormat {
    PixelKind kind;
    Features features; // of the samples that the pixels are made from
    uint32_t bytes;    // for a pixel
    // The bytes for a pixel that come before each channel, and in an EXR before red, green and blue.
    uint32_t channel_starts[CHANNEL_COUNT], colour_starts[3];
} PixelFormat;

typedef union Word {
    uint32_t as_uint32_t;
    float as_float;
} Word;

KERNEL_INLINE bool pixels_have_colour(PixelFormat format)
{
    return format.kind != PIXELS_COUNTS && format.kind != PIXELS_SAMPLES;
}

KERNEL_INLINE uint32_t float_bits(float real)
{
    Word word;
    word.as_float = real;
    return word.as_uint32_t;
}

// The nearest IEEE half to a value from 0 to 1.
KERNEL_INLINE uint16_t half_from_share(float share)
{
    if (share < 1.0f / 16384) // subnormal
        return (uint16_t)(colour_clamp(share, 0, 1) * 16777216.0f + 0.5f);
    return (uint16_t)((float_bits(share) - ((127u - 15u) << 23) + 0x1000u) >> 13);
}

KERNEL_INLINE uint16_t *exr_channel(uint8_t *row, int width, uint32_t start)
{
    return (uint16_t *)(row + (size_t)width * start);
}

KERNEL_INLINE void put_channel(PixelFormat format, uint8_t *row, int width, int x, int channel, uint32_t word)
{
    uint32_t start = format.channel_starts[channel];
    if (format.kind != PIXELS_EXR) {
        ((Word *)(row + (size_t)x * format.bytes + start))->as_uint32_t = word;
        return;
    }
    // In two stores, as a row of odd width leaves its channels aligned to two bytes only.
    exr_channel(row, width, start)[2 * x] = (uint16_t)word;
    exr_channel(row, width, start)[2 * x + 1] = (uint16_t)(word >> 16);
}

// Writes what the format keeps of the sample at a pixel's centre.
KERNEL_INLINE void put_sample(PixelFormat format, uint8_t *row, int width, int x, Sample sample)
{
    if (format.kind == PIXELS_RGB8 || format.kind == PIXELS_RGB16)
        return;
    if (format.kind == PIXELS_EXR) {
        bool escaped = sample_escaped(sample);
        sample.count = escaped ? sample.count + EXR_COUNT_BIAS : UINT64_MAX;
        sample.fraction = escaped ? sample.fraction : 0;
    }
#define AS_PUT(member, exr_name, type, feature)     \
    word.as_##type = sample.member;                 \
    if (features_include(format.features, feature)) \
        put_channel(format, row, width, x, CHANNEL_##member, word.as_uint32_t);
    Word word;
    COUNT_CHANNELS(AS_PUT)
    if (format.kind != PIXELS_COUNTS) {
        VALUE_CHANNELS(AS_PUT)
    }
}

// Reads PIXELS_SAMPLES.
KERNEL_INLINE Sample get_sample(PixelFormat format, const uint8_t *row, int x)
{
#define AS_GET(member, exr_name, type, feature)     \
    if (features_include(format.features, feature)) \
        sample.member = ((const Word *)(pixel + format.channel_starts[CHANNEL_##member]))->as_##type;
    const uint8_t *pixel = row + (size_t)x * format.bytes;
    Sample sample = {0};
    CHANNELS(AS_GET)
    return sample;
}

KERNEL_INLINE void put_16_bits(uint8_t *bytes, float light)
{
    uint32_t level = (uint32_t)(colour_clamp(srgb_encode(light), 0, 1) * 65535 + 0.5f);
    bytes[0] = (uint8_t)(level >> 8);
    bytes[1] = (uint8_t)level;
}

// Writes the colour of the pixel in column x and row y of the whole picture.
KERNEL_INLINE void put_colour(PixelFormat format, const ColourRule *rule, uint8_t *row, int width, int x,
                              int y, Rgb light)
{
    if (format.kind == PIXELS_EXR) {
        exr_channel(row, width, format.colour_starts[2])[x] = half_from_share(light.b);
        exr_channel(row, width, format.colour_starts[1])[x] = half_from_share(light.g);
        exr_channel(row, width, format.colour_starts[0])[x] = half_from_share(light.r);
        return;
    }
    uint8_t *pixel = row + (size_t)x * format.bytes;
    if (format.kind == PIXELS_RGB16) {
        put_16_bits(pixel, light.r);
        put_16_bits(pixel + 2, light.g);
        put_16_bits(pixel + 4, light.b);
        return;
    }
    Rgb value = colour_encode(rule, light, x, y);
    pixel[0] = (uint8_t)(value.r * 255 + 0.5f);
    pixel[1] = (uint8_t)(value.g * 255 + 0.5f);
    pixel[2] = (uint8_t)(value.b * 255 + 0.5f);
}

// The linear light of a sample whose lattice step is `step` pixels.
KERNEL_INLINE Rgb light_of_sample(const ColourRule *rule, const Rgb *table, Sample sample, float step)
{
    sample.distance_x *= step;
    sample.distance_y *= step;
    sample.inside_distance *= step;
    return colour_of_sample(rule, table, sample);
}

KERNEL_INLINE Rgb rgb_scale(Rgb a, float factor)
{
    return rgb_make(a.r * factor, a.g * factor, a.b * factor);
}

KERNEL_INLINE Rgb rgb_add(Rgb a, Rgb b)
{
    return rgb_make(a.r + b.r, a.g + b.g, a.b + b.b);
}
