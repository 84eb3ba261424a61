// Plain MPFR iteration, which shares no arithmetic with the engine.
#pragma once

#include "render/view/scene.h"

typedef struct Exact {
    uint64_t count; // 0 if the point has not escaped at the limit
    double fraction;
    double distance_x, distance_y; // as a Sample's, in pixels
    // How far the point can move, in pixels, before its result is another one: the length of the distance
    // estimate, or for a point that has not escaped a radius shown to be safe, which may be 0.
    double clearance;
} Exact;

// The point at a screen offset.
Exact oracle_at(const Scene *scene, double x, double y);
Exact family_oracle_at(const Scene *scene, double x, double y); // which that calls for other formulas

// Finds the minibrot of this period near the view's centre, and makes the view show it as a view of the
// whole set with this centre and zoom would show that.
void oracle_frame_minibrot(View *view, int period, double re, double im, Magnitude zoom);
