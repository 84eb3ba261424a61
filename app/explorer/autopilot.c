#include "app/explorer/autopilot.h"

#define SHARP_ENOUGH 3.0 // pixels
#define PACE_SECONDS 0.4 // over which the pace follows the blur
#define LEAST_PACE 0.2   // a few slow samples hold up the blur of a picture that looks sharp
#define LONGEST_STEP_SECONDS 0.25

void autopilot_init(Autopilot *pilot)
{
    for (int i = 0; i < AUTOPILOT_LEGS; i++)
        leg_init(&pilot->legs[i]);
}

static void drop_course(Autopilot *pilot)
{
    task_abandon(&pilot->task);
    course_close(pilot->course);
    pilot->course = NULL;
}

void autopilot_clear(Autopilot *pilot)
{
    drop_course(pilot);
    for (int i = 0; i < AUTOPILOT_LEGS; i++)
        leg_clear(&pilot->legs[i]);
}

void autopilot_start(Autopilot *pilot, const CourseStart *start, bool is_synchronous)
{
    drop_course(pilot);
    pilot->course = course_open(start, &pilot->failure);
    pilot->active = pilot->course != NULL;
    pilot->is_synchronous = is_synchronous;
    pilot->count = 0;
    pilot->flight = (Flight){0};
    pilot->pace = 1;
}

static bool choose_leg(void *context, const Progress *progress, Error *error)
{
    Autopilot *pilot = context;
    return course_next(pilot->course, pilot->being_chosen, progress, error);
}

void autopilot_tend(Autopilot *pilot)
{
    if (!pilot->active) {
        task_cancel(&pilot->task);
        if (!pilot->task.active || task_is_done(&pilot->task))
            drop_course(pilot);
        return;
    }
    if (task_is_done(&pilot->task)) {
        pilot->active = task_finish(&pilot->task, &pilot->failure);
        pilot->count += pilot->active;
    }
    if (pilot->active && !pilot->task.active && pilot->count < AUTOPILOT_LEGS) {
        pilot->being_chosen = &pilot->legs[(pilot->first + pilot->count) % AUTOPILOT_LEGS];
        task_start(&pilot->task, "course", choose_leg, pilot, pilot->is_synchronous);
    }
}

static const Leg *leg_ahead(const Autopilot *pilot, int ahead)
{
    return ahead < pilot->count ? &pilot->legs[(pilot->first + ahead) % AUTOPILOT_LEGS] : NULL;
}

const Leg *autopilot_leg(const Autopilot *pilot)
{
    return pilot->active ? leg_ahead(pilot, 0) : NULL;
}

static ViewVelocity measure_velocity(const Autopilot *pilot, const Leg *leg, int height)
{
    double speed = pilot->flight.speed * pilot->pace, x, y;
    leg_focus(leg, pilot->flight.distance, &x, &y);
    return (ViewVelocity){.focus_x = x * height,
                          .focus_y = y * height,
                          .zoom_rate = leg->kind == LEG_OUT ? -speed : speed,
                          .zoom_left = INFINITY};
}

AutopilotMove autopilot_step(Autopilot *pilot, double flight_speed, double seconds, double blur, int height,
                             View *view, ViewVelocity *velocity)
{
    if (pilot->count == 0)
        return AUTOPILOT_RESTS;
    seconds = fmin(seconds, LONGEST_STEP_SECONDS);
    double wanted = isinf(blur) ? 0 : fmax(1 / pow(fmax(1, blur / SHARP_ENOUGH), 2), LEAST_PACE);
    pilot->pace = wanted + (pilot->pace - wanted) * exp(-seconds / PACE_SECONDS);
    seconds *= pilot->pace;
    while (flight_advance(&pilot->flight, leg_ahead(pilot, 0), leg_ahead(pilot, 1), flight_speed, &seconds)) {
        pilot->first = (pilot->first + 1) % AUTOPILOT_LEGS;
        pilot->count--;
    }
    const Leg *leg = leg_ahead(pilot, 0);
    bool cuts = leg->kind == LEG_CUT && !view_equal(view, &leg->deep);
    leg_view(leg, pilot->flight.distance, view);
    if (pilot->flight.speed == 0)
        return cuts ? AUTOPILOT_CUTS : AUTOPILOT_RESTS;
    *velocity = measure_velocity(pilot, leg, height);
    return AUTOPILOT_FLIES;
}
