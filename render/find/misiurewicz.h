// Finds a point whose orbit lands on a repelling cycle: the eye of a spiral, a branch point or a tip.
#pragma once

#include "render/find/minibrot.h"

enum { MISIUREWICZ_DIGITS = 100 }; // that are right, beyond those that the request's view resolves

// z_(preperiod + period) = z_preperiod, with the least such numbers. z_0 is the seed, or a Julia set's point.
typedef struct Misiurewicz {
    View view; // the request's, centred on the point
    uint64_t preperiod, period;
} Misiurewicz;

// Of the rectangle's points whose orbits close soonest, takes one of short period near its centre. Works on
// the calling thread. A rectangle with none is ERROR_RUNNING. On success, clear the result's view later.
bool misiurewicz_find(const FindRequest *request, Misiurewicz *result, const Progress *progress,
                      Error *error);
