// For each orbit point, how small a sample's offsets must be for the next chunk to need no rebase test.
#pragma once

#include "render/reference/orbit.h"

// Fills in Method.calm for an orbit and its padding.
void calm_radii(const Orbits *orbits, const Orbit *orbit, float *calm);
