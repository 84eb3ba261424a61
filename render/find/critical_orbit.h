// The critical orbit in big numbers, one cancellable step at a time.
#pragma once

#include "render/base/progress.h"
#include "render/reference/big_complex.h"

// What all the orbits of one search share.
typedef struct Effort {
    const Progress *progress;
    Error *error;
    uint64_t steps;      // so far
    uint64_t unreported; // work since the last report, in bits of precision
} Effort;

typedef struct CriticalOrbit {
    BigComplex c, z;
    mpfr_t sum, difference;
    uint64_t n;   // z is z_n
    Wide rounded; // z
    Wide by_c;    // dz/dc
    Wide by_z;    // the derivative by z_1
} CriticalOrbit;

void critical_init(CriticalOrbit *orbit, const BigComplex *c, double bits); // at z_1 = c
void critical_clear(CriticalOrbit *orbit);

// False when the search is cancelled. `activity` and `share` are for its Progress.
bool critical_step(CriticalOrbit *orbit, Effort *effort, const char *activity, double share);

bool critical_escaped(const CriticalOrbit *orbit);

// log2 of |z / (dz/dc)|: to first order, how far from c a nucleus of period n lies.
double critical_log2_distance(const CriticalOrbit *orbit);
