// A tour that plays in the window by the clock: a preview, or a flight to a place.
#pragma once

#include "render/store/render_request.h"
#include "render/tour/timeline.h"

// Zeroed, it is idle.
typedef struct Playback {
    bool active;
    bool is_flight;
    Tour tour;
    Timeline timeline;
    double seconds;   // into the tour, as of the last frame
    double origin_ms; // when the tour's start was, or would have been
    Pose pose;
    double shown_ms, shown_travelled; // when the location last moved, and to where
} Playback;

void playback_clear(Playback *playback);

// Copies the tour. `length` is as timeline_open's seconds.
bool playback_start(Playback *playback, const Tour *tour, double length, double from_seconds, Error *error);

// A tour from one location to the other, in a time that grows slowly with the way.
bool playback_start_flight(Playback *playback, const Location *from, const Location *to, Error *error);

// Moves the location, and returns whether its picture has to start afresh. `blur` is the spacing in pixels of
// that picture's samples. Where the device cannot keep up, or the set changes, each view stays until it shows
// something, and the next is the one that is due by then. The last step lands exactly on the last keyframe.
bool playback_step(Playback *playback, double now_ms, double blur, int height, Location *location,
                   ViewVelocity *velocity);
