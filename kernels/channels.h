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
#define FEATURE_ALL UINT32_MAX

// X(member, name in an EXR, type, the feature that it belongs to). Each channel takes 32 bits.
//
// fraction: 1 - log2(ln|z_n| / ln R), kept within (0, 1], so that count + fraction is continuous.
// distance: a vector away from the set, x to the right and y down. Its length, |z| ln|z| / |dz/dc|, estimates
//           the distance to the set in lattice steps of the sample's patch. Zero unless the sample escaped.
#define VALUE_CHANNELS(X)                         \
    X(fraction, "NF", float, FEATURE_NONE)        \
    X(distance_x, "DEX", float, FEATURE_DISTANCE) \
    X(distance_y, "DEY", float, FEATURE_DISTANCE)

#define COUNT_CHANNELS(X)                      \
    X(count_low, "N0", uint32_t, FEATURE_NONE) \
    X(count_high, "N1", uint32_t, FEATURE_WIDE_COUNT)

#define CHANNELS(X) COUNT_CHANNELS(X) VALUE_CHANNELS(X)

// X(name, features): the iteration loops are compiled once for each row, and the first that has all the
// wanted features runs. Any loop can store a wide count.
#define KERNEL_VARIANTS(X)  \
    X(counts, FEATURE_NONE) \
    X(distances, FEATURE_DISTANCE)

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
