// The channels of a sample, and the features that switch them on. Allocation, copying, packing, the EXR
// reader and writer and the shader's inputs all follow these tables; docs/architecture.md says how to add
// one.
#pragma once

#include "kernels/portable.h"

// A set of optional channels, as a mask of these bits.
typedef uint32_t Features;

#define FEATURE_NONE 0U
#define FEATURE_WIDE_COUNT 1U // the limit passes 2^32 - 1
#define FEATURE_DISTANCE 2U
#define FEATURE_ANGLE 4U
#define FEATURE_STRIPES 8U
#define FEATURE_TRIANGLE 16U
#define FEATURE_CURVATURE 32U
#define FEATURE_TRAP_POINT 64U
#define FEATURE_TRAP_CROSS 128U
#define FEATURE_TRAP_CIRCLE 256U
#define FEATURE_CYCLE 512U
#define FEATURE_ALL UINT32_MAX

#define FEATURE_AVERAGES (FEATURE_STRIPES | FEATURE_TRIANGLE | FEATURE_CURVATURE)
#define FEATURE_TRAPS (FEATURE_TRAP_POINT | FEATURE_TRAP_CROSS | FEATURE_TRAP_CIRCLE)
// These leave out what the sample's lattice cannot resolve, so they depend on its spacing.
#define FEATURE_FADED (FEATURE_AVERAGES | FEATURE_TRAPS)
// These look at every iterate.
#define FEATURE_STATISTICS (FEATURE_FADED | FEATURE_CYCLE)

enum { AVERAGE_COUNT = 3, TRAP_COUNT = 3, MAX_STRIPES = 12 };

// What the statistics of an orbit depend on, besides the orbit. A member that no feature reads is 0.
typedef struct StatisticsSettings {
    Features features;    // those of FEATURE_STATISTICS that are wanted
    int32_t stripes;      // in a turn of z
    float trap_x, trap_y; // the centre of every trap
    float trap_radius;    // of the circle
} StatisticsSettings;

// X(member, name in an EXR, type, the feature that it belongs to). Each channel takes 32 bits.
//
// fraction: 1 - log_p(ln|z_n| / ln R), where p is the last step's degree, kept within (0, 1], so that
//           count + fraction is continuous.
// distance: a vector away from the set, x to the right and y down. Its length, |z| ln|z| / |dz/dc|, estimates
//           the distance to the set in lattice steps of the sample's patch. Zero unless the sample escaped.
// angle:    arg z_n in turns, from 0 to 1.
// stripes, triangle, curvature: means over the orbit, from 0 to 1. Deep in, a whole picture's means differ by
//           less than a float resolves, so each is the sum of two channels.
// trap_*:   how near the orbit came to the shape, from just over 0 to 1 on it.
// period, multiplier, inside_distance: of the cycle that an unescaped sample falls to, or 0 if none
//           was found. The multiplier is a modulus, and the distance to the set's edge is in lattice steps.
#define VALUE_CHANNELS(X)                                        \
    X(fraction, "NF", float, FEATURE_NONE)                       \
    X(distance_x, "DEX", float, FEATURE_DISTANCE)                \
    X(distance_y, "DEY", float, FEATURE_DISTANCE)                \
    X(angle, "T", float, FEATURE_ANGLE)                          \
    X(stripes, "Stripes", float, FEATURE_STRIPES)                \
    X(stripes_rest, "StripesRest", float, FEATURE_STRIPES)       \
    X(triangle, "Triangle", float, FEATURE_TRIANGLE)             \
    X(triangle_rest, "TriangleRest", float, FEATURE_TRIANGLE)    \
    X(curvature, "Curvature", float, FEATURE_CURVATURE)          \
    X(curvature_rest, "CurvatureRest", float, FEATURE_CURVATURE) \
    X(trap_point, "TrapPoint", float, FEATURE_TRAP_POINT)        \
    X(trap_cross, "TrapCross", float, FEATURE_TRAP_CROSS)        \
    X(trap_circle, "TrapCircle", float, FEATURE_TRAP_CIRCLE)     \
    X(period, "Period", float, FEATURE_CYCLE)                    \
    X(multiplier, "Multiplier", float, FEATURE_CYCLE)            \
    X(inside_distance, "InsideDistance", float, FEATURE_CYCLE)

#define COUNT_CHANNELS(X)                      \
    X(count_low, "N0", uint32_t, FEATURE_NONE) \
    X(count_high, "N1", uint32_t, FEATURE_WIDE_COUNT)

#define CHANNELS(X) COUNT_CHANNELS(X) VALUE_CHANNELS(X)

// X(name, features): the iteration loops are compiled once for each row, and the first that has all the
// wanted features runs. Any loop can store a wide count.
#define KERNEL_VARIANTS(X)                         \
    X(counts, FEATURE_NONE)                        \
    X(distances, FEATURE_DISTANCE | FEATURE_ANGLE) \
    X(statistics, FEATURE_DISTANCE | FEATURE_ANGLE | FEATURE_STATISTICS)

#define AS_CHANNEL_NUMBER(member, exr_name, type, feature) CHANNEL_##member,
enum { CHANNELS(AS_CHANNEL_NUMBER) CHANNEL_COUNT };

// The others are floats.
KERNEL_INLINE bool channel_is_count(int channel)
{
    return channel < CHANNEL_fraction;
}

KERNEL_INLINE bool features_include(Features features, Features wanted)
{
    return (features & wanted) == wanted;
}

KERNEL_INLINE bool features_have_channel(Features features, int channel)
{
#define AS_FEATURE(member, exr_name, type, feature) feature,
    const Features of_channel[] = {CHANNELS(AS_FEATURE)};
    return features_include(features, of_channel[channel]);
}

// The 32-bit words in a sample.
KERNEL_INLINE uint32_t features_count_channels(Features features)
{
    uint32_t count = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        count += features_have_channel(features, channel);
    return count;
}

KERNEL_INLINE Features features_for_limit(uint64_t limit)
{
    return limit > UINT32_MAX ? FEATURE_WIDE_COUNT : FEATURE_NONE;
}

KERNEL_INLINE bool statistics_settings_equal(StatisticsSettings a, StatisticsSettings b)
{
    return a.features == b.features && a.stripes == b.stripes && a.trap_x == b.trap_x &&
           a.trap_y == b.trap_y && a.trap_radius == b.trap_radius;
}

// Whether the loops must follow dz/dc.
KERNEL_INLINE bool needs_derivative(Features features)
{
    return (features & FEATURE_DISTANCE) != 0;
}

// The row of KERNEL_VARIANTS that serves these features.
KERNEL_INLINE int kernel_variant_for(Features features)
{
#define AS_VARIANT_FEATURES(name, compiled) compiled,
    const Features variants[] = {KERNEL_VARIANTS(AS_VARIANT_FEATURES)};
    int last = (int)(sizeof variants / sizeof *variants) - 1;
    int variant = 0;
    while (variant < last && !features_include(variants[variant] | FEATURE_WIDE_COUNT, features))
        variant++;
    return variant;
}
