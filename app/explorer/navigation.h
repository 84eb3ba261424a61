// Where the explorer is, where it has been, and what is moving it.
#pragma once

#include "app/explorer/autopilot.h"
#include "app/explorer/explorer.h"
#include "app/explorer/history.h"
#include "app/explorer/motion.h"
#include "app/explorer/playback.h"
#include "app/explorer/transition.h"

typedef enum Gesture { GESTURE_NONE, GESTURE_PAN, GESTURE_BOX, GESTURE_TURN, GESTURE_STRETCH } Gesture;

typedef enum ZoomStop { ZOOM_FREE, ZOOM_DEEPEST, ZOOM_WIDEST } ZoomStop;

typedef struct Navigation {
    Location location; // as on the screen
    uint64_t limit;    // 0 leaves it to the survey
    LimitSource limit_source;
    bool keep_fit;     // a location's colour fit holds until the view moves
    double jump_depth; // in doublings, where the last jump led
    uint32_t jump;     // as in RenderRequest
    bool paused;       // by Esc, until the view changes
    History history;
    bool is_a_place; // `last_view` goes into the history once the view leaves it
    Location outer;  // the Mandelbrot location that a Julia set was last entered from
    View entered;    // and that set

    Gesture gesture; // the drag that is under way
    Motion motion;
    Transition transition;
    uint64_t arrival_period; // of the minibrot that the transition ends at; 0 if none
    int unskew_rounds;       // that the unskew key has yet to make, at most
    Autopilot autopilot;
    Playback playback;
    View moment; // of a tour, that was last shown
    ViewVelocity velocity;
    bool in_flight; // moving by more than the tail of an eased step
    View last_view; // of the previous frame
    double moved_ms;
    ZoomStop zoom_stop; // what the last step ran into
} Navigation;

void navigation_init(Navigation *navigation); // on a zeroed one
void navigation_clear(Navigation *navigation);

void navigation_stop(Navigation *navigation);                           // whatever moves the view
void navigation_jump(Navigation *navigation, const Location *location); // leaves no history
void navigation_take_control(Navigation *navigation);                   // call before the user moves the view
void navigation_set_limit(Navigation *navigation, uint64_t limit);      // or LOCATION_AUTOMATIC_LIMIT

// Starts an eased transition, in a picture of this height, to a view of the same set. The first of these
// adds to the history.
void navigation_travel(Navigation *navigation, const View *destination, int height);
void navigation_start_transition(Navigation *navigation, const View *destination, int height);

// What a frame's motion depends on.
typedef struct NavigationStep {
    double now_ms, seconds; // the latter since the last frame
    int width, height;
    MotionControls controls;
    double blur; // as in SchedulerStatus; infinite until the last jump shows
} NavigationStep;

void navigation_step(Navigation *navigation, const NavigationStep *step);
