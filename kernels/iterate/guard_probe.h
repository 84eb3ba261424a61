// The accuracy guard's tests. A few probes of each patch run in FP32. Those that took enough steps to have
// gone wrong run again in a finer type, with their distance to the set, and the two results are compared.
//
// A probe's sample keeps the low word of its count, and its walk's age in place of the high word. One that
// was found inside has no count, and keeps the bit length of its iterations there.
#pragma once

#include "kernels/iterate/launch.h"

enum {
    PROBE_BITS = 4, // 16 probes for a patch
    PEERS_NEEDED = 3,
    WARNINGS_TO_STEP_UP = 4,
};

#define TOLERATED_SHIFT (1.0F / 32) // in lattice steps

// A lone slow probe says little about its patch, and checking it would hold up the whole picture.
KERNEL_INLINE bool probe_deserves_check(const SamplePlanes *probes, uint32_t index, const KernelPatch *patch)
{
    uint32_t age = probes->count_high[index];
    int peers = 0;
    NOT_UNROLLED
    for (uint32_t i = 0; i < 1U << PROBE_BITS; i++)
        peers += probes->count_high[patch->first + i] >= age / 4;
    return age > patch->harmless_age && peers >= PEERS_NEEDED;
}

KERNEL_INLINE Sample probe_sample(Sample sample, uint32_t age, uint64_t iterations)
{
    sample.count_high = age;
    for (; sample.fraction == FRACTION_INSIDE && iterations > 0; iterations >>= 1)
        sample.count_low++;
    return sample;
}

// The finer type should not need this much longer. It skips less, so where the probe did not escape, more
// steps alone show nothing: it must also have gone much further.
KERNEL_INLINE bool probe_is_overdue(const SamplePlanes *probes, uint32_t index, uint32_t fine_age,
                                    uint64_t fine_iterations)
{
    if (fine_age / 8 <= probes->count_high[index] + 2 || probes->fraction[index] == FRACTION_AT_LIMIT)
        return false;
    return probes->fraction[index] != FRACTION_INSIDE || fine_iterations / 4 >> probes->count_low[index] > 0;
}

// How far the coarse sample must have been moved to give its result. The continuous count changes by
// 1 / ln 2 over one distance estimate; a larger change shows a shift of at least that distance.
KERNEL_INLINE float probe_shift(Sample coarse, Sample fine, uint64_t limit)
{
    float distance = sqrtf(fine.distance_x * fine.distance_x + fine.distance_y * fine.distance_y);
    if (coarse.fraction == FRACTION_INSIDE)
        return distance;
    if (coarse.fraction == FRACTION_AT_LIMIT) // it would have escaped later
        return distance * fminf((float)(limit - fine.count) * 0.6931472F, 1);
    float change = (float)(int32_t)(uint32_t)(coarse.count - fine.count) + (coarse.fraction - fine.fraction);
    return distance * fminf(fabsf(change) * 0.6931472F, 1);
}

// A measured shift steps a patch up at once. Any rounding turns a few chaotic samples from escaped to
// unescaped or back, so that must happen to several.
KERNEL_INLINE uint32_t probe_warnings(Sample coarse, Sample fine, uint64_t limit)
{
    if (probe_shift(coarse, fine, limit) > TOLERATED_SHIFT)
        return WARNINGS_TO_STEP_UP;
    return (coarse.fraction > 0) != (fine.fraction > 0);
}
