// What critical_orbit.h and nucleus.h do for z^2 + c, for any formula. Periods are those of the orbit of 0
// from the first line, and so multiples of the number of lines.
#pragma once

#include "render/find/nucleus.h"

// The request's disc is taken to be round on the view's screen. Sets `cut`, `n` and `least_distance`.
bool family_orbit_follow(CriticalOrbit *result, const CriticalRequest *request, const View *view,
                         Effort *effort);

Outcome family_nucleus_refine(Nucleus *nucleus, const View *view, const Homing *homing, Effort *effort);
