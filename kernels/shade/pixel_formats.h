// The layouts in which exported pixels leave a device. Numbers are little-endian unless noted.
#pragma once

#include "kernels/shade/colour.h"
#include "kernels/sample.h"

#include <stddef.h>

#define EXR_COUNT_BIAS 1024 // as Kalles Fraktaler and Fraktaler 3 write it

typedef enum PixelKind {
    PIXELS_RGB8,
    PIXELS_RGB16,   // big-endian, as in a PNG
    PIXELS_COUNTS,  // 32 or 64 bits
    PIXELS_EXR,     // each row holds whole channels, one after another, at their ExrPlace
    PIXELS_SAMPLES, // 32-bit words: count, fraction, then the distance and the high count if there are any
} PixelKind;

// Where a channel starts in a row, in 16-bit units for each pixel. OpenEXR sorts them by name. The colours
// are halves. A wide count is N0 and N1, which moves the last two along.
typedef enum ExrPlace {
    EXR_B = 0,
    EXR_DEX = 1,
    EXR_DEY = 3,
    EXR_G = 5,
    EXR_N = 6,
    EXR_NF = 8,
    EXR_R = 10
} ExrPlace;

typedef struct PixelFormat {
    PixelKind kind;
    bool wide;     // counts take two words
    bool distance; // the samples have distances
} PixelFormat;

typedef union Word {
    uint32_t bits;
    float real;
} Word;

KERNEL_INLINE size_t pixel_bytes(PixelFormat format)
{
    size_t count_bytes = format.wide ? 8 : 4;
    switch (format.kind) {
    case PIXELS_RGB8:
        return 3;
    case PIXELS_RGB16:
        return 6;
    case PIXELS_COUNTS:
        return count_bytes;
    case PIXELS_EXR:
        return 6 + 8 + count_bytes + 4;
    default:
        return count_bytes + 4 + (format.distance ? 8 : 0);
    }
}

KERNEL_INLINE bool pixels_have_colour(PixelFormat format)
{
    return format.kind != PIXELS_COUNTS && format.kind != PIXELS_SAMPLES;
}

KERNEL_INLINE uint32_t float_bits(float real)
{
    Word word;
    word.real = real;
    return word.bits;
}

// The nearest IEEE half to a value from 0 to 1.
KERNEL_INLINE uint16_t half_from_share(float share)
{
    if (share < 1.0f / 16384) // subnormal
        return (uint16_t)(colour_clamp(share, 0, 1) * 16777216.0f + 0.5f);
    return (uint16_t)((float_bits(share) - ((127u - 15u) << 23) + 0x1000u) >> 13);
}

KERNEL_INLINE uint16_t *exr_channel(PixelFormat format, uint8_t *row, int width, ExrPlace place)
{
    return (uint16_t *)row + (size_t)width * (size_t)(place + (format.wide && place > EXR_N ? 2 : 0));
}

// In two stores, as a row of odd width leaves its channels aligned to two bytes only.
KERNEL_INLINE void put_exr_word(uint16_t *channel, int index, uint32_t word)
{
    channel[2 * index] = (uint16_t)word;
    channel[2 * index + 1] = (uint16_t)(word >> 16);
}

KERNEL_INLINE void put_exr_sample(PixelFormat format, uint8_t *row, int width, int x, Sample sample)
{
    bool escaped = sample_escaped(sample);
    uint64_t count = escaped ? sample.count + EXR_COUNT_BIAS : UINT64_MAX;
    put_exr_word(exr_channel(format, row, width, EXR_DEX), x, float_bits(sample.distance_x));
    put_exr_word(exr_channel(format, row, width, EXR_DEY), x, float_bits(sample.distance_y));
    put_exr_word(exr_channel(format, row, width, EXR_N), x, (uint32_t)count);
    if (format.wide)
        put_exr_word(exr_channel(format, row, width, EXR_N), width + x, (uint32_t)(count >> 32));
    put_exr_word(exr_channel(format, row, width, EXR_NF), x, float_bits(escaped ? sample.fraction : 0));
}

// Writes what the format keeps of the sample at a pixel's centre.
KERNEL_INLINE void put_sample(PixelFormat format, uint8_t *row, int width, int x, Sample sample)
{
    if (format.kind == PIXELS_EXR)
        put_exr_sample(format, row, width, x, sample);
    if (pixels_have_colour(format))
        return;
    Word *word = (Word *)(row + (size_t)x * pixel_bytes(format));
    (word++)->bits = (uint32_t)sample.count;
    if (format.kind == PIXELS_SAMPLES) {
        (word++)->real = sample.fraction;
        if (format.distance) {
            (word++)->real = sample.distance_x;
            (word++)->real = sample.distance_y;
        }
    }
    if (format.wide)
        word->bits = (uint32_t)(sample.count >> 32);
}

// Reads PIXELS_SAMPLES.
KERNEL_INLINE Sample get_sample(PixelFormat format, const uint8_t *row, int x)
{
    const Word *words = (const Word *)(row + (size_t)x * pixel_bytes(format));
    Sample sample = {words[0].bits, words[1].real, 0, 0};
    if (format.distance) {
        sample.distance_x = words[2].real;
        sample.distance_y = words[3].real;
    }
    if (format.wide)
        sample.count |= (uint64_t)words[format.distance ? 4 : 2].bits << 32;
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
        exr_channel(format, row, width, EXR_B)[x] = half_from_share(light.b);
        exr_channel(format, row, width, EXR_G)[x] = half_from_share(light.g);
        exr_channel(format, row, width, EXR_R)[x] = half_from_share(light.r);
        return;
    }
    uint8_t *pixel = row + (size_t)x * pixel_bytes(format);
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
    return colour_of_sample(rule, table, (uint32_t)sample.count, (uint32_t)(sample.count >> 32),
                            sample.fraction, sample.distance_x * step, sample.distance_y * step);
}

KERNEL_INLINE Rgb rgb_scale(Rgb a, float factor)
{
    return rgb_make(a.r * factor, a.g * factor, a.b * factor);
}

KERNEL_INLINE Rgb rgb_add(Rgb a, Rgb b)
{
    return rgb_make(a.r + b.r, a.g + b.g, a.b + b.b);
}
