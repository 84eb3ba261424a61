// Computes reference orbits, and cuts each as soon as the rest can be done without.
#pragma once

#include "render/base/progress.h"
#include "render/reference/fixed_point.h"

// The points of one or two orbits, each followed by its padding.
typedef struct Orbits {
    Complex *points;
    TinyPoint *tiny_points;
    int32_t count, capacity, tiny_count, tiny_capacity;
} Orbits;

typedef struct OrbitRequest {
    mpfr_srcptr c[2];
    mpfr_srcptr start[2]; // NULL for the critical point: then c varies over the samples, and otherwise this
    Magnitude radius;     // a nucleus this near cuts the orbit; it also sets the precision
    Magnitude extent;     // of the disc to try to prove interior
    uint64_t limit;
    uint64_t most_bytes; // for the points and the tables that will be made of them
} OrbitRequest;

typedef enum OrbitCut {
    CUT_ESCAPED,
    CUT_NUCLEUS, // some sample near the centre comes to 0 here
    CUT_CYCLE,   // converged: the end loops back
    CUT_LIMIT,
} OrbitCut;

typedef struct Orbit {
    int32_t first;
    OrbitEnd end;
    OrbitCut cut;
    uint64_t period;
    Magnitude reach;  // CUT_NUCLEUS: the distance to the nucleus
    Magnitude inside; // no point this near to the centre escapes
    Magnitude trap;   // CUT_CYCLE: nor does a sample that comes this near to the last point
} Orbit;

enum { ORBIT_GUARD_BITS = 64 };

bool orbit_append(Orbits *orbits, const OrbitRequest *request, Orbit *orbit, const Progress *progress,
                  Error *error);
void orbits_free(Orbits *orbits);

static inline Wide orbits_at(const Orbits *orbits, int32_t index)
{
    return orbit_wide(orbits->points, orbits->tiny_points, orbits->tiny_count, index);
}
