// What the engine computes for a point, and how samples lie in memory.
#pragma once

#include "kernels/portable.h"

// A sample with a count of 0 has not escaped, and its fraction says why. All-zero bytes are a pending
// sample, so clearing the planes forgets them.
#define FRACTION_PENDING 0.0f
#define FRACTION_INSIDE (-1.0f)   // shown never to escape
#define FRACTION_AT_LIMIT (-2.0f) // reached the iteration limit undecided

typedef struct Sample {
    uint64_t count; // the least n >= 1 with |z_n| > the escape radius R
    float fraction; // 1 - log2(ln|z_n| / ln R), kept within (0, 1]; count + fraction is continuous
    // Points away from the set, x to the right and y down. Its length, |z| ln|z| / |dz/dc|, estimates the
    // distance to the set in lattice steps of the sample's patch. Zero when not asked for or not escaped.
    float distance_x, distance_y;
} Sample;

// Samples as parallel arrays, in host or device memory.
typedef struct SamplePlanes {
    uint32_t *count;      // the low 32 bits
    uint32_t *count_high; // NULL unless the limit passes 2^32 - 1
    float *fraction;
    float *distance; // x and y interleaved; NULL unless asked for
} SamplePlanes;

KERNEL_INLINE Sample sample_load(const SamplePlanes *planes, uint64_t index)
{
    Sample sample = {planes->count[index], planes->fraction[index], 0, 0};
    if (planes->count_high)
        sample.count |= (uint64_t)planes->count_high[index] << 32;
    if (planes->distance) {
        sample.distance_x = planes->distance[2 * index];
        sample.distance_y = planes->distance[2 * index + 1];
    }
    return sample;
}

KERNEL_INLINE void sample_store(const SamplePlanes *planes, uint64_t index, Sample sample)
{
    if (planes->distance) {
        planes->distance[2 * index] = sample.distance_x;
        planes->distance[2 * index + 1] = sample.distance_y;
    }
    if (planes->count_high)
        planes->count_high[index] = (uint32_t)(sample.count >> 32);
    planes->count[index] = (uint32_t)sample.count;
    planes->fraction[index] = sample.fraction;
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
