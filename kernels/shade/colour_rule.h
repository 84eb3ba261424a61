// What the colour rule is given. The rule is this file, colour_mapping.h, colour_layers.h and colour.h, in
// the common subset of C, CUDA and GLSL 3.30. It uses FP32 and 32-bit integers only.
//
// In a shader, their texts follow the #version line and SAMPLE_IN_GLSL, in that order. Bind a buffer that
// holds a ColourRule to the block ColourBlock, and colouring_bake's table, as a texture
// COLOUR_TABLE_SIZE wide with GL_NEAREST filters, to colour_table. Pass 0 for `rule` and `table`.
#ifndef MANDELSCOPE_COLOUR_RULE_H
#define MANDELSCOPE_COLOUR_RULE_H

#define COLOUR_TABLE_SIZE 4096
#define COLOUR_KNOTS 33
#define COLOUR_MAX_LAYERS 4
#define COLOUR_MAX_WAVES 16 // in a layer
#define COLOUR_TEXTURE_SIDE 512

// What a layer reads.
#define SOURCE_ITERATIONS 0
#define SOURCE_STRIPES 1 // these seven have a range that is fitted to the picture
#define SOURCE_TRIANGLE 2
#define SOURCE_CURVATURE 3
#define SOURCE_TRAP_POINT 4
#define SOURCE_TRAP_CROSS 5
#define SOURCE_TRAP_CIRCLE 6
#define SOURCE_DISTANCE 7
#define SOURCE_PHASE 8 // these four read the final angle
#define SOURCE_BINARY 9
#define SOURCE_FIELD_LINES 10
#define SOURCE_TEXTURE 11
#define SOURCE_PERIOD 12 // these three colour the inside
#define SOURCE_MULTIPLIER 13
#define SOURCE_INSIDE_DISTANCE 14
#define COLOUR_SOURCES 15
#define COLOUR_RANGES 7

// How a layer is blended with those under it, in sRGB values.
#define BLEND_MODE_NORMAL 0
#define BLEND_MODE_MULTIPLY 1
#define BLEND_MODE_SCREEN 2
#define BLEND_MODE_OVERLAY 3
#define BLEND_MODE_SOFT_LIGHT 4
#define BLEND_MODE_ADD 5
#define BLEND_MODE_DARKEN 6
#define BLEND_MODE_LIGHTEN 7
#define BLEND_MODE_DIFFERENCE 8
#define BLEND_MODE_COLOUR 9 // the layer's hue and saturation, at the brightness of what is under it
#define BLEND_MODE_COUNT 10

// f(n), where s is the count's slope, in counts across a 640th of the picture's width. The other
// sources have the automatic, linear, root and log mappings alone.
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
typedef struct WaveRule WaveRule;
typedef struct LayerRule LayerRule;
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

#if defined(__CUDA_ARCH__) // where sinf holds FP64 instructions
#define TURN_SINE(turns) sinpif(2.0f * (turns))
#elif defined(__STDC_VERSION__) || defined(__cplusplus)
#define TURN_SINE(turns) sinf(6.2831853f * (turns))
#else
#define TURN_SINE(turns) sin(6.2831853f * (turns))
#endif

#define LAYER(field) (RULE(layers)[layer].field)

// A shader for one arrangement of layers defines these with constants. A layer's kind is its source, mapping,
// blend_mode and wave_count.
#if !defined(LAYER_KIND)
#define LAYER_KIND(field) LAYER(field)
// GLSL 3.30 has no continued lines.
// clang-format off
#define EACH_LAYER(statement) for (int layer = 0; layer < RULE(layer_count); layer++) statement
// clang-format on
#endif

// A shader for plain colourings defines this as false, and so holds nothing of the layers.
#if !defined(COLOUR_IS_LAYERED)
#define COLOUR_IS_LAYERED (RULE(is_layered) != 0)
#endif

// Linear light, unless a function says otherwise.
struct Rgb {
    float r, g, b;
};

// A point of a fitted curve, which gives turns of the palette as a function of colour_spread().
struct ColourKnot {
    float spread, turns, slope, padding;
};

// Adds `height` * sin(2 pi (phase + rate * turns)) to hue, saturation or value, where `turns` counts from the
// layer's origin.
struct WaveRule {
    float rate, phase, height;
    int part;
};

struct LayerRule {
    uint32_t origin_low, origin_high; // counts are measured from here before they become floats
    uint32_t rate_low, rate_high;     // the linear mapping's turns a count, in units of 2^-64
    int source, mapping, flat_bands, blend_mode;
    float origin;       // n at the origin
    float origin_turns; // its place on the palette
    float density;
    float gain; // scales the mapping's change since the origin to turns
    float power, offset, phase, opacity;
    float centre, centre_rest, inverse_spread; // of the source's range
    int wave_count;                            // -1 for a palette
    float hue, saturation, value;              // that the waves swing about
    float least_since_origin;                  // a lower count is raised to this
    float final_re, final_im;
    float padding_0, padding_1;
};

// Made by colouring_rule. Its layout is the same in C and in std140.
struct ColourRule {
    int words;      // nothing past this many is read
    int is_layered; // otherwise the count goes through one palette, with no highlights and no adjustments
    int layer_count, dither;
    float spread_scale, slope_scale, distance_scale;
    int hard_light;
    float outline, outline_width, light, light_depth;
    float light_x, light_y, shine, gloss;
    float interior_r, interior_g, interior_b;
    int is_adjusted;
    float outline_r, outline_g, outline_b, contrast;
    float ground_r, ground_g, ground_b; // under the first layer, in sRGB values
    float inverse_gamma;
    float hue_cosine, hue_sine; // times the saturation
    float padding_0, padding_1;
    LayerRule layers[COLOUR_MAX_LAYERS];
    ColourKnot knots[2 * COLOUR_KNOTS]; // of the automatic mapping, then of the histogram
    WaveRule waves[COLOUR_MAX_LAYERS * COLOUR_MAX_WAVES];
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
uniform sampler2D colour_table;

Rgb colour_fetch(int index)
{
    vec4 texel =
        texelFetch(colour_table, ivec2(index & (COLOUR_TABLE_SIZE - 1), index / COLOUR_TABLE_SIZE), 0);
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

KERNEL_INLINE Rgb rgb_encode(Rgb light)
{
    return rgb_make(srgb_encode(light.r), srgb_encode(light.g), srgb_encode(light.b));
}

KERNEL_INLINE Rgb rgb_decode(Rgb values)
{
    return rgb_make(srgb_decode(values.r), srgb_decode(values.g), srgb_decode(values.b));
}

#endif
