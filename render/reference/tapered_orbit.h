// An orbit in big numbers that keeps only the bits that matter. A rounding error matters in proportion to the
// spread, which is how far apart z is for two samples one radius apart, so the precision tapers as that
// grows.
#pragma once

#include "render/base/progress.h"
#include "render/reference/big_orbit.h"
#include "render/reference/skip_terms.h"

// Below the spread. So many that every stepper's points round to the same doubles.
enum { ORBIT_GUARD_BITS = 96 };

typedef struct OrbitPosition {
    uint64_t iterations;
    Wide z, spread;
} OrbitPosition;

typedef struct TaperedOrbit {
    BigOrbit big;
    OrbitPosition at;
    Wide radius;
    uint64_t work;  // so far, as step_work counts it
    bool varies_c;  // over the samples; otherwise the start does
    uint64_t limit; // only for reports
    const Progress *progress;
} TaperedOrbit;

static inline int32_t bits_for_spread(Wide spread)
{
    return ORBIT_GUARD_BITS + exponent_max(-spread.exponent, 0);
}

// The spread after a skip from z.
static inline Wide spread_after(const TaperedOrbit *orbit, const SkipTerms *terms)
{
    Wide grown = wide_product(wide_twice(orbit->at.z), orbit->at.spread);
    return wide_sum(wide_product(terms->a, grown), wide_product(terms->b, orbit->radius));
}

// The orbit ends at the limit, or by the time that the spread has grown to 1.
static inline bool tapered_report(TaperedOrbit *orbit, Error *error)
{
    orbit->big.reviewed = false;
    double share = fmax((double)orbit->at.iterations / (double)orbit->limit,
                        1 - (double)orbit->at.spread.exponent / fmin(orbit->radius.exponent, -1));
    return progress_report(orbit->progress, "reference orbit", fmin(share, 1), error);
}

// Leaves z right to about 50 bits, and not the same on every stepper.
static inline bool tapered_step(TaperedOrbit *orbit, Error *error)
{
    OrbitPosition *at = &orbit->at;
    if (orbit->varies_c)
        at->spread = wide_sum(wide_multiply(wide_twice(at->z), at->spread), orbit->radius);
    else if (at->iterations == 0 && wide_is_below(at->z, orbit->radius, -1)) // a step from 0 squares it
        at->spread = wide_product(orbit->radius, orbit->radius);
    else
        at->spread = wide_product(wide_twice(at->z), at->spread);
    at->iterations++;
    orbit->work += big_orbit_step_work(&orbit->big, bits_for_spread(at->spread));
    return big_orbit_step(&orbit->big, bits_for_spread(at->spread), &at->z, error) &&
           (!orbit->big.reviewed || tapered_report(orbit, error));
}
