// The rounds of rounds.h over several samples at once. LANE_BITS is the instruction set's vector width.
#pragma once

#include "kernels/iterate/method.h"

enum { LANES = 2 * LANE_BITS / 64 };

// A Lane of doubles, as arrays.
typedef struct Lanes {
    double value[2][LANES], constant[2][LANES], derivative[2][LANES];
    double unit[LANES], floor[LANES], norm[LANES];
    int64_t at[LANES], chunks[LANES];
} Lanes;

#if LANE_BITS == 512
#define lanes_round lanes_round_avx512
#else
#define lanes_round lanes_round_avx2
#endif

// `features` are those of a row of KERNEL_VARIANTS.
void lanes_round(const Method *method, Lanes *lanes, bool direct, Features features);
