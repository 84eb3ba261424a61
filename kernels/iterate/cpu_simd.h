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

#define lanes_round OF_LOOPS(lanes_round)

// `features` are those of a row of KERNEL_VARIANTS.
void lanes_round(const Method *method, Lanes *lanes, bool direct, Features features);
