// The accuracy guard's tests. A few probes of each patch run in FP32. Those that took enough steps to have
// gone wrong run again in a finer type, with their distance to the set, and the two results are compared.
#pragma once

#include "kernels/launch.h"

enum {
    // Each step moves a sample by at most about 2^-24 of its distance from the reference.
    HARMLESS_STEPS = 64,
};

#define TOLERATED_SHIFT (1.0F / 32) // in lattice steps

// How far the coarse sample must have been moved to give its result. The continuous count changes by
// 1 / ln 2 over one distance estimate; a larger change shows a shift of at least that distance.
KERNEL_INLINE float probe_shift(Sample coarse, Sample fine)
{
    float distance = sqrtf(fine.distance_x * fine.distance_x + fine.distance_y * fine.distance_y);
    float change = (float)(int64_t)(coarse.count - fine.count) + (coarse.fraction - fine.fraction);
    return distance * fminf(fabsf(change) * 0.6931472F, 1);
}

KERNEL_INLINE uint32_t probe_doubts(Sample coarse, Sample fine)
{
    return probe_shift(coarse, fine) > TOLERATED_SHIFT ? DOUBTS_TO_CONDEMN : 0;
}
