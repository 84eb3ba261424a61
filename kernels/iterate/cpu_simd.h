// The walk's rounds over several samples at once. LANE_BITS is the instruction set's vector width.
#pragma once

#if defined(WALK_FAMILY)
#include "kernels/iterate/family_rounds.h"
#else
#include "kernels/iterate/rounds.h"
#endif

#include <stddef.h>

enum { LANES = 2 * LANE_BITS / 64, LANE_REALS = offsetof(Lane, at) / sizeof(Real) };

// A Lane of doubles, with an array for each of its fields.
typedef struct Lanes {
    double reals[LANE_REALS][LANES];
    int64_t indices[LANE_INDICES][LANES];
} Lanes;

// A round is quiet if it is whole and shows no cycle. The lanes end such rounds themselves, as
// walk_test_cycle would, with this much of each walk.
typedef struct QuietLanes {
    double mark_re[LANES], mark_im[LANES];
    int64_t mark_at[LANES]; // -1 if the mark is of another phase or exponent
    int64_t age[LANES];
    int64_t mark_age[LANES]; // at which the mark next moves
    int64_t last_age[LANES]; // a round that starts at this age is the caller's to end
} QuietLanes;

// Rounds that follow the derivative, and the family's, are never quiet.
KERNEL_INLINE bool has_quiet_rounds(Features features)
{
#if defined(WALK_FAMILY)
    (void)features;
    return false;
#else
    return !needs_derivative(features);
#endif
}

#define lanes_run OF_LOOPS(lanes_run)

// Takes rounds until one is not quiet in some of the `used` lanes, and returns a bit for each of those.
// `features` are those of a row of KERNEL_VARIANTS.
uint32_t lanes_run(const Method *method, Lanes *lanes, QuietLanes *quiet, uint32_t used, bool direct,
                   Features features);
