// A critical orbit by perturbing one that is in hand, which is enough to find a disc's period.
#pragma once

#include "render/find/critical_orbit.h"

// Borrows all that it points to.
typedef struct KnownOrbit {
    const Orbits *orbits; // the orbit starts at index 0; NULL if none is known
    const Orbit *orbit;
    mpfr_srcptr c[2];
    double log2_radius; // that it was made for
} KnownOrbit;

typedef enum PerturbedOutcome {
    PERTURBED_DONE,
    PERTURBED_UNFIT, // the known orbit is too far away or too short, or this one may settle on a cycle
    PERTURBED_CANCELLED,
} PerturbedOutcome;

// As critical_orbit_follow for a request that does not end at its limit. Gives only `cut`, `n`, `by_c`,
// `by_z` and `least_distance`.
PerturbedOutcome perturbed_orbit_follow(CriticalOrbit *result, const CriticalRequest *request,
                                        const KnownOrbit *known, Effort *effort);
