#include "app/explorer/course/leg.h"

#include "app/explorer/skew.h"
#include "render/view/speed_profile.h"

#include <math.h>

#define CENTRING_DOUBLINGS 3.5
#define STRETCHING_DOUBLINGS 5.0 // at the least

void leg_init(Leg *leg)
{
    *leg = (Leg){0};
    view_init(&leg->deep);
}

void leg_clear(Leg *leg)
{
    view_clear(&leg->deep);
}

void leg_copy(Leg *to, const Leg *from)
{
    View own = to->deep;
    *to = *from;
    to->deep = own;
    view_copy(&to->deep, &from->deep);
}

void leg_join(Leg *leg, const View *shallow, const View *deep)
{
    view_locate(shallow, 1, deep->re, deep->im, &leg->x, &leg->y);
    leg->length = magnitude_log2(magnitude_divide(deep->zoom, shallow->zoom));
    Matrix matrix = shallow->matrix;
    view_copy(&leg->deep, deep);
    leg->deep.matrix = matrix;
    leg->stretch = (Matrix){1, 0, 0, 1};
    leg->degrees = leg->rise_distance = 0;
}

void leg_shorten(Leg *leg, double length)
{
    leg->deep.zoom = magnitude_multiply(leg->deep.zoom, magnitude_from_log2(length - leg->length));
    leg->length = length;
}

static double below_shallow_end(const Leg *leg, double distance)
{
    return leg->kind == LEG_OUT ? leg->length - distance : distance;
}

// The share of its first offset that the point still has, and that share's slope. It is a cubic that leaves
// at the rate of a zoom about the centre, and comes to rest at 0.
static double offset_share(const Leg *leg, double below, double *slope)
{
    double span = fmin(CENTRING_DOUBLINGS, leg->length);
    *slope = 0;
    if (below >= span)
        return 0;
    double t = below / span, bend = 2 + log(2) * span;
    *slope = (1 - t) * (bend - 2 - 3 * bend * t) / span;
    return (1 - t) * (1 - t) * (1 + bend * t);
}

void leg_view(const Leg *leg, double distance, View *view)
{
    double below = below_shallow_end(leg, distance), slope;
    view_copy(view, &leg->deep);
    view->zoom = magnitude_multiply(view->zoom, magnitude_from_log2(below - leg->length));
    double ratio = matrix_stretch_ratio(leg->stretch);
    if (ratio > 1) {
        double span = fmin(fmax(STRETCHING_DOUBLINGS, log2(ratio)), leg->length);
        view->matrix = matrix_multiply(view->matrix, matrix_share(leg->stretch, smooth_step(below / span)));
    }
    if (leg->degrees != 0)
        view->matrix =
            matrix_multiply(view->matrix, matrix_rotation(leg->degrees * smooth_step(below / leg->length)));
    double share = offset_share(leg, below, &slope);
    view_pan(view, 1, -leg->x * share, -leg->y * share);
}

uint64_t leg_limit(const Leg *leg, double distance)
{
    return distance < leg->rise_distance ? leg->first_limit : leg->limit;
}

void leg_focus(const Leg *leg, double distance, double *x, double *y)
{
    double slope, share = offset_share(leg, below_shallow_end(leg, distance), &slope);
    *x = leg->x * (share - slope / log(2));
    *y = leg->y * (share - slope / log(2));
}
