// Eased motion under the user's hand.
//
// Every input adds to a remaining distance, which decays exponentially; a held key adds to it at a steady
// rate. The equation is solved exactly for each frame, so neither speed nor distance depends on the frame
// rate.
#pragma once

#include "app/explorer/actions.h"
#include "render/store/render_request.h"

#define MOTION_WIDEST_ZOOM 0.25 // shows the whole set, with room to spare

typedef struct EasedValue {
    double remaining;
    double rate; // at which it grows, a second
} EasedValue;

enum { HELD_ACTIONS = ACTION_TURN_RIGHT - ACTION_PAN_LEFT + 1 };

typedef struct Motion {
    EasedValue zoom;             // doublings
    EasedValue pan_x, pan_y;     // picture heights
    EasedValue fling_x, fling_y; // pixels
    EasedValue turn;             // degrees
    double focus_x, focus_y;     // the screen offset that the zoom keeps still
    double spare_x, spare_y;     // pans are in whole pixels, which keeps the exact samples; this is the rest

    bool held[HELD_ACTIONS];
    double given[HELD_ACTIONS]; // so far in this press
} Motion;

// What the held keys mean in this frame.
typedef struct MotionControls {
    double flight_speed; // doublings a second
    bool fast;
    double pointer_x, pointer_y;
} MotionControls;

// Even the shortest press moves one whole step.
void motion_press(Motion *motion, Action action);
void motion_release(Motion *motion, Action action, const MotionControls *controls);

void motion_zoom(Motion *motion, double doublings, double x, double y);
void motion_fling(Motion *motion, double speed_x, double speed_y); // of the view, in pixels a second
void motion_pan_now(Motion *motion, View *view, int height, double x, double y);
void motion_stop(Motion *motion);
bool motion_is_held(const Motion *motion);
bool motion_asks_to_zoom_out(const Motion *motion);

// Moves the view and describes its velocity. False, and nothing is changed, if there is no motion.
bool motion_step(Motion *motion, const MotionControls *controls, double seconds, View *view, int height,
                 ViewVelocity *velocity);

void view_turn(View *view, double degrees); // counter-clockwise, about the centre

// Pulls in a centre that is so far out that its file could not be opened again.
void view_keep_within_bounds(View *view);
