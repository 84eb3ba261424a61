#include "app/explorer/transition.h"

#define CENTRING_SECONDS 0.7

void journey_init(Journey *journey)
{
    *journey = (Journey){0};
    view_init(&journey->destination);
}

void journey_clear(Journey *journey)
{
    view_clear(&journey->destination);
}

void journey_start(Journey *journey, const View *from, int height, const View *destination, double seconds,
                   bool eased)
{
    view_copy(&journey->destination, destination);
    view_locate(from, height, destination->re, destination->im, &journey->x, &journey->y);
    journey->doublings = magnitude_log2(magnitude_divide(destination->zoom, from->zoom));
    journey->seconds = seconds;
    journey->elapsed = 0;
    journey->eased = eased;
    journey->active = true;
}

static double smooth_step(double t)
{
    return t >= 1 ? 1 : t * t * (3 - 2 * t);
}

void journey_step(Journey *journey, double seconds, View *view, int height, Course *course)
{
    journey->elapsed += seconds;
    view_copy(view, &journey->destination);
    if (journey->elapsed >= journey->seconds) {
        journey->active = false;
        return;
    }
    double t = journey->elapsed / journey->seconds;
    double left = journey->doublings * (1 - (journey->eased ? smooth_step(t) : t));
    double off_centre = 1 - smooth_step(journey->elapsed / fmin(CENTRING_SECONDS, journey->seconds));
    view->zoom = magnitude_multiply(view->zoom, magnitude_from_log2(-left));
    *course =
        (Course){.focus_x = journey->x * off_centre,
                 .focus_y = journey->y * off_centre,
                 .zoom_rate = journey->doublings / journey->seconds * (journey->eased ? 6 * t * (1 - t) : 1),
                 .zoom_left = left > 0 ? left : INFINITY};
    view_pan(view, height, -course->focus_x, -course->focus_y);
}
