// The colour rule, in the common subset of C, CUDA and GLSL 3.30. It uses FP32 and 32-bit integers only.
//
// In a shader, this file's text follows the #version line and SAMPLE_IN_GLSL. Bind a buffer that holds a
// ColourRule to the block ColourBlock, and palette_bake's table, as a GL_RGB32F texture of one dimension with
// GL_NEAREST filters, to colour_table. Pass 0 for `rule` and `table`.
#ifndef MANDELSCOPE_COLOUR_H
#define MANDELSCOPE_COLOUR_H

#define COLOUR_TABLE_SIZE 4096
#define COLOUR_KNOTS 33

// f(n), where s is the count's slope, in counts across a 640th of the picture's width.
#define MAPPING_AUTO 0            // fitted to the picture
#define MAPPING_HISTOGRAM 1       // the share of the picture with a lower count
#define MAPPING_LINEAR 2          // n
#define MAPPING_ROOT 3            // n^(1/2)
#define MAPPING_LOG 4             // ln n
#define MAPPING_CUBE_ROOT 5       // n^(1/3)
#define MAPPING_FOURTH_ROOT 6     // n^(1/4)
#define MAPPING_LOG_LOG 7         // ln(1 + ln(1 + n))
#define MAPPING_ATAN 8            // atan n
#define MAPPING_RANGE 9           // 0 at the picture's least count, and 1 at its greatest
#define MAPPING_SLOPE 10          // s, at most 1024
#define MAPPING_SLOPE_ROOT 11     // s^(1/2), at most 1024
#define MAPPING_SLOPE_LOG 12      // ln(1 + s)
#define MAPPING_SLOPE_OR_COUNT 13 // s^(1/2) while that is within a 1024th of a turn, otherwise n
#define MAPPING_COUNT 14

#if defined(__STDC_VERSION__) || defined(__cplusplus)
#include "kernels/sample.h"

#include <math.h>

typedef struct Rgb Rgb;
typedef struct ColourKnot ColourKnot;
typedef struct ColourRule ColourRule;
typedef const ColourRule *RuleRef;
typedef const Rgb *TableRef;
#define RULE(field) (rule->field)
#define TABLE_ENTRY(index) (table[index])
#define CAST(type, value) ((type)(value))
#define AS_GLSL_MEMBER(member, exr_name, type, feature) #type " " #member ";"
#define SAMPLE_IN_GLSL "#define uint32_t uint\nstruct Sample {" CHANNELS(AS_GLSL_MEMBER) "};\n"
#else
#define KERNEL_INLINE
#define RuleRef int
#define TableRef int
#define RULE(field) (colour_rule.field)
#define TABLE_ENTRY(index) colour_fetch(index)
#define CAST(type, value) type(value)
#define atanf atan
#define expf exp
#define fabsf abs
#define floorf floor
#define logf log
#define powf pow
#define sqrtf sqrt
#endif

// Linear light, unless a function says otherwise.
struct Rgb {
    float r, g, b;
};

// A point of a fitted curve, which gives turns of the palette as a function of colour_spread().
struct ColourKnot {
    float spread, turns, slope, padding;
};

// Made by colouring_rule. Its layout is the same in C and in std140.
struct ColourRule {
    ColourKnot knots[COLOUR_KNOTS];
    uint32_t origin_low, origin_high; // counts are measured from here before they become floats
    uint32_t rate_low, rate_high;     // the linear mapping's turns a count, in units of 2^-64
    int mapping, flat_bands, hard_light, dither;
    float origin;       // n at the origin
    float origin_turns; // its place on the palette
    float density;
    float gain; // scales the mapping's change since the origin to turns
    float power, spread_scale, slope_scale, offset;
    float outline, outline_width, light, light_depth;
    float light_x, light_y, padding_0, padding_1;
    float interior_r, interior_g, interior_b, padding_2;
};

KERNEL_INLINE Rgb rgb_make(float r, float g, float b)
{
    Rgb colour;
    colour.r = r;
    colour.g = g;
    colour.b = b;
    return colour;
}

#if !defined(__STDC_VERSION__) && !defined(__cplusplus)
layout(std140) uniform ColourBlock
{
    ColourRule colour_rule;
};
uniform sampler1D colour_table;

Rgb colour_fetch(int index)
{
    vec4 texel = texelFetch(colour_table, index, 0);
    return rgb_make(texel.r, texel.g, texel.b);
}
#endif

KERNEL_INLINE float colour_clamp(float x, float low, float high) // NaN gives `low`
{
    return x > low ? (x < high ? x : high) : low;
}

KERNEL_INLINE Rgb rgb_mix(Rgb a, Rgb b, float share)
{
    return rgb_make(a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share, a.b + (b.b - a.b) * share);
}

KERNEL_INLINE float srgb_encode(float light)
{
    return light <= 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1.0f / 2.4f) - 0.055f;
}

KERNEL_INLINE float srgb_decode(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

// ln(1 + x) and e^x - 1, exact for small x too. GLSL has neither.
KERNEL_INLINE float colour_log1p(float x)
{
    if (fabsf(x) > 0.25f)
        return logf(x > -1.0f ? 1.0f + x : 1e-8f);
    float t = x / (2.0f + x);
    float t2 = t * t;
    return 2.0f * t * (1.0f + t2 * (1.0f / 3.0f + t2 * (0.2f + t2 / 7.0f)));
}

KERNEL_INLINE float colour_expm1(float x)
{
    if (fabsf(x) > 0.125f)
        return expf(x) - 1.0f;
    return x * (1.0f + x * (0.5f + x * (1.0f / 6.0f + x * (1.0f / 24.0f + x / 120.0f))));
}

// count - origin. The subtraction is exact, so that counts of any size keep their fractions.
KERNEL_INLINE float colour_since_origin(RuleRef rule, uint32_t low, uint32_t high)
{
    uint32_t difference_low = low - RULE(origin_low);
    uint32_t difference_high = high - RULE(origin_high) - (low < RULE(origin_low) ? 1u : 0u);
    if (difference_high < 0x80000000u)
        return CAST(float, difference_high) * 4294967296.0f + CAST(float, difference_low);
    return -(CAST(float, ~difference_high) * 4294967296.0f + CAST(float, ~difference_low) + 1.0f);
}

// count * density modulo 1, in fixed point: bits 32 to 63 of the product, less a carry of at most 2.
KERNEL_INLINE float colour_linear_turns(RuleRef rule, uint32_t low, uint32_t high, float fraction)
{
    uint32_t a = low >> 16;
    uint32_t b = RULE(rate_low) >> 16;
    uint32_t carry = a * b + ((a * (RULE(rate_low) & 0xffffu)) >> 16) + (((low & 0xffffu) * b) >> 16);
    uint32_t turns = carry + low * RULE(rate_high) + high * RULE(rate_low);
    return CAST(float, turns) / 4294967296.0f + fraction * RULE(density) + RULE(origin_turns);
}

// Linear near the origin, and logarithmic far from it on either side.
KERNEL_INLINE float colour_spread(float since_origin, float scale)
{
    float spread = colour_log1p(fabsf(since_origin) * scale);
    return since_origin < 0.0f ? -spread : spread;
}

// The cubic with these values and slopes at t = 0 and t = 1.
KERNEL_INLINE float colour_cubic(float from, float from_slope, float to, float to_slope, float t)
{
    float bend = t * (1.0f - t) * (from_slope * (1.0f - t) - to_slope * t);
    return from + (to - from) * t * t * (3.0f - 2.0f * t) + bend;
}

// A spline through the knots, continued by straight lines.
KERNEL_INLINE float colour_curve(RuleRef rule, float spread)
{
    int first = 0;
    for (int stride = (COLOUR_KNOTS - 1) / 2; stride > 0; stride /= 2)
        first += spread >= RULE(knots)[first + stride].spread ? stride : 0;
    ColourKnot a = RULE(knots)[first];
    ColourKnot b = RULE(knots)[first + 1];
    if (spread <= a.spread)
        return a.turns + (spread - a.spread) * a.slope;
    if (spread >= b.spread)
        return b.turns + (spread - b.spread) * b.slope;
    float width = b.spread - a.spread;
    return colour_cubic(a.turns, a.slope * width, b.turns, b.slope * width, (spread - a.spread) / width);
}

// f(n) - f(origin), up to the rule's gain, in forms that do not cancel.
KERNEL_INLINE float colour_change(RuleRef rule, float since_origin, float count)
{
    int mapping = RULE(mapping);
    float origin = RULE(origin);
    if (mapping == MAPPING_AUTO || mapping == MAPPING_HISTOGRAM) {
        float turns = colour_curve(rule, colour_spread(since_origin, RULE(spread_scale)));
        return mapping == MAPPING_AUTO ? turns : colour_clamp(turns, 0.0f, 1.0f);
    }
    if (mapping == MAPPING_RANGE)
        return since_origin;
    if (mapping == MAPPING_ATAN)
        return atanf(since_origin / (1.0f + count * origin));
    if (mapping == MAPPING_LOG_LOG)
        return colour_log1p(colour_log1p(since_origin / (1.0f + origin)) / (1.0f + logf(1.0f + origin)));
    float log_ratio = count < 0.5f * origin ? logf(colour_clamp(count, 1e-30f, origin) / origin)
                                            : colour_log1p(since_origin / origin);
    return mapping == MAPPING_LOG ? log_ratio : colour_expm1(RULE(power) * log_ratio);
}

// An escaped sample's place on the palette. `slope` is as the mappings define it.
KERNEL_INLINE float colour_turns(RuleRef rule, uint32_t low, uint32_t high, float fraction, float slope)
{
    int mapping = RULE(mapping);
    if (mapping >= MAPPING_SLOPE) {
        float value = mapping == MAPPING_SLOPE       ? slope
                      : mapping == MAPPING_SLOPE_LOG ? colour_log1p(slope)
                                                     : sqrtf(slope);
        float turns = colour_clamp(value, 0.0f, 1024.0f) * RULE(density);
        if (mapping != MAPPING_SLOPE_OR_COUNT || turns * 1024.0f <= 1.0f)
            return turns + RULE(offset);
    }
    if (mapping == MAPPING_LINEAR || mapping == MAPPING_SLOPE_OR_COUNT)
        return colour_linear_turns(rule, low, high, fraction);
    float since_origin = colour_since_origin(rule, low, high) + fraction;
    float change = colour_change(rule, since_origin, RULE(origin) + since_origin);
    return RULE(origin_turns) + RULE(gain) * change;
}

KERNEL_INLINE Rgb colour_look_up(TableRef table, float turns)
{
    float place = colour_clamp(turns - floorf(turns), 0.0f, 1.0f) * CAST(float, COLOUR_TABLE_SIZE);
    int index = CAST(int, place);
    return rgb_mix(TABLE_ENTRY(index & (COLOUR_TABLE_SIZE - 1)),
                   TABLE_ENTRY((index + 1) & (COLOUR_TABLE_SIZE - 1)), place - CAST(float, index));
}

KERNEL_INLINE float colour_hard_shade(float light, float target, float share)
{
    float value = srgb_encode(light);
    return srgb_decode(value + (target - value) * share);
}

// Scales dark values and eases toward 1, so that a lit colour keeps its hue.
KERNEL_INLINE float colour_brighten(float light, float tilt)
{
    return light * (1.0f + 3.0f * tilt) / (1.0f + 3.0f * tilt * light);
}

// Lights the counts as a landscape. `facing` is the cosine between downhill and the way to the light.
KERNEL_INLINE Rgb colour_light(RuleRef rule, Rgb colour, float slope, float facing)
{
    float steepness = slope * RULE(light_depth);
    if (RULE(hard_light) != 0) {
        float share = RULE(light) * atanf(fabsf(steepness * facing)) * 0.63661977f;
        float target = facing > 0.0f ? 1.0f : 0.0f;
        return rgb_make(colour_hard_shade(colour.r, target, share),
                        colour_hard_shade(colour.g, target, share),
                        colour_hard_shade(colour.b, target, share));
    }
    float tilt = RULE(light) * facing * steepness / (1.0f + steepness);
    if (tilt < 0.0f)
        return rgb_mix(colour, rgb_make(0.0f, 0.0f, 0.0f), -tilt);
    return rgb_make(colour_brighten(colour.r, tilt), colour_brighten(colour.g, tilt),
                    colour_brighten(colour.b, tilt));
}

// The linear light of a sample; the interior colour unless it escaped. The distance is in pixels of the
// picture that the rule was made for, x to the right and y down, and zero where there is none.
KERNEL_INLINE Rgb colour_of_sample(RuleRef rule, TableRef table, Sample channels)
{
    Rgb interior = rgb_make(RULE(interior_r), RULE(interior_g), RULE(interior_b));
    if ((channels.count_low | channels.count_high) == 0u || !(channels.fraction > 0.0f))
        return interior;
    float pixels = colour_clamp(
        sqrtf(channels.distance_x * channels.distance_x + channels.distance_y * channels.distance_y), 1e-12f,
        1e12f);
    float slope = RULE(slope_scale) / pixels;
    float turns = colour_turns(rule, channels.count_low, channels.count_high,
                               RULE(flat_bands) != 0 ? 0.0f : channels.fraction, slope);
    Rgb colour = colour_look_up(table, turns);
    if (channels.distance_x == 0.0f && channels.distance_y == 0.0f)
        return colour;
    if (RULE(light) > 0.0f) {
        float facing = (channels.distance_x * RULE(light_x) + channels.distance_y * RULE(light_y)) / pixels;
        colour = colour_light(rule, colour, slope, colour_clamp(facing, -1.0f, 1.0f));
    }
    float nearness = RULE(outline_width) / (RULE(outline_width) + pixels);
    return rgb_mix(colour, interior, RULE(outline) * nearness);
}

// sRGB values from 0 to 1 for the pixel in column x and row y from the top, to be rounded to the nearest
// of 256 levels. Dither never moves a colour that is exactly on a level.
KERNEL_INLINE Rgb colour_encode(RuleRef rule, Rgb light, int x, int y)
{
    // The R2 sequence spreads its values evenly over any few neighbouring pixels.
    uint32_t bits = CAST(uint32_t, x) * 0xc13fa9a9u + CAST(uint32_t, y) * 0x91e10da5u;
    float noise = RULE(dither) != 0 ? (CAST(float, bits >> 16) / 65536.0f - 0.5f) * (0.98f / 255.0f) : 0.0f;
    return rgb_make(colour_clamp(srgb_encode(light.r) + noise, 0.0f, 1.0f),
                    colour_clamp(srgb_encode(light.g) + noise, 0.0f, 1.0f),
                    colour_clamp(srgb_encode(light.b) + noise, 0.0f, 1.0f));
}

#endif
