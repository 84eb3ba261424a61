// Skips of several samples at once, in two halves. Between them the caller deals with the rare cases.
#pragma once

#include "kernels/iterate/cpu_simd.h"

// A Wide of doubles, with an array for each of its fields.
typedef struct WideLanes {
    ALIGNED(LANE_BITS / 8) double re[LANES];
    double im[LANES];
    int64_t exponent[LANES];
} WideLanes;

// Where a Skip of doubles has its z, a and b, and how long it is.
enum { SKIP_Z_OFFSET = (sizeof(SkipLinks) + 15) / 16 * 16, SKIP_BYTES = SKIP_Z_OFFSET + 3 * sizeof(Stored) };

// All-zero bytes are lanes that are not in use.
typedef struct SkipLanes {
    WideLanes d, dc, derivative;
    WideLanes z, q; // of the first step
    int64_t at[LANES], iterations[LANES];
    int64_t steps[LANES];                         // of this round
    int64_t chosen[LANES];                        // the skip to take
    int64_t is_used[LANES], by_polynomial[LANES]; // 0 or 1
} SkipLanes;

// A bit for each lane.
typedef struct SkipEvents {
    uint32_t rebased;
    uint32_t stuck; // at a skip that it cannot take, and that has no finer one
} SkipEvents;

#define lanes_open_skip OF_LOOPS(lanes_open_skip)
#define lanes_close_skip OF_LOOPS(lanes_close_skip)

// Takes the first step, and chooses the coarsest usable skip. `features` are those of a row of
// KERNEL_VARIANTS.
SkipEvents lanes_open_skip(const Method *method, SkipLanes *lanes, Features features);

// Takes the chosen skips, and returns a bit for each lane whose round is over.
uint32_t lanes_close_skip(const Method *method, SkipLanes *lanes, Features features);
