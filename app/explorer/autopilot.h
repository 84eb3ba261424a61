// Flies the view along a course, whose legs are chosen a few ahead on another thread.
#pragma once

#include "app/explorer/course/course.h"
#include "app/explorer/course/flight.h"
#include "render/base/task.h"
#include "render/store/render_request.h"

enum { AUTOPILOT_LEGS = 4 };

typedef struct Autopilot {
    bool active; // clearing it stops the flight
    Course *course;
    Task task;
    Leg *being_chosen; // by the task
    bool is_synchronous;
    Leg legs[AUTOPILOT_LEGS]; // a ring
    int first, count;
    Flight flight;
    double pace;   // the share of time that is flown, which falls while the picture lags
    Error failure; // why it stopped by itself, until someone has told the user
} Autopilot;

typedef enum AutopilotMove { AUTOPILOT_RESTS, AUTOPILOT_FLIES, AUTOPILOT_CUTS } AutopilotMove;

void autopilot_init(Autopilot *pilot); // on a zeroed one
void autopilot_clear(Autopilot *pilot);

void autopilot_start(Autopilot *pilot, const CourseStart *start, bool is_synchronous);

// Call it in every frame, active or not.
void autopilot_tend(Autopilot *pilot);

// The leg that is being flown, or NULL until the first has been chosen.
const Leg *autopilot_leg(const Autopilot *pilot);

// Moves the view and describes its velocity. `blur` is as in SchedulerStatus, and changes only the timing.
AutopilotMove autopilot_step(Autopilot *pilot, double flight_speed, double seconds, double blur, int height,
                             View *view, ViewVelocity *velocity);
