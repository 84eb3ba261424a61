#include "app/explorer/navigation.h"

#include "app/explorer/skew.h"
#include "render/base/clock.h"

#define PAUSE_THAT_MAKES_A_PLACE_MS 600 // a view that stood this long is worth coming back to
#define REST_AFTER_MS 60                // a pause this long in a drag starts the exact picture
#define AT_STOP_DOUBLINGS 0.01

void navigation_init(Navigation *navigation)
{
    location_init(&navigation->location);
    location_init(&navigation->outer);
    view_init(&navigation->entered);
    view_init(&navigation->last_view);
    view_init(&navigation->moment);
    transition_init(&navigation->transition);
    autopilot_init(&navigation->autopilot);
}

void navigation_clear(Navigation *navigation)
{
    history_clear(&navigation->history);
    playback_clear(&navigation->playback);
    autopilot_clear(&navigation->autopilot);
    transition_clear(&navigation->transition);
    view_clear(&navigation->moment);
    view_clear(&navigation->last_view);
    view_clear(&navigation->entered);
    location_clear(&navigation->outer);
    location_clear(&navigation->location);
}

void navigation_stop(Navigation *navigation)
{
    motion_stop(&navigation->motion);
    navigation->transition.active = navigation->autopilot.active = navigation->playback.active = false;
    navigation->unskew_rounds = 0;
    navigation->gesture = GESTURE_NONE;
    navigation->is_a_place = false;
}

void navigation_jump(Navigation *navigation, const Location *location)
{
    navigation_stop(navigation);
    if (location != &navigation->location)
        location_copy(&navigation->location, location);
    view_copy(&navigation->last_view, &location->view);
    navigation->limit = location->limit;
    navigation->limit_source = location->limit == LOCATION_AUTOMATIC_LIMIT ? LIMIT_AUTOMATIC : LIMIT_SAVED;
    navigation->paused = false;
    navigation->keep_fit = location->colouring.fit.base != 0;
    navigation->moved_ms = -INFINITY;
    navigation->jump_depth = magnitude_log2(location->view.zoom);
    navigation->jump++;
}

void navigation_take_control(Navigation *navigation)
{
    navigation->transition.active = navigation->autopilot.active = navigation->playback.active = false;
    navigation->unskew_rounds = 0;
    navigation->is_a_place |= clock_ms() - navigation->moved_ms > PAUSE_THAT_MAKES_A_PLACE_MS;
}

void navigation_set_limit(Navigation *navigation, uint64_t limit)
{
    navigation->limit = SDL_min(limit, SCENE_MAX_LIMIT);
    navigation->limit_source = limit == LOCATION_AUTOMATIC_LIMIT ? LIMIT_AUTOMATIC : LIMIT_BY_HAND;
    if (navigation->limit_source == LIMIT_BY_HAND)
        navigation->location.limit = navigation->limit;
    navigation->keep_fit = navigation->paused = false;
}

void navigation_start_transition(Navigation *navigation, const View *destination, int height)
{
    const View *view = &navigation->location.view;
    double doublings = fabs(magnitude_log2(magnitude_divide(destination->zoom, view->zoom)));
    doublings =
        fmax(doublings, log2(matrix_stretch_ratio(stretch_between(view->matrix, destination->matrix))));
    navigation_stop(navigation);
    transition_start(&navigation->transition, view, height, destination, transition_seconds(doublings), true);
    navigation->arrival_period = 0;
}

void navigation_travel(Navigation *navigation, const View *destination, int height)
{
    history_leave(&navigation->history, &navigation->location);
    navigation_start_transition(navigation, destination, height);
}

static void remember_last_view(Navigation *navigation)
{
    Location left;
    location_init(&left);
    location_copy(&left, &navigation->location);
    view_copy(&left.view, &navigation->last_view);
    history_leave(&navigation->history, &left);
    location_clear(&left);
    navigation->is_a_place = false;
}

// Lets go of what belonged to the view that has just been left.
static void note_motion(Navigation *navigation, bool in_transition, double now_ms)
{
    View *view = &navigation->location.view;
    if (view_equal(view, &navigation->last_view))
        return;
    if (navigation->is_a_place)
        remember_last_view(navigation);
    bool zoomed = magnitude_log2(magnitude_divide(view->zoom, navigation->last_view.zoom)) != 0;
    bool to_minibrot = in_transition && navigation->arrival_period != 0;
    if (zoomed && navigation->limit_source != LIMIT_BY_HAND) {
        navigation->limit_source = LIMIT_AUTOMATIC;
        if (!to_minibrot) // whose limit the finder chose
            navigation->limit = LOCATION_AUTOMATIC_LIMIT;
    }
    navigation->location.period = to_minibrot ? navigation->arrival_period : 0;
    navigation->keep_fit = navigation->paused = false;
    navigation->moved_ms = now_ms;
    view_copy(&navigation->last_view, view);
}

static ZoomStop find_zoom_stop(const Navigation *navigation, bool in_transition, bool asks_out)
{
    double depth = magnitude_log2(navigation->location.view.zoom);
    if (depth > VIEW_MAX_ZOOM_LOG10 * log2(10) - AT_STOP_DOUBLINGS &&
        (in_transition || navigation->velocity.zoom_rate > 0))
        return ZOOM_DEEPEST;
    return depth < log2(MOTION_WIDEST_ZOOM) + AT_STOP_DOUBLINGS && asks_out ? ZOOM_WIDEST : ZOOM_FREE;
}

// A keyframe has its own fit. Between them, the picture's is followed as in any flight.
static void follow_playback(Navigation *navigation, const NavigationStep *step)
{
    Location *location = &navigation->location;
    ColourFit fit = location->colouring.fit;
    navigation->jump += playback_step(&navigation->playback, step->now_ms, step->blur, step->height, location,
                                      &navigation->velocity);
    if (!navigation->velocity.at_rest)
        navigation->moved_ms = step->now_ms;
    view_copy(&navigation->last_view, &location->view);
    if (!navigation->playback.is_flight)
        view_copy(&navigation->moment, &location->view);
    navigation->keep_fit = location->colouring.fit.base != 0 && navigation->playback.pose.progress == 1;
    if (!navigation->keep_fit)
        location->colouring.fit = fit;
    navigation->limit = navigation->playback.timeline.keyframes[navigation->playback.pose.source].limit;
    navigation->limit_source = navigation->limit == LOCATION_AUTOMATIC_LIMIT ? LIMIT_AUTOMATIC : LIMIT_SAVED;
    navigation->jump_depth = magnitude_log2(location->view.zoom);
    navigation->paused = false;
    navigation->zoom_stop = ZOOM_FREE;
    navigation->in_flight = navigation->playback.active;
}

// Returns whether the view moves.
static bool follow_autopilot(Navigation *navigation, const NavigationStep *step)
{
    Location *location = &navigation->location;
    AutopilotMove move = autopilot_step(&navigation->autopilot, step->controls.flight_speed, step->seconds,
                                        step->blur, step->height, &location->view, &navigation->velocity);
    if (move == AUTOPILOT_CUTS) {
        if (navigation->is_a_place)
            remember_last_view(navigation);
        colouring_leave_place(&location->colouring);
        navigation_jump(navigation, location);
        navigation->autopilot.active = true; // which the jump has stopped
        navigation->limit_source = LIMIT_AUTOMATIC;
    }
    return move == AUTOPILOT_FLIES;
}

// The course knows what its counts will be, so the limit never lags behind them.
static void take_course_limit(Navigation *navigation)
{
    const Leg *leg = autopilot_leg(&navigation->autopilot);
    if (leg && navigation->limit_source != LIMIT_BY_HAND)
        navigation->limit = leg_limit(leg, navigation->autopilot.flight.distance);
}

void navigation_step(Navigation *navigation, const NavigationStep *step)
{
    autopilot_tend(&navigation->autopilot);
    if (navigation->playback.active) {
        follow_playback(navigation, step);
        return;
    }
    View *view = &navigation->location.view;
    ViewVelocity *velocity = &navigation->velocity;
    const MotionControls *controls = &step->controls;
    *velocity =
        (ViewVelocity){.focus_x = controls->pointer_x, .focus_y = controls->pointer_y, .zoom_left = INFINITY};
    bool in_transition = navigation->transition.active, moving = true;
    bool asks_out = motion_asks_to_zoom_out(&navigation->motion);
    if (in_transition)
        transition_step(&navigation->transition, step->seconds, view, step->height, velocity);
    else if (navigation->autopilot.active)
        moving = follow_autopilot(navigation, step);
    else
        moving = motion_step(&navigation->motion, controls, step->seconds, view, step->height, velocity);
    navigation->zoom_stop = find_zoom_stop(navigation, in_transition, asks_out);
    if (navigation->zoom_stop == ZOOM_DEEPEST)
        navigation->autopilot.active = false;
    navigation->in_flight =
        in_transition || navigation->autopilot.active || motion_is_held(&navigation->motion);
    view_keep_within_bounds(view);
    note_motion(navigation, in_transition, step->now_ms);
    take_course_limit(navigation);
    velocity->at_rest = !moving && step->now_ms - navigation->moved_ms >= REST_AFTER_MS;
}
