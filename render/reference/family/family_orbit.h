// Reference orbits of any formula, each cut as soon as the rest can be done without. Their precision tapers
// as tapered_orbit.h describes.
#pragma once

#include "render/reference/family/host_jacobian.h"
#include "render/reference/family/line_stepper.h"
#include "render/reference/orbit.h"

// The points of orbits, laid out as kernels/formula/orbit_entry.h says.
typedef struct FamilyPoints {
    Complex *entries;
    EntryExtra *extras;
    int32_t count, capacity; // of entries
    uint64_t most_bytes;     // for the points and the tables that will be made of them
} FamilyPoints;

FamilyPoints family_points_make(void); // empty, with a budget from the machine's memory
void family_points_free(FamilyPoints *points);

// What ends an orbit, besides its escape and the limit.
typedef enum OrbitEnding {
    END_WHEN_POSSIBLE, // a cycle, or a point from which samples can rebase
    END_AT_PERIOD,     // a cycle, or a nucleus in the disc
    END_AT_LIMIT,
} OrbitEnding;

// That a stretch costs.
static inline int32_t stretch_bits(Matrix matrix)
{
    return rough_exponent(fmin(matrix_stretch_ratio(matrix), 0x1p128)) + 1;
}

typedef struct FamilyOrbitRequest {
    const CompiledFormula *formula;
    int32_t first_line;
    const BigComplex *c, *start; // a NULL start is 0
    bool varies_start;           // over the samples; otherwise c does
    WideJacobian radius;         // takes the unit disc to the samples that the orbit must resolve
    int32_t spare_bits;          // for a stretch
    OrbitEnding end;
    uint64_t limit;
    BigComplex *last_z; // is set, unless NULL
} FamilyOrbitRequest;

typedef struct FamilyOrbit {
    OrbitSpan span; // with no trap
    int32_t first_line;
    OrbitCut cut; // CUT_NUCLEUS says only that z is no farther from 0 than the samples' are from each other
    uint64_t length;
    uint64_t period;     // of a nucleus in the disc, or of the cycle; otherwise 0
    double reach;        // CUT_NUCLEUS: |z| as a share of that spread
    WideJacobian spread; // at the last point: the derivative of z, times the request's radius
} FamilyOrbit;

// Adds an orbit to the end of `points`.
bool family_orbit_add(FamilyPoints *points, const FamilyOrbitRequest *request, FamilyOrbit *orbit,
                      const Progress *progress, Error *error);
