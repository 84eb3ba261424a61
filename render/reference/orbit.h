// Computes reference orbits, and cuts each as soon as the rest can be done without.
//
//     orbit_start(&orbits, &request, &orbit, error);  // or orbit_copy
//     orbit_extend(&orbits, &request, &orbit, progress, error);
//     orbits_add_padding(&orbits, error);
//
// The points depend on the request alone: not on the steppers, nor on the limits that the orbit stopped at.
#pragma once

#include "render/reference/cycle_search.h"

typedef struct OrbitRequest {
    mpfr_srcptr c[2];
    mpfr_srcptr start[2]; // NULL for the critical point: then c varies over the samples, and otherwise this
    Magnitude radius;     // a nucleus this near cuts the orbit; it also sets the precision
    Magnitude extent;     // of the disc to try to prove interior
    bool has_repeats;     // only for the critical point, at index 0
    bool ends_at_limit;   // exactly, unless it escapes or comes to exactly 0 first
    uint64_t limit;       // the orbit stops at its first point that is not before this
} OrbitRequest;

typedef enum OrbitCut {
    CUT_ESCAPED,
    CUT_NUCLEUS, // some sample near the centre comes to 0 here
    CUT_CYCLE,   // converged: the end loops back
    CUT_LIMIT,
} OrbitCut;

// What an orbit that was cut by the limit goes on from.
typedef struct OrbitCheckpoint {
    CycleSearch search;
    BigComplex z, mark;
} OrbitCheckpoint;

// Starts zeroed.
typedef struct Orbit {
    int32_t first;
    OrbitEnd end;
    OrbitCut cut;
    OrbitPosition at; // where it was cut
    uint64_t period;
    Magnitude reach;             // CUT_NUCLEUS: the distance to the nucleus
    Magnitude inside;            // no point this near to the centre escapes
    Magnitude trap;              // CUT_CYCLE: nor does a sample that comes this near to the last point
    OrbitCheckpoint *checkpoint; // NULL if it cannot go on
    double ms;                   // that it has taken to make
} Orbit;

// Each adds an orbit to the end of `orbits`. Clear the orbit even if they fail.
bool orbit_start(Orbits *orbits, const OrbitRequest *request, Orbit *orbit, Error *error);
bool orbit_copy(Orbits *orbits, Orbit *copy, const Orbits *from, const Orbit *orbit, Error *error);
void orbit_clear(Orbit *orbit);

bool orbit_add_checkpoint(Orbit *orbit, mpfr_prec_t bits, Error *error); // at z = 0

// Ends the orbit where a request with this limit would have. It then has no checkpoint.
void orbit_shorten(Orbit *orbit, const Orbits *orbits, uint64_t limit);

// Takes the last orbit of `orbits` as far as the request's limit, if it has a checkpoint.
bool orbit_extend(Orbits *orbits, const OrbitRequest *request, Orbit *orbit, const Progress *progress,
                  Error *error);
