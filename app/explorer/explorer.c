// What the user and the panels can ask of the explorer.
#include "app/explorer/explorer_state.h"

#include "app/explorer/skew.h"
#include "render/view/home.h"

#include <SDL_clipboard.h>
#include <SDL_timer.h>

const ExplorerStatus *explorer_status(const Explorer *explorer)
{
    return &explorer->status;
}

const Location *explorer_location(const Explorer *explorer)
{
    return &explorer->navigation.location;
}

History *explorer_history(Explorer *explorer)
{
    return &explorer->navigation.history;
}

DeviceList explorer_devices(const Explorer *explorer)
{
    return explorer->options.scheduler.devices;
}

Fp64Mode explorer_fp64(const Explorer *explorer)
{
    return explorer->canvas->options.fp64;
}

const char *explorer_capture_folder(const Explorer *explorer)
{
    return explorer->options.capture_folder;
}

ExplorerPreferences explorer_preferences(const Explorer *explorer)
{
    ExplorerPreferences preferences = explorer->preferences;
    if (explorer->options.samples)
        preferences.samples = explorer->options.samples;
    return preferences;
}

void explorer_set_preferences(Explorer *explorer, ExplorerPreferences preferences)
{
    explorer->options.samples = 0;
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
    Colouring next = *colouring;
    colouring_inherit_fit(&next, &explorer->navigation.location.colouring);
    explorer->navigation.location.colouring = next;
    explorer->status.colouring_edits++;
}

void explorer_freeze_fit(Explorer *explorer, bool is_frozen)
{
    explorer->status.fit_is_frozen = is_frozen;
    explorer->navigation.keep_fit &= is_frozen;
}

void explorer_choose_layer(Explorer *explorer, int layer)
{
    explorer->loader.chosen_layer = layer;
}

void explorer_set_limit(Explorer *explorer, uint64_t limit)
{
    navigation_set_limit(&explorer->navigation, limit);
}

void explorer_jump(Explorer *explorer, const Location *location)
{
    explorer->status.errors_are_past = true;
    explorer->status.fit_is_frozen = explorer->unskewer.has_goal = false;
    background_tasks_cancel(explorer);
    navigation_jump(&explorer->navigation, location);
}

void explorer_go_to(Explorer *explorer, const Location *location)
{
    history_leave(&explorer->navigation.history, &explorer->navigation.location);
    explorer_jump(explorer, location);
}

void explorer_show_moment(Explorer *explorer, const Timeline *timeline, double seconds)
{
    Navigation *navigation = &explorer->navigation;
    if (!view_equal(&navigation->location.view, &navigation->moment))
        history_leave(&navigation->history, &navigation->location);
    timeline_location(timeline, seconds, &navigation->location);
    explorer_jump(explorer, &navigation->location);
    view_copy(&navigation->moment, &navigation->location.view);
}

void explorer_play(Explorer *explorer, const Tour *tour, double length, double from_seconds)
{
    Playback *playback = &explorer->navigation.playback;
    Error error;
    if (!playback_start(playback, tour, length, from_seconds, &error)) {
        explorer_say(explorer, true, "%s", error.text);
        return;
    }
    explorer_show_moment(explorer, &playback->timeline, from_seconds);
    playback->active = true; // which the jump has stopped
}

void explorer_fly_to(Explorer *explorer, const Location *location)
{
    Navigation *navigation = &explorer->navigation;
    Error error;
    history_leave(&navigation->history, &navigation->location);
    navigation_stop(navigation);
    explorer->status.fit_is_frozen = false;
    if (!playback_start_flight(&navigation->playback, &navigation->location, location, &error))
        explorer_say(explorer, true, "%s", error.text);
}

const Playback *explorer_playback(const Explorer *explorer)
{
    return &explorer->navigation.playback;
}

MotionControls explorer_motion_controls(const Explorer *explorer)
{
    const Pointer *pointer = &explorer->pointer;
    return (MotionControls){explorer->preferences.flight_speed, pointer->modifiers & KMOD_SHIFT, pointer->x,
                            pointer->y};
}

void explorer_show_view(Explorer *explorer, const View *view, bool adds_to_history)
{
    Location next;
    location_init(&next);
    next.escape_radius = explorer->navigation.location.escape_radius;
    next.colouring = explorer->navigation.location.colouring;
    if (next.colouring.layers[0].has_first_count) // Fractint's radius would leave seams in smooth colours
        next.escape_radius = fmax(next.escape_radius, SCENE_DEFAULT_ESCAPE_RADIUS);
    colouring_leave_place(&next.colouring);
    view_copy(&next.view, view);
    if (adds_to_history)
        history_leave(&explorer->navigation.history, &explorer->navigation.location);
    explorer_jump(explorer, &next);
    location_clear(&next);
}

static void go_home(Explorer *explorer)
{
    View home;
    view_init(&home);
    view_copy(&home, &explorer->navigation.location.view);
    view_go_home(&home);
    explorer_show_view(explorer, &home, true);
    view_clear(&home);
}

// A stretch is undone gradually, as it brings in much that was outside the picture.
static void turn_upright(Explorer *explorer)
{
    Navigation *navigation = &explorer->navigation;
    View *view = &navigation->location.view, upright;
    view_init(&upright);
    view_copy(&upright, view);
    upright.matrix = formula_upright_matrix(&view->formula);
    navigation_take_control(navigation);
    if (matrix_stretch_ratio(view->matrix) > 1.01)
        navigation_travel(navigation, &upright, explorer->gl_window.height);
    else
        view->matrix = upright.matrix;
    view_clear(&upright);
}

static void go_through_history(Explorer *explorer, bool forward)
{
    if (history_go(&explorer->navigation.history, forward, &explorer->navigation.location))
        explorer_jump(explorer, &explorer->navigation.location);
}

void explorer_start_autopilot(Explorer *explorer, uint64_t seed, bool aims_at_pointer)
{
    Navigation *navigation = &explorer->navigation;
    const Location *location = &navigation->location;
    navigation_stop(navigation);
    navigation_take_control(navigation);
    background_tasks_cancel(explorer);
    explorer->status.fit_is_frozen = navigation->paused = false;
    if (navigation->limit_source == LIMIT_BY_HAND)
        navigation->limit_source = LIMIT_AUTOMATIC;
    CourseStart start = {.view = &location->view,
                         .limit = location->limit,
                         .escape_radius = location->escape_radius,
                         .seed = seed,
                         .is_aimed = aims_at_pointer,
                         .aim_x = explorer->pointer.x / explorer->gl_window.height,
                         .aim_y = explorer->pointer.y / explorer->gl_window.height};
    autopilot_start(&navigation->autopilot, &start, explorer->options.scheduler.synchronous);
}

static void toggle_autopilot(Explorer *explorer)
{
    if (explorer->navigation.autopilot.active)
        navigation_stop(&explorer->navigation);
    else
        explorer_start_autopilot(explorer, SDL_GetPerformanceCounter(), true);
}

static void scale_limit(Explorer *explorer, bool up)
{
    uint64_t limit = explorer->navigation.location.limit;
    if (limit != LOCATION_AUTOMATIC_LIMIT) // which it is until the first picture
        explorer_set_limit(explorer, up ? 2 * limit : SDL_max(limit / 2, 1));
}

bool explorer_stop_activity(Explorer *explorer)
{
    Navigation *navigation = &explorer->navigation;
    bool was_busy = navigation->transition.active || navigation->playback.active ||
                    navigation->autopilot.active || explorer->finder.task.active ||
                    explorer->loader.task.active || navigation->gesture == GESTURE_BOX ||
                    navigation->unskew_rounds > 0;
    navigation_stop(navigation);
    background_tasks_cancel(explorer);
    return marks_stop(&explorer->marks) || was_busy;
}

void explorer_pause(Explorer *explorer)
{
    if (explorer->canvas->status.idle)
        return;
    explorer->navigation.paused = true;
    explorer->screenshots_wanted = 0;
    if (!explorer->canvas->status.complete)
        explorer_say(explorer, false, "Stopped. Move the view to carry on.");
}

static void tap(Explorer *explorer, Action action)
{
    MotionControls controls = explorer_motion_controls(explorer);
    navigation_take_control(&explorer->navigation);
    motion_press(&explorer->navigation.motion, action);
    motion_release(&explorer->navigation.motion, action, &controls);
}

static void ask_for_screenshot(Explorer *explorer, bool is_copy)
{
    explorer->screenshots_wanted += !(is_copy && explorer->wants_copy);
    explorer->wants_copy |= is_copy;
    explorer->navigation.paused = false;
    if (!explorer->canvas->status.complete && !explorer->navigation.in_flight)
        explorer_say(explorer, false, "The screenshot will be %s once the picture is finished.",
                     is_copy ? "copied" : "saved");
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
        turn_upright(explorer);
        break;
    case ACTION_UNSKEW:
        unskew_start(explorer);
        break;
    case ACTION_BACK:
    case ACTION_FORWARD:
        go_through_history(explorer, action == ACTION_FORWARD);
        break;
    case ACTION_FIND:
        explorer_find(explorer, FIND_MINIBROT);
        break;
    case ACTION_FIND_PART_WAY:
        explorer_find(explorer, FIND_PART_WAY);
        break;
    case ACTION_REPEAT_MORPH:
        explorer_find(explorer, FIND_MORPH);
        break;
    case ACTION_FIND_MISIUREWICZ:
        explorer_find(explorer, FIND_MISIUREWICZ);
        break;
    case ACTION_MARKS:
        marks_toggle(explorer);
        break;
    case ACTION_READOUT:
        explorer->status.shows_readout = !explorer->status.shows_readout;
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
    case ACTION_COPY:
        explorer_copy(explorer);
        break;
    case ACTION_PASTE:
        paste(explorer);
        break;
    case ACTION_SCREENSHOT:
    case ACTION_COPY_PICTURE:
        ask_for_screenshot(explorer, action == ACTION_COPY_PICTURE);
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
    }
}
