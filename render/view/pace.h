// How the time for a path is shared out along it, so that the camera lingers where there is most to see.
#pragma once

enum { PACE_MAX_KNOTS = 513 };

// From 0 for repetition to 1 for a change of shape, at knots spread evenly from a path's start to its end.
typedef struct Interest {
    int count; // 0 if it is not known
    float values[PACE_MAX_KNOTS];
} Interest;

// Zeroed, it is an even pace.
typedef struct Pace {
    int count;
    // The time that a step takes at each knot, with a mean of 1, and the share of the time up to there.
    double slowness[PACE_MAX_KNOTS], elapsed[PACE_MAX_KNOTS];
} Pace;

// The speed changes over about a second of the `seconds` that the path takes.
void pace_plan(Pace *pace, const Interest *interest, double seconds);

// Between the share of the time and the share of the path.
double pace_distance(const Pace *pace, double elapsed);
double pace_elapsed(const Pace *pace, double distance);

double pace_end_slowness(const Pace *pace, int end); // 0 is the start and 1 the end
