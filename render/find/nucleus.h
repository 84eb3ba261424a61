// Homes in on the centre of a component of the set, and gives the component's size and shape.
#pragma once

#include "render/find/critical_orbit.h"
#include "render/view/view.h"

typedef struct Nucleus {
    BigComplex c;
    uint64_t period;
    Wide scale;       // near here, the set looks like c + scale * (the whole set)
    bool is_cardioid; // or else a disc: a bulb on something larger
    Matrix upright;   // only for the family, whose scale is real: shows it unskewed and upright
} Nucleus;

typedef enum Outcome { OUTCOME_FOUND, OUTCOME_NOTHING, OUTCOME_CANCELLED } Outcome;

typedef struct Homing {
    double log2_reach;
    bool (*is_wanted)(const void *context, const Nucleus *nucleus);
    const void *context;
} Homing;

// Moves `c` to a nucleus of `period`, or of a divisor that it puts in `period`, no farther away than
// 2^log2_reach. The precision of `c` grows with the digits that are right, until they resolve the component.
// It stops sooner, with OUTCOME_FOUND too, at a nucleus that turns out not to be wanted.
Outcome nucleus_refine(Nucleus *nucleus, const Homing *homing, Effort *effort);
