#include "app/explorer/motion.h"

#include "render/formats/view_text.h"
#include "render/store/tile_plan.h"

#define EASE_SECONDS 0.07
#define FLING_SECONDS 0.28
#define FAST 4.0

typedef struct Drive {
    double direction;
    double step;  // of a tap
    double speed; // a second; 0 for the flight speed
} Drive;

// Returns the value that a held action adds to.
static EasedValue *drive_of(Motion *motion, Action action, Drive *drive)
{
    switch (action) {
    case ACTION_PAN_LEFT:
    case ACTION_PAN_RIGHT:
        *drive = (Drive){action == ACTION_PAN_LEFT ? -1 : 1, 0.125, 0.8};
        return &motion->pan_x;
    case ACTION_PAN_UP:
    case ACTION_PAN_DOWN:
        *drive = (Drive){action == ACTION_PAN_UP ? -1 : 1, 0.125, 0.8};
        return &motion->pan_y;
    case ACTION_TURN_LEFT:
    case ACTION_TURN_RIGHT:
        *drive = (Drive){action == ACTION_TURN_LEFT ? 1 : -1, 7.5, 60};
        return &motion->turn;
    default:
        *drive = (Drive){action == ACTION_ZOOM_IN || action == ACTION_FLY_IN ? 1 : -1, 0.5, 0};
        return &motion->zoom;
    }
}

static void request_zoom(Motion *motion, Action action, const MotionControls *controls)
{
    bool at_pointer = action == ACTION_FLY_IN || action == ACTION_FLY_OUT;
    if (at_pointer || action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT) {
        motion->focus_x = at_pointer ? controls->pointer_x : 0;
        motion->focus_y = at_pointer ? controls->pointer_y : 0;
    }
}

void motion_press(Motion *motion, Action action)
{
    int index = (int)action - ACTION_PAN_LEFT;
    if (!motion->held[index])
        motion->given[index] = 0;
    motion->held[index] = true;
}

void motion_release(Motion *motion, Action action, const MotionControls *controls)
{
    int index = (int)action - ACTION_PAN_LEFT;
    if (!motion->held[index])
        return;
    motion->held[index] = false;
    Drive drive;
    EasedValue *value = drive_of(motion, action, &drive);
    value->remaining += drive.direction * fmax(0, drive.step - motion->given[index]);
    request_zoom(motion, action, controls);
}

void motion_zoom(Motion *motion, double doublings, double x, double y)
{
    motion->zoom.remaining += doublings;
    motion->focus_x = x;
    motion->focus_y = y;
}

void motion_fling(Motion *motion, double speed_x, double speed_y)
{
    motion->fling_x.remaining = speed_x * FLING_SECONDS;
    motion->fling_y.remaining = speed_y * FLING_SECONDS;
}

void motion_pan_now(Motion *motion, View *view, int height, double x, double y)
{
    double whole_x = round(motion->spare_x + x), whole_y = round(motion->spare_y + y);
    motion->spare_x += x - whole_x;
    motion->spare_y += y - whole_y;
    view_pan(view, height, whole_x, whole_y);
}

void motion_stop(Motion *motion)
{
    *motion = (Motion){0};
}

bool motion_is_held(const Motion *motion)
{
    for (int i = 0; i < HELD_ACTIONS; i++)
        if (motion->held[i])
            return true;
    return false;
}

bool motion_asks_to_zoom_out(const Motion *motion)
{
    return motion->zoom.remaining < 0 || motion->held[ACTION_ZOOM_OUT - ACTION_PAN_LEFT] ||
           motion->held[ACTION_FLY_OUT - ACTION_PAN_LEFT];
}

void view_turn(View *view, double degrees)
{
    if (degrees != 0)
        view->matrix = matrix_multiply(view->matrix, matrix_rotation(degrees));
}

void view_keep_within_bounds(View *view)
{
    double excess =
        hypot(mpfr_get_d(view->re, MPFR_RNDN), mpfr_get_d(view->im, MPFR_RNDN)) / VIEW_MAX_MODULUS;
    if (excess <= 1)
        return;
    mpfr_div_d(view->re, view->re, excess * (1 + 1e-12), MPFR_RNDN);
    mpfr_div_d(view->im, view->im, excess * (1 + 1e-12), MPFR_RNDN);
}

// Returns the distance moved. A remainder below `least` is covered at once.
static double pay(EasedValue *value, double seconds, double ease_seconds, double least)
{
    double steady = value->rate * ease_seconds;
    double left = steady + (value->remaining - steady) * exp(-seconds / ease_seconds);
    if (value->rate == 0 && fabs(left) < least)
        left = 0;
    double moved = value->remaining + value->rate * seconds - left;
    value->remaining = left;
    return moved;
}

// Sets the debts' rates, and returns whether there is any motion.
static bool apply_held(Motion *motion, const MotionControls *controls, double seconds)
{
    motion->zoom.rate = motion->pan_x.rate = motion->pan_y.rate = motion->turn.rate = 0;
    for (int i = 0; i < HELD_ACTIONS; i++) {
        if (!motion->held[i])
            continue;
        Action action = (Action)(ACTION_PAN_LEFT + i);
        Drive drive;
        EasedValue *value = drive_of(motion, action, &drive);
        // On many keyboards + needs Shift, so Shift does not speed it up.
        bool fast = controls->fast && action != ACTION_ZOOM_IN && action != ACTION_ZOOM_OUT;
        double speed = (drive.speed > 0 ? drive.speed : controls->flight_speed) * (fast ? FAST : 1);
        value->rate += drive.direction * speed;
        motion->given[i] += speed * seconds;
        request_zoom(motion, action, controls);
    }
    return motion_is_held(motion) || motion->zoom.remaining != 0 || motion->pan_x.remaining != 0 ||
           motion->pan_y.remaining != 0 || motion->fling_x.remaining != 0 || motion->fling_y.remaining != 0 ||
           motion->turn.remaining != 0;
}

// Returns the doublings moved. Zooming out slows to a halt at the widest view, beyond which is only
// emptiness.
static double pay_zoom(EasedValue *zoom, const View *view, double seconds)
{
    double room = fmax(0, magnitude_log2(view->zoom) - log2(MOTION_WIDEST_ZOOM));
    zoom->remaining = fmax(zoom->remaining, -room);
    zoom->rate = fmax(zoom->rate, -room / (4 * EASE_SECONDS));
    return fmax(pay(zoom, seconds, EASE_SECONDS, 0.002), -room);
}

bool motion_step(Motion *motion, const MotionControls *controls, double seconds, View *view, int height,
                 ViewVelocity *velocity)
{
    if (!apply_held(motion, controls, seconds))
        return false;
    double least = 0.5 / height;
    double x = pay(&motion->pan_x, seconds, EASE_SECONDS, least) * height;
    double y = pay(&motion->pan_y, seconds, EASE_SECONDS, least) * height;
    motion_pan_now(motion, view, height, x + pay(&motion->fling_x, seconds, FLING_SECONDS, 3),
                   y + pay(&motion->fling_y, seconds, FLING_SECONDS, 3));
    view_turn(view, pay(&motion->turn, seconds, EASE_SECONDS, 0.05));
    double doublings = pay_zoom(&motion->zoom, view, seconds);
    if (doublings != 0)
        view_zoom_about(view, height, motion->focus_x, motion->focus_y,
                        exp2(fmax(-500, fmin(doublings, 500))));

    // The rate that, over the prefetch horizon, also covers what is owed.
    const EasedValue *zoom = &motion->zoom;
    velocity->zoom_rate = zoom->rate + (zoom->remaining - zoom->rate * EASE_SECONDS) / PREFETCH_SECONDS;
    if (velocity->zoom_rate != 0) {
        velocity->focus_x = motion->focus_x;
        velocity->focus_y = motion->focus_y;
    }
    return true;
}
