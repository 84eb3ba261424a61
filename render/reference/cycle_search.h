// Finds the attracting cycle that an orbit settles on, and proves what it can about the samples near it.
#pragma once

#include "render/reference/orbit_points.h"
#include "render/reference/tapered_orbit.h"

// Brent's method, with the mark on the window's point nearest 0: elsewhere, an orbit that merely shadows a
// cycle of lower period would match as well. A match in doubles moves the mark, and is then tried over one
// more period in big numbers. Plain data, but for the big number that goes with it.
typedef struct CycleSearch {
    Wide mark;
    int32_t mark_index; // from the orbit's first
    bool tried;         // in this window
    uint64_t mark_iterations, window_end;
    uint64_t trial_end; // 0 outside a trial
} CycleSearch;

typedef struct Cycle {
    uint64_t period;   // 0 until one is found
    bool traps_extent; // no sample within the extent escapes
    Magnitude trap;    // nor does one that comes this near to the last point
} Cycle;

// What the search reads.
typedef struct CycleInputs {
    const Orbits *orbits; // whose last point is the orbit's z
    int32_t first;
    TaperedOrbit *orbit;
    BigComplex *big_mark;
    Magnitude extent;
} CycleInputs;

static inline CycleSearch cycle_search_start(void)
{
    return (CycleSearch){.mark = wide_zero(), .window_end = 1, .tried = true};
}

// Whether cycle_search_look has anything to do at this point.
static inline bool cycle_search_is_due(const CycleSearch *search, const OrbitPosition *at)
{
    return search->trial_end
               ? at->iterations >= search->trial_end
               : at->z.exponent <= search->mark.exponent + 1 || at->iterations >= search->window_end;
}

bool cycle_search_look(CycleSearch *search, const CycleInputs *inputs, Cycle *cycle, Error *error);
