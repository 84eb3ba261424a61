// Dives toward detail for as long as it is left to.
#pragma once

#include "render/store/scheduler_thread.h"

typedef struct Autopilot {
    bool active;
    View target;  // centred on the point that it makes for
    bool is_lost; // no detail is in view, so it backs out
    double speed; // as a share of the flight speed, eased; negative on the way out
    double focus_x, focus_y;
    double since_choice; // seconds
    uint64_t seed;
    Sample overview[OVERVIEW_SAMPLES];
    View overview_view;
} Autopilot;

void autopilot_init(Autopilot *pilot);
void autopilot_clear(Autopilot *pilot);

// Starts toward a screen offset.
void autopilot_start(Autopilot *pilot, const View *view, int height, double x, double y);

// Moves the view and describes its velocity. It slows down while the picture lags behind.
void autopilot_step(Autopilot *pilot, SchedulerThread *scheduler_thread, double flight_speed, double seconds,
                    View *view, const Scene *scene, ViewVelocity *velocity);
