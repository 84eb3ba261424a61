// Takes an orbit in big numbers across a repeat: by whole periods where a series pays, and otherwise by
// steps.
#pragma once

#include "render/reference/prefixes.h"
#include "render/reference/tapered_orbit.h"

typedef struct PeriodUse PeriodUse;

// Starts zeroed, but for `prefixes`.
typedef struct RepeatCrossing {
    const Prefixes *prefixes;
    PeriodUse *uses; // one for each of its periods
    int32_t count;
} RepeatCrossing;

// Leaves z as the orbit's point. The spread is only rough.
bool repeat_cross(RepeatCrossing *crossing, TaperedOrbit *orbit, uint64_t length, Error *error);
void repeat_crossing_free(RepeatCrossing *crossing);
