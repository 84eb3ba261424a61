// The autopilot's speed along its legs: quick between sights, slow past each, and still at a minibrot.
#pragma once

#include "app/explorer/course/leg.h"

// Zeroed, it is at rest at the start of a leg.
typedef struct Flight {
    double distance; // along the leg, in doublings
    double speed;    // in doublings a second
    double rested;   // seconds, at the leg's end
} Flight;

// Moves on by `*seconds`, where `usual` is the usual speed. `next` is NULL while the next leg is not known,
// and the flight then comes to a stop in time. True once it has gone on to the next leg, with the seconds
// that are left to fly.
bool flight_advance(Flight *flight, const Leg *leg, const Leg *next, double usual, double *seconds);
