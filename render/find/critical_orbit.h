// The critical orbit of a point, as a reference orbit is made, and the derivatives along it.
#pragma once

#include "render/reference/orbit.h"

// What all the orbits of one search share.
typedef struct Effort {
    const Progress *progress;
    Error *error;
    Orbits orbits;   // of the last
    Orbit orbit;     // the last, without its checkpoint
    uint64_t points; // stored so far
} Effort;

// The context of a Progress that reports to another, under the search's own name for the activity.
typedef struct Renaming {
    const Progress *progress;
    const char *activity;
} Renaming;

bool report_renamed(void *context, const char *activity, double share);

typedef struct CriticalRequest {
    const BigComplex *c;
    double log2_radius; // as an OrbitRequest's
    uint64_t limit;
    bool ends_at_limit;
    const char *activity;
} CriticalRequest;

// At the orbit's last point. Distances are the log2 of |z / (dz/dc)|: to first order, how far from c a
// nucleus of that point's period lies.
typedef struct CriticalOrbit {
    OrbitCut cut;
    uint64_t n;
    Wide by_c, by_z; // the derivatives by c and by z_1
    Wide by_c_c, by_c_z;
    double distance, least_distance;
    uint64_t divisor; // of the limit: the one whose nucleus seems nearest, or 0
    double divisor_distance;
} CriticalOrbit;

// Sets `z`, if given, where the orbit reaches its limit or 0. False when it is cancelled or out of memory.
bool critical_orbit_follow(CriticalOrbit *result, const CriticalRequest *request, BigComplex *z,
                           Effort *effort);
