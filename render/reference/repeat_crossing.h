// Takes an orbit in big numbers across a repeat: by whole periods where a series pays, and otherwise by
// steps.
#pragma once

#include "render/reference/prefixes.h"
#include "render/reference/tapered_orbit.h"

typedef struct PeriodUse PeriodUse;

// Starts zeroed.
typedef struct RepeatCrossing {
    PeriodUse **uses; // one for each of the prefixes' periods, or NULL
    int32_t count;
    uint64_t steps; // taken one at a time in all repeats so far
} RepeatCrossing;

// Leaves z as the orbit's point. The spread is only rough.
bool repeat_cross(RepeatCrossing *crossing, TaperedOrbit *orbit, const Prefixes *prefixes, uint64_t length,
                  Error *error);
void repeat_crossing_free(RepeatCrossing *crossing);
