// What the user and the panels can ask of the explorer.
#include "app/explorer/explorer_state.h"

#include "render/base/clock.h"

#include <SDL_clipboard.h>

#define PAUSE_THAT_MAKES_A_PLACE_MS 600 // a view that stood this long is worth coming back to

const ExplorerStatus *explorer_status(const Explorer *explorer)
{
    return &explorer->status;
}

const Location *explorer_location(const Explorer *explorer)
{
    return &explorer->location;
}

DeviceList explorer_devices(const Explorer *explorer)
{
    return explorer->devices;
}

Fp64Mode explorer_fp64(const Explorer *explorer)
{
    return explorer->canvas->options.fp64;
}

const char *explorer_capture_folder(const Explorer *explorer)
{
    return explorer->capture_folder;
}

ExplorerPreferences explorer_preferences(const Explorer *explorer)
{
    ExplorerPreferences preferences = explorer->preferences;
    if (explorer->given_samples)
        preferences.samples = explorer->given_samples;
    return preferences;
}

void explorer_set_preferences(Explorer *explorer, ExplorerPreferences preferences)
{
    explorer->given_samples = 0;
    explorer->preferences = preferences;
}

bool explorer_thumbnail(Explorer *explorer, int width, int height, uint8_t *rgb)
{
    Error error;
    return explorer->canvas->status.is_current &&
           capture_thumbnail(explorer->canvas, width, height, rgb, &error);
}

void explorer_set_colouring(Explorer *explorer, const Colouring *colouring)
{
    ColourFit fit = explorer->location.colouring.fit;
    explorer->location.colouring = *colouring;
    explorer->location.colouring.fit = fit;
}

void explorer_set_limit(Explorer *explorer, uint64_t limit)
{
    explorer->limit = SDL_min(limit, SCENE_MAX_LIMIT);
    explorer->limit_by_hand = limit != LOCATION_AUTOMATIC_LIMIT;
    if (explorer->limit_by_hand)
        explorer->location.limit = explorer->limit;
    explorer->keep_fit = explorer->paused = false;
}

static void stop_moving(Explorer *explorer)
{
    motion_stop(&explorer->motion);
    explorer->transition.active = explorer->autopilot.active = false;
    explorer->input.gesture = GESTURE_NONE;
    explorer->is_a_place = false;
}

void explorer_jump(Explorer *explorer, const Location *location)
{
    stop_moving(explorer);
    background_tasks_cancel(explorer);
    if (location != &explorer->location)
        location_copy(&explorer->location, location);
    view_copy(&explorer->last_view, &location->view);
    explorer->limit = location->limit;
    explorer->limit_by_hand = explorer->paused = false;
    explorer->keep_fit = location->colouring.fit.base != 0;
    explorer->moved_ms = -INFINITY;
    explorer->jump++;
}

void explorer_go_to(Explorer *explorer, const Location *location)
{
    history_leave(&explorer->history, &explorer->location);
    explorer_jump(explorer, location);
}

void explorer_take_control(Explorer *explorer)
{
    explorer->transition.active = explorer->autopilot.active = false;
    explorer->is_a_place |= clock_ms() - explorer->moved_ms > PAUSE_THAT_MAKES_A_PLACE_MS;
}

void explorer_travel(Explorer *explorer, const View *destination)
{
    const View *view = &explorer->location.view;
    double doublings = fabs(magnitude_log2(magnitude_divide(destination->zoom, view->zoom)));
    history_leave(&explorer->history, &explorer->location);
    stop_moving(explorer);
    transition_start(&explorer->transition, view, explorer->gl_window.height, destination,
                     fmin(0.2 + 0.35 * pow(doublings, 0.65), 20), true);
    explorer->arrival_period = 0;
}

MotionControls explorer_motion_controls(const Explorer *explorer)
{
    const Input *input = &explorer->input;
    return (MotionControls){explorer->preferences.flight_speed, input->modifiers & KMOD_SHIFT, input->x,
                            input->y};
}

void view_show_whole_set(View *view)
{
    View whole;
    view_init(&whole);
    if (view->is_julia)
        julia_frame(&whole, view->julia_re, view->julia_im);
    view_copy(view, &whole);
    view_clear(&whole);
}

static void go_home(Explorer *explorer)
{
    Location home;
    location_init(&home);
    home.escape_radius = explorer->location.escape_radius;
    home.colouring = explorer->location.colouring;
    home.colouring.fit = (ColourFit){0};
    view_copy(&home.view, &explorer->location.view);
    view_show_whole_set(&home.view);
    explorer_go_to(explorer, &home);
    location_clear(&home);
}

static void go_through_history(Explorer *explorer, bool forward)
{
    if (history_go(&explorer->history, forward, &explorer->location))
        explorer_jump(explorer, &explorer->location);
}

static void toggle_autopilot(Explorer *explorer)
{
    bool was_active = explorer->autopilot.active;
    stop_moving(explorer);
    if (was_active)
        return;
    explorer_take_control(explorer);
    autopilot_start(&explorer->autopilot, &explorer->location.view, explorer->gl_window.height,
                    explorer->input.x, explorer->input.y);
}

static void scale_limit(Explorer *explorer, bool up)
{
    uint64_t limit = explorer->location.limit;
    if (limit != LOCATION_AUTOMATIC_LIMIT) // which it is until the first picture
        explorer_set_limit(explorer, up ? 2 * limit : SDL_max(limit / 2, 1));
}

// Stops one thing: what moves or searches, or else what the panels show, or else the computing.
static void cancel(Explorer *explorer)
{
    bool is_busy = explorer->transition.active || explorer->autopilot.active ||
                   explorer->finder.task.active || explorer->loader.task.active ||
                   explorer->input.gesture == GESTURE_BOX;
    stop_moving(explorer);
    background_tasks_cancel(explorer);
    if (is_busy || panels_act(explorer->panels, ACTION_CANCEL) || explorer->canvas->status.idle)
        return;
    explorer->paused = true;
    explorer->screenshots_wanted = 0;
    if (!explorer->canvas->status.complete)
        explorer_say(explorer, false, "Stopped. Move the view to carry on.");
}

static void tap(Explorer *explorer, Action action)
{
    MotionControls controls = explorer_motion_controls(explorer);
    explorer_take_control(explorer);
    motion_press(&explorer->motion, action);
    motion_release(&explorer->motion, action, &controls);
}

static void ask_for_screenshot(Explorer *explorer)
{
    explorer->screenshots_wanted++;
    explorer->paused = false;
    if (!explorer->canvas->status.complete && !explorer->in_flight)
        explorer_say(explorer, false, "The screenshot will be saved once the picture is finished.");
}

static void paste(Explorer *explorer)
{
    char *text = SDL_GetClipboardText();
    explorer_paste(explorer, text ? text : "");
    SDL_free(text);
}

void explorer_act(Explorer *explorer, Action action)
{
    Error error;
    switch (action) {
    case ACTION_HOME:
        go_home(explorer);
        break;
    case ACTION_UPRIGHT:
        explorer_take_control(explorer);
        explorer->location.view.matrix = (Matrix){1, 0, 0, 1};
        break;
    case ACTION_BACK:
    case ACTION_FORWARD:
        go_through_history(explorer, action == ACTION_FORWARD);
        break;
    case ACTION_FIND:
    case ACTION_FIND_HALF_WAY:
        explorer_find(explorer, action == ACTION_FIND_HALF_WAY);
        break;
    case ACTION_AUTOPILOT:
        toggle_autopilot(explorer);
        break;
    case ACTION_JULIA_INSET:
        julia_toggle_inset(explorer);
        break;
    case ACTION_JULIA_ENTER:
        julia_enter_or_leave(explorer);
        break;
    case ACTION_LIMIT_UP:
    case ACTION_LIMIT_DOWN:
        scale_limit(explorer, action == ACTION_LIMIT_UP);
        break;
    case ACTION_LIMIT_AUTOMATIC:
        explorer_set_limit(explorer, LOCATION_AUTOMATIC_LIMIT);
        break;
    case ACTION_CANCEL:
        cancel(explorer);
        break;
    case ACTION_COPY:
        explorer_copy(explorer);
        break;
    case ACTION_PASTE:
        paste(explorer);
        break;
    case ACTION_SCREENSHOT:
        ask_for_screenshot(explorer);
        break;
    case ACTION_FULL_SCREEN:
        if (!gl_window_toggle_full_screen(&explorer->gl_window, &error))
            explorer_say(explorer, true, "%s", error.text);
        break;
    case ACTION_QUIT:
        explorer->quitting = true;
        break;
    default:
        if (action_is_held(action))
            tap(explorer, action);
        else if (action_is_for_panels(action))
            panels_act(explorer->panels, action);
    }
}
