#include "app/explorer/transition.h"

#include "render/view/speed_profile.h"

#include "app/explorer/skew.h"
#include "render/view/matrix_parts.h"

#define CENTRING_SECONDS 0.7

void transition_init(Transition *transition)
{
    *transition = (Transition){0};
    view_init(&transition->destination);
}

void transition_clear(Transition *transition)
{
    view_clear(&transition->destination);
}

void transition_start(Transition *transition, const View *from, int height, const View *destination,
                      double seconds, bool eased)
{
    view_copy(&transition->destination, destination);
    view_locate(from, height, destination->re, destination->im, &transition->x, &transition->y);
    transition->doublings = magnitude_log2(magnitude_divide(destination->zoom, from->zoom));
    transition->first_matrix = from->matrix;
    transition->seconds = seconds;
    transition->elapsed = 0;
    transition->eased = eased;
    transition->active = true;
}

double transition_seconds(double doublings)
{
    return fmin(0.2 + 0.35 * pow(doublings, 0.65), 20);
}

void transition_step(Transition *transition, double seconds, View *view, int height, ViewVelocity *velocity)
{
    transition->elapsed += seconds;
    view_copy(view, &transition->destination);
    if (transition->elapsed >= transition->seconds) {
        transition->active = false;
        return;
    }
    double t = transition->elapsed / transition->seconds;
    double share = transition->eased ? smooth_step(t) : t;
    double left = transition->doublings * (1 - share);
    Matrix change = matrix_multiply(matrix_inverse(transition->first_matrix), view->matrix);
    if (!matrix_equal(transition->first_matrix, view->matrix) && matrix_is_usable(change))
        view->matrix = matrix_multiply(transition->first_matrix, matrix_share(change, share));
    double off_centre = 1 - smooth_step(transition->elapsed / fmin(CENTRING_SECONDS, transition->seconds));
    view->zoom = magnitude_multiply(view->zoom, magnitude_from_log2(-left));
    *velocity = (ViewVelocity){.focus_x = transition->x * off_centre,
                               .focus_y = transition->y * off_centre,
                               .zoom_rate = transition->doublings / transition->seconds *
                                            (transition->eased ? 6 * t * (1 - t) : 1),
                               .zoom_left = left > 0 ? left : INFINITY};
    view_pan(view, height, -velocity->focus_x, -velocity->focus_y);
}
