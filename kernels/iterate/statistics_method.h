// What the loops read and keep for an orbit's statistics, in no particular number type. docs/colour.md
// defines them.
#pragma once

#include "kernels/channels.h"
#include "kernels/number/number.h"

enum { STRIPE_TERMS = (MAX_STRIPES + 1) / 2 };

// The reference's terms that a skip passes over: how many, and their sums for each average.
typedef struct SkipSums {
    ALIGNED(16) Pair count;
    Pair sums[AVERAGE_COUNT];
} SkipSums;

typedef struct StatisticsMethod {
    StatisticsSettings settings;
    // sin(s t) is sin t, times cos t if s is even, times this polynomial in the square of cos t. The highest
    // power comes first.
    float stripe_terms[STRIPE_TERMS];
    float fade;      // a term has half its weight where a lattice step changes z by 1 / fade of itself
    float height;    // of the picture, in pixels
    int32_t q_limit; // in place of the Method's, while a walk is watched
    Number c[2];     // less a sample's offset, unless that is a Julia set's z0
    const SkipSums *skip_sums; // for each skip, if there are averages
} StatisticsMethod;

// The search for the cycle that an orbit falls to. The anchor tends to that cycle's point nearest to 0.
typedef struct CycleTally {
    float anchor_x, anchor_y, anchor_log2; // its direction, and the logarithm of its modulus
    uint32_t steps, patience;              // since the anchor; after too many it is given up
    float length, log2_gain, blur; // since then too: iterations, log2 |dz/dz0|, and the sum of Iterate's blur
    float period, multiplier, distance; // at the last return to it
} CycleTally;

// It follows a paused walk in the ring.
typedef struct OrbitTally {
    ALIGNED(16) Pair weight;
    Pair sums[AVERAGE_COUNT];
    float most_blur; // squared, in units of 1 / fade
    float traps[TRAP_COUNT];
    CycleTally cycle;
} OrbitTally;

KERNEL_INLINE bool has_statistics(Features features)
{
    return (features & FEATURE_STATISTICS) != 0;
}

// What a paused walk takes in a ring, besides its Walk.
KERNEL_INLINE uint32_t tally_bytes(Features features)
{
    return has_statistics(features) ? (uint32_t)sizeof(OrbitTally) : 0;
}
