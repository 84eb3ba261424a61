// A flight to a known view, in or out.
#pragma once

#include "render/store/render_request.h"

typedef struct Transition {
    bool active;
    View destination;
    Matrix first_matrix;
    bool eased; // starts and stops gently, instead of keeping one speed
    double seconds, elapsed;
    double doublings; // in all; negative on the way out
    double x, y;      // the destination's screen offset at the start
} Transition;

double transition_seconds(double doublings); // that an eased one should take

void transition_init(Transition *transition);
void transition_clear(Transition *transition);

// The destination's centre should be in or near the picture. The view turns and stretches to its matrix on
// the way, but takes on a mirror at once.
void transition_start(Transition *transition, const View *from, int height, const View *destination,
                      double seconds, bool eased);

// Moves the view and describes its velocity. The last step lands exactly on the destination.
void transition_step(Transition *transition, double seconds, View *view, int height, ViewVelocity *velocity);
