// A tour laid out in time: the picture, the fades and the caption at any moment of it.
#pragma once

#include "render/tour/tour.h"

// What a keyframe takes from the others.
typedef struct TimedKeyframe {
    // The highest of the keyframes between two cuts, so that neither changes in view. The limit is automatic
    // only if all of theirs are.
    uint64_t limit;
    double escape_radius;
    double cycled; // turns that colour cycling has made on arrival
} TimedKeyframe;

// Zeroed, it is closed.
typedef struct Timeline {
    const Tour *tour; // which must not change while it is open
    Camera *camera;
    double seconds;
    double frames; // a whole number, if it has a frame rate
    TimedKeyframe *keyframes;
} Timeline;

// The tour must have a keyframe. Unless `seconds` is 0, its legs are stretched so that the whole lasts that
// long; so are the holds, if they leave no room. Unless `fps` is 0, the end is then brought forward to the
// start of the last frame. Call timeline_close afterwards, whatever happened.
bool timeline_open(Timeline *timeline, const Tour *tour, double seconds, int fps, Error *error);
void timeline_close(Timeline *timeline);

// Sets all of a location but its view. Between keyframes its colours are not fitted.
void timeline_appearance(const Timeline *timeline, double seconds, Location *location);

void timeline_location(const Timeline *timeline, double seconds, Location *location); // with the view

// How far the film's own fades let it show, from 0 to 1.
double timeline_fade(const Timeline *timeline, double seconds);

// The share of the light that those and the cuts take away.
double timeline_dimming(const Timeline *timeline, double seconds);

// NULL if none is shown.
const char *timeline_caption(const Timeline *timeline, double seconds, double *opacity);
