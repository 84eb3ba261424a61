// What the engine computes for a point, and how samples lie in memory.
#pragma once

#include "kernels/channels.h"

#include <stddef.h>

// A sample with a count of 0 has not escaped, and its fraction says why. All-zero bytes are a pending
// sample, so clearing the planes forgets them.
#define FRACTION_PENDING 0.0f
#define FRACTION_INSIDE (-1.0f)   // shown never to escape
#define FRACTION_AT_LIMIT (-2.0f) // reached the iteration limit undecided

#define AS_MEMBER(member, exr_name, type, feature) type member;
#define AS_PLANE(member, exr_name, type, feature) type *member;

// A channel that was not computed is 0.
typedef struct Sample {
    union {
        uint64_t count; // the least n >= 1 with |z_n| > the escape radius R
        struct {
            COUNT_CHANNELS(AS_MEMBER) // its halves, on a little-endian machine
        };
    };
    VALUE_CHANNELS(AS_MEMBER)
} Sample;

// Samples as an array for each channel, in host or device memory. NULL is a channel that is left out.
typedef union SamplePlanes {
    void *of_channel[CHANNEL_COUNT];
    struct {
        CHANNELS(AS_PLANE)
    };
} SamplePlanes;

// The planes of these features, one after another from `words`, each `stride` words long.
KERNEL_INLINE SamplePlanes planes_at(uint32_t *words, size_t stride, Features features)
{
    SamplePlanes planes;
    size_t used = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        planes.of_channel[channel] =
            features_have_channel(features, channel) ? words + stride * used++ : NULL;
    return planes;
}

KERNEL_INLINE Features planes_features(const SamplePlanes *planes)
{
#define AS_FEATURE_IF_PRESENT(member, exr_name, type, feature) features |= planes->member ? (feature) : 0;
    Features features = FEATURE_NONE;
    CHANNELS(AS_FEATURE_IF_PRESENT)
    return features;
}

// The same planes, less those that are not among these features.
KERNEL_INLINE SamplePlanes planes_only(SamplePlanes planes, Features features)
{
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        planes.of_channel[channel] =
            features_have_channel(features, channel) ? planes.of_channel[channel] : NULL;
    return planes;
}

// A sample with no count, and one of the fractions above.
KERNEL_INLINE Sample sample_unescaped(float fraction)
{
    Sample sample = {0};
    sample.fraction = fraction;
    return sample;
}

// The channels of these features alone. Where they are a constant, the others cost nothing.
KERNEL_INLINE Sample sample_load_some(const SamplePlanes *planes, Features features, uint64_t index)
{
#define AS_LOAD(member, exr_name, type, feature) \
    sample.member =                              \
        (feature) == FEATURE_NONE || ((features & (feature)) && planes->member) ? planes->member[index] : 0;
    Sample sample;
    CHANNELS(AS_LOAD)
    return sample;
}

KERNEL_INLINE Sample sample_load(const SamplePlanes *planes, uint64_t index)
{
    return sample_load_some(planes, FEATURE_ALL, index);
}

// The optional channels go first, so that a reader who finds a sample finished finds it whole.
KERNEL_INLINE void sample_store_some(const SamplePlanes *planes, Features features, uint64_t index,
                                     Sample sample)
{
#define AS_OPTIONAL_STORE(member, exr_name, type, feature) \
    if ((features & (feature)) && planes->member)          \
        planes->member[index] = sample.member;
    CHANNELS(AS_OPTIONAL_STORE)
    planes->count_low[index] = sample.count_low;
    planes->fraction[index] = sample.fraction;
}

KERNEL_INLINE void sample_store(const SamplePlanes *planes, uint64_t index, Sample sample)
{
    sample_store_some(planes, FEATURE_ALL, index, sample);
}

// Also true of a sample that is read while another thread has stored only its count or only its fraction.
KERNEL_INLINE bool sample_is_pending(Sample sample)
{
    return sample.fraction == FRACTION_PENDING || (sample.fraction > 0 && sample.count == 0);
}

KERNEL_INLINE bool sample_escaped(Sample sample)
{
    return sample.count != 0 && sample.fraction > 0;
}
