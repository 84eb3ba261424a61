// A flight to a known view, in or out.
#pragma once

#include "render/store/render_request.h"

typedef struct Journey {
    bool active;
    View destination;
    bool eased; // starts and stops gently, instead of keeping one speed
    double seconds, elapsed;
    double doublings; // in all; negative on the way out
    double x, y;      // the destination's screen offset at the start
} Journey;

void journey_init(Journey *journey);
void journey_clear(Journey *journey);

// The destination's centre should be in or near the picture. The view takes on its matrix at once.
void journey_start(Journey *journey, const View *from, int height, const View *destination, double seconds,
                   bool eased);

// Moves the view and describes its course. The last step lands exactly on the destination.
void journey_step(Journey *journey, double seconds, View *view, int height, Course *course);
