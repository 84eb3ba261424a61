// One stretch of the autopilot's course: a zoom in or out that stays on one point.
#pragma once

#include "render/view/view.h"

// What a leg ends at.
typedef enum LegKind {
    LEG_DIVE,     // a part of the edge of the set, a few doublings down
    LEG_JULIA,    // the embedded Julia set about a minibrot
    LEG_MORPH,    // the last figure, doubled about a minibrot inside it
    LEG_MINIBROT, // a minibrot, on the way to one of its valleys
    LEG_ARRIVAL,  // a minibrot, where the descent ends
    LEG_OUT,      // a wider view
    LEG_CUT,      // the start of another descent; it has no length
} LegKind;

static inline bool ends_at_figure(LegKind kind)
{
    return kind == LEG_JULIA || kind == LEG_MORPH;
}

typedef struct Leg {
    LegKind kind;
    View deep;     // is centred on the point, and has the matrix of the shallow end
    double length; // in doublings
    double x, y;   // the point's screen offset at the shallow end, in picture heights
    // By which the deep end's matrix differs from the shallow end's.
    Matrix stretch;
    double degrees;
    // The set's inside takes the whole limit, so that rises only at a distance where little of it is in view.
    uint64_t first_limit, limit;
    double rise_distance;
    uint64_t period; // of the minibrot at the point; 0 if there is none
} Leg;

void leg_init(Leg *leg);
void leg_clear(Leg *leg);
void leg_copy(Leg *to, const Leg *from);

// Sets the geometry, with no stretch, turn or first limit. The deeper view's centre must lie in the other's
// picture.
void leg_join(Leg *leg, const View *shallow, const View *deep);

void leg_shorten(Leg *leg, double length); // of one that leads in

// The view at a distance from the leg's start. A leg starts and ends as a zoom about the picture's centre
// does, so one follows another without a kink.
void leg_view(const Leg *leg, double distance, View *view);

uint64_t leg_limit(const Leg *leg, double distance);

// The screen offset, in picture heights, that the motion keeps still there.
void leg_focus(const Leg *leg, double distance, double *x, double *y);
