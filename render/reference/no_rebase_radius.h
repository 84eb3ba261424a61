// For each orbit point, how small a sample's offsets must be for the next chunk to need no rebase test.
#pragma once

#include "render/reference/orbit.h"

// Fills in Method.no_rebase_radii for an orbit and its padding.
void no_rebase_radii_fill(const Orbits *orbits, const Orbit *orbit, float *no_rebase_radii);
