// The explorer's share of each frame: moving the view, and updating and drawing the picture.
#include "app/explorer/explorer_state.h"

#include "render/base/log.h"

#define FLAT_DENSITY 0.02 // of the suitable one
#define FAR_DOUBLINGS 8

// After OpenGL's failure, which `error` holds, the view is drawn again from nothing. If that fails too, it
// waits for the user, who may make the window smaller.
static bool replace_canvas(Explorer *explorer, Error *error)
{
    Error cause = *error;
    if (!explorer_open_canvas(explorer, error))
        return false;
    explorer->frames_due = SDL_max(explorer->frames_due, 2);
    explorer->navigation.paused = ++explorer->canvases_lost > 1;
    if (explorer->navigation.paused) {
        explorer->screenshots_wanted = 0;
        explorer_say(explorer, true, "%s; move the view or shrink the window to try again", cause.text);
    } else {
        log_notice("%s", cause.text);
    }
    return true;
}

static bool update_picture(Explorer *explorer, Error *error)
{
    Navigation *navigation = &explorer->navigation;
    Location *location = &navigation->location;
    Canvas *canvas = explorer->canvas;
    RenderRequest request = {
        .scene = location_scene(location, explorer->gl_window.width, explorer->gl_window.height),
        .features = colouring_features(&location->colouring) | unskew_features(explorer),
        .velocity = navigation->velocity,
        .jump = navigation->jump};
    const RenderRequest *last = &canvas->request;
    if (last->serial != 0 &&
        (last->scene.width != request.scene.width || last->scene.height != request.scene.height ||
         last->features != request.features))
        navigation->paused = false;
    request.scene.limit = navigation->limit;
    request.paused = navigation->paused;
    bool is_frozen = explorer->status.fit_is_frozen && location->colouring.fit.base != 0;
    Appearance appearance = {&location->colouring, navigation->keep_fit || is_frozen,
                             explorer_preferences(explorer).samples, explorer->measure_sharpness};
    unsigned gl_errors = gl_error_count();
    if (!canvas_update(canvas, &request, &appearance, error))
        return gl_error_count() != gl_errors && replace_canvas(explorer, error);
    if (canvas->status.complete)
        explorer->canvases_lost = 0;
    if (canvas->status.is_current) {
        location->limit = navigation->limit != LOCATION_AUTOMATIC_LIMIT ? navigation->limit
                                                                        : canvas->status.scheduler.limit;
        location->colouring.fit = canvas->colouring.fit;
    }
    julia_update_inset(explorer);
    return true;
}

// Far out from its place the counts are so much lower that an imported mapping may give them all one colour.
static void drop_flat_mapping(Explorer *explorer)
{
    Navigation *navigation = &explorer->navigation;
    Colouring *colouring = &navigation->location.colouring;
    double depth = magnitude_log2(navigation->location.view.zoom);
    if (!layer_mapping_is_imported(&colouring->layers[0]) || !explorer->canvas->status.complete ||
        depth > fmin(navigation->jump_depth / 2, navigation->jump_depth - FAR_DOUBLINGS) ||
        layer_density(&colouring->layers[0], &colouring->fit) >
            FLAT_DENSITY * layer_suitable_density(&colouring->layers[0], &colouring->fit))
        return;
    colouring_leave_place(colouring);
    explorer_say(explorer, false, "The file's mapping shows nothing here, so the automatic one is in use.");
}

static void tell_zoom_stop(Explorer *explorer)
{
    if (explorer->navigation.zoom_stop == ZOOM_DEEPEST)
        explorer_say(explorer, false, "This is the limit of zoom, 1e%d.", VIEW_MAX_ZOOM_LOG10);
    else if (explorer->navigation.zoom_stop == ZOOM_WIDEST)
        explorer_say(explorer, false, "This is the limit of zooming out.");
}

static double picture_blur(const Canvas *canvas)
{
    return !canvas->status.is_current ? INFINITY
           : canvas->status.complete  ? 1
                                      : canvas->status.scheduler.blur;
}

static void tell_autopilot_failure(Explorer *explorer)
{
    Error *failure = &explorer->navigation.autopilot.failure;
    if (failure->kind != ERROR_NONE)
        explorer_say(explorer, true, "the autopilot has stopped: %s", failure->text);
    failure->kind = ERROR_NONE;
}

bool explorer_update(Explorer *explorer, double seconds, Error *error)
{
    background_tasks_poll(explorer);
    NavigationStep step = {explorer->frame_started_ms,         seconds,
                           explorer->gl_window.width,          explorer->gl_window.height,
                           explorer_motion_controls(explorer), picture_blur(explorer->canvas)};
    ZoomStop last_stop = explorer->navigation.zoom_stop;
    const View *view = &explorer->navigation.location.view;
    Magnitude zoom = view->zoom;
    navigation_step(&explorer->navigation, &step);
    unskew_step(explorer, magnitude_log2(magnitude_divide(view->zoom, zoom)));
    if (explorer->navigation.zoom_stop != last_stop)
        tell_zoom_stop(explorer);
    tell_autopilot_failure(explorer);
    drop_flat_mapping(explorer);
    if (!update_picture(explorer, error))
        return false;
    if (previews_tend(&explorer->previews, explorer->canvas, &explorer->navigation.location))
        explorer->frames_due = SDL_max(explorer->frames_due, 2);
    marks_tend(explorer);
    pointer_readout_tend(explorer);
    screenshots_tend(explorer);
    status_update(explorer);
    return true;
}

bool explorer_draw(const Explorer *explorer, Error *error)
{
    Viewport whole = {0, 0, explorer->gl_window.width, explorer->gl_window.height};
    return canvas_draw(explorer->canvas, whole, error) && julia_draw_inset(explorer, error);
}

bool explorer_is_animating(const Explorer *explorer)
{
    return !explorer->navigation.velocity.at_rest || explorer->navigation.transition.active ||
           explorer->navigation.autopilot.active || explorer->navigation.playback.active ||
           explorer->frames_due > 0;
}

bool explorer_is_idle(const Explorer *explorer)
{
    return !explorer_is_animating(explorer) && explorer->canvas->status.idle &&
           (!julia_inset_is_shown(explorer) || explorer->inset.canvas->status.idle) &&
           !explorer->finder.task.active && !explorer->loader.task.active &&
           explorer->navigation.unskew_rounds == 0 && !explorer->previews.task.active &&
           !explorer->marks.task.active && !explorer->readout.task.active &&
           !screenshots_are_under_way(explorer);
}
