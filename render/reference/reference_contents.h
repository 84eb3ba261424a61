// What a Reference holds, for the engine.
#pragma once

#include "render/reference/family/family_reference.h"
#include "render/reference/reference.h"
#include "render/reference/skip_polynomials.h"

#include <SDL_atomic.h>

struct Reference {
    SDL_atomic_t users;
    View view;                // its centre is C, or a Julia set's z0
    Magnitude radius, extent; // that it was made for
    uint64_t limit;           // the highest that it serves
    bool cut_short;           // before that limit, which only a scene that pairs resolve can bear
    double escape_radius;
    FamilyReference *family; // for a deep view of the family, in place of all that follows but the times
    Orbits orbits;           // empty for a shallow scene
    Orbit critical;          // from z = 0
    Orbit centre;            // the same as `critical`, but for a Julia set
    SkipTable table;
    SkipStages critical_stages, centre_stages;
    float *no_rebase_radii;
    void *polynomials; // SkipPolynomials, set atomically by the first that wants them
    double orbit_ms, table_ms;
};

// Makes them if no one has yet. Only for z^2 + c, and not for a Julia set.
const SkipPolynomials *reference_polynomials(Reference *reference, Error *error);

// From the reference to the nucleus that its orbit was cut at, or 0. For the family, it is measured as if the
// view had no stretch.
Magnitude reference_reach(const Reference *reference, const View *view);
