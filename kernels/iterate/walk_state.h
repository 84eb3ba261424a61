// A sample's walk from its first iteration to its last is a state machine that can pause between any two
// calls. The result does not depend on where it pauses. This is what walk.h and family_walk.h share.
#pragma once

#include "kernels/iterate/launch.h"
#include "kernels/iterate/statistics.h"

typedef struct Walk {
    ALIGNED(16) uint64_t iterations;
    uint32_t id;         // the patch's slot and the sample's place in it
    uint16_t generation; // of that slot
    uint8_t phase, mark_phase;
    Complex value; // z, u or d
    Complex mark;  // an earlier value; meeting it again shows a cycle
    int32_t exponent, mark_exponent;
    int32_t at, mark_at; // the skip or orbit point
    uint32_t age;        // tests for a cycle so far
#if defined(WALK_FAMILY)
    int32_t line; // of the next step
#endif
    // The derivative comes last, so that loops without one can leave it out.
    int32_t derivative_exponent;
    Complex derivative; // dz/dc, or dz/dz0 for a Julia set
#if defined(WALK_FAMILY)
    Complex derivative_y; // the derivative is a Jacobian: this is its second column
#endif
} Walk;

// What stays the same along a walk.
typedef struct Point {
    Wide dc;       // normalised; c itself for the direct method
    Complex plain; // dc without the exponent, or 0 if that underflows
    Rough floor;
    Statistics *statistics; // only the loops that take statistics have any
} Point;

// What a sample's channels are made from.
typedef struct Escape {
    float norm; // |z|^2 is this times 4^exponent
    int32_t exponent;
    float inverse_log2_degree; // of the last step
    // z / z' in lattice steps along the screen's axes, less the exponents of z, z' and the patch.
    float step_x, step_y;
} Escape;

KERNEL_INLINE bool walk_is_running(const Method *method, const Walk *walk)
{
    return walk->phase < PHASE_ESCAPED && walk->iterations < method->limit;
}

// Whether the walk must show each of its iterates to the statistics.
KERNEL_INLINE bool walk_is_watched(const Method *method, const Point *point, Features features)
{
    return has_statistics(features) && statistics_watch(&method->statistics, point->statistics);
}

KERNEL_INLINE Wide walk_value(const Walk *walk)
{
    return wide_make(walk->value, walk->exponent);
}

KERNEL_INLINE void walk_set_value(Walk *walk, Wide value)
{
    walk->value = value.mantissa;
    walk->exponent = value.exponent;
}

KERNEL_INLINE void walk_reset(Walk *walk)
{
    walk->iterations = 0;
    walk->age = 0;
    walk->mark = complex_from_rough(0, 0);
    walk->mark_at = walk->mark_exponent = 0;
    walk->mark_phase = PHASE_NONE;
}

// A perturbed walk tries to get back to skips that have polynomials when its age is a multiple of this power
// of two. It grows with the age, so that a walk for which they keep failing loses little.
KERNEL_INLINE uint32_t rejoin_interval(uint32_t age)
{
    return 1U << exponent_max(rough_exponent((Rough)age) - 4, 4);
}

// Brent's cycle test. A state that comes back to within rounding would repeat up to any limit, so unlike a
// test of the derivative this takes no slow escaper for an interior point.
KERNEL_INLINE void walk_test_cycle(Walk *walk)
{
    if (walk->at == walk->mark_at && walk->phase == walk->mark_phase) {
        bool is_near = is_within_rounding(walk->value, walk->mark);
        bool are_zero = exponent_max(walk->exponent, walk->mark_exponent) < WIDE_ZERO / 2;
        if ((is_near && walk->exponent == walk->mark_exponent) || are_zero)
            walk->phase = PHASE_INSIDE;
    }
    walk->age++;
    if ((walk->age & (walk->age - 1)) == 0) {
        walk->mark = walk->value;
        walk->mark_exponent = walk->exponent;
        walk->mark_at = walk->at;
        walk->mark_phase = walk->phase;
    }
}
