// What a Reference holds for a view of the family: its orbits, and their skips.
#pragma once

#include "render/reference/family/linear_table.h"

typedef struct FamilyReference {
    CompiledFormula formula; // with its lines' orbit points
    FamilyPoints points;
    LinearTable table;
    // One from 0 for each line, and then that of a seed or of a Julia view's centre.
    FamilyOrbit orbits[FORMULA_MAX_LINES + 1];
    OrbitSpan spans[FORMULA_MAX_LINES + 1];
    int32_t orbit_count;
    int32_t centre; // the orbit that samples start on
} FamilyReference;

// The orbits of the view's centre, for samples within `radius` times its matrix. The reference starts zeroed;
// free it even if this fails.
bool family_reference_compute(FamilyReference *reference, const View *view, Magnitude radius, uint64_t limit,
                              const Progress *progress, Error *error);
bool family_reference_build_table(FamilyReference *reference, double escape_radius, const Progress *progress,
                                  Error *error);
void family_reference_free(FamilyReference *reference); // and the structure; accepts NULL

bool family_reference_reaches_limit(const FamilyReference *reference);
