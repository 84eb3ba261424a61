// The critical orbit in big numbers, one cancellable step at a time.
#pragma once

#include "render/base/progress.h"
#include "render/find/slope.h"

#include <stdio.h>

#include <mpfr.h>

typedef struct BigComplex {
    mpfr_t re, im;
} BigComplex;

void big_init(BigComplex *a, double bits); // to zero
void big_clear(BigComplex *a);
void big_set(BigComplex *to, mpfr_srcptr re, mpfr_srcptr im); // rounds to the precision of `to`
Slope big_to_slope(const BigComplex *a);
Slope big_difference(const BigComplex *a, const BigComplex *b);

// What all the orbits of one search share.
typedef struct Effort {
    const Progress *progress;
    Error *error;
    uint64_t steps;      // so far
    uint64_t unreported; // work since the last report, in bits of precision
} Effort;

typedef struct Orbit {
    BigComplex c, z;
    mpfr_t sum, difference;
    uint64_t n;    // z is z_n
    Slope rounded; // z
    Slope by_c;    // dz/dc
    Slope by_z;    // the derivative by z_1
} Orbit;

void orbit_init(Orbit *orbit, const BigComplex *c, double bits); // at z_1 = c
void orbit_clear(Orbit *orbit);

// False when the search is cancelled. `stage` and `share` are for its Progress.
bool orbit_step(Orbit *orbit, Effort *effort, const char *stage, double share);

bool orbit_escaped(const Orbit *orbit);

// log2 of |z / (dz/dc)|: to first order, how far from c a nucleus of period n lies.
double orbit_log2_distance(const Orbit *orbit);
