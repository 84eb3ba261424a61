// The window's life: opening, each frame, sleeping between frames, and closing.
#include "app/explorer/explorer_state.h"

#include "render/base/clock.h"

#include <stdlib.h>

#define REST_AFTER_MS 60       // a pause this long in a drag starts the exact picture
#define LONGEST_STEP_SECONDS 1 // a longer stall, as at a breakpoint, does not fling the view away
#define DEFAULT_FLIGHT_SPEED 2.0
enum { DEFAULT_SAMPLES = 16, FRAMES_AFTER_EVENT = 3 };

#if defined(NDEBUG)
#define DEBUG_CONTEXT false
#else
#define DEBUG_CONTEXT true
#endif

static void init_parts(Explorer *explorer, const Options *options)
{
    explorer->devices = options->devices;
    explorer->capture_folder = options->capture_dir;
    explorer->synchronous = options->synchronous;
    explorer->preferences = (ExplorerPreferences){DEFAULT_FLIGHT_SPEED, DEFAULT_SAMPLES};
    explorer->status.method = "";
    explorer->frames_due = FRAMES_AFTER_EVENT;
    location_init(&explorer->location);
    location_init(&explorer->outer);
    view_init(&explorer->entered);
    view_init(&explorer->last_view);
    view_init(&explorer->inset.view);
    transition_init(&explorer->transition);
    autopilot_init(&explorer->autopilot);
    explorer->autopilot.seed = SDL_GetPerformanceCounter();
    background_tasks_init(explorer);
    for (int i = 0; i < MOST_SCREENSHOTS; i++)
        location_init(&explorer->screenshots[i].location);
}

static bool open_parts(Explorer *explorer, const Options *options, Error *error)
{
    if (options->synchronous)
        SDL_setenv("CUDA_LAUNCH_BLOCKING", "1", true);
    SchedulerOptions scheduler = {options->devices, options->fp64, options->via_host, options->synchronous};
    if (!gl_window_open(&explorer->gl_window, options->size.width, options->size.height,
                        DEBUG_CONTEXT || options->verbose, error) ||
        !canvas_choose_devices(&scheduler, error))
        return false;
    explorer->canvas = canvas_open(&scheduler, error);
    if (!explorer->canvas)
        return false;
    explorer->panels = panels_open(explorer->gl_window.window, explorer, error);
    explorer->given_samples = options->samples;
    return explorer->panels != NULL;
}

Explorer *explorer_open(const Options *options, const Location *location, Error *error)
{
    Explorer *explorer = calloc(1, sizeof *explorer);
    if (!explorer) {
        error_no_memory(error, "the window");
        return NULL;
    }
    init_parts(explorer, options);
    explorer_jump(explorer, location);
    explorer->limit_by_hand = options->edit.iterations && location->limit != LOCATION_AUTOMATIC_LIMIT;
    if (open_parts(explorer, options, error))
        return explorer;
    explorer_close(explorer);
    return NULL;
}

void explorer_close(Explorer *explorer)
{
    if (!explorer)
        return;
    screenshots_destroy(explorer);
    panels_close(explorer->panels);
    background_tasks_destroy(explorer);
    canvas_close(explorer->inset.canvas);
    canvas_close(explorer->canvas);
    gl_window_close(&explorer->gl_window);
    history_clear(&explorer->history);
    autopilot_clear(&explorer->autopilot);
    transition_clear(&explorer->transition);
    view_clear(&explorer->inset.view);
    view_clear(&explorer->last_view);
    view_clear(&explorer->entered);
    location_clear(&explorer->outer);
    location_clear(&explorer->location);
    free(explorer);
}

static void remember_last_view(Explorer *explorer)
{
    Location left;
    location_init(&left);
    location_copy(&left, &explorer->location);
    view_copy(&left.view, &explorer->last_view);
    history_leave(&explorer->history, &left);
    location_clear(&left);
    explorer->is_a_place = false;
}

// Lets go of what belonged to the view that has just been left.
static void note_motion(Explorer *explorer, bool on_transition)
{
    View *view = &explorer->location.view;
    if (view_equal(view, &explorer->last_view))
        return;
    if (explorer->is_a_place)
        remember_last_view(explorer);
    bool zoomed = magnitude_log2(magnitude_divide(view->zoom, explorer->last_view.zoom)) != 0;
    bool to_minibrot = on_transition && explorer->arrival_period != 0;
    if (zoomed && !explorer->limit_by_hand && !to_minibrot)
        explorer->limit = LOCATION_AUTOMATIC_LIMIT;
    explorer->location.period = to_minibrot ? explorer->arrival_period : 0;
    explorer->keep_fit = explorer->paused = false;
    explorer->moved_ms = explorer->frame_started_ms;
    view_copy(&explorer->last_view, view);
}

static void move_view(Explorer *explorer, double seconds)
{
    View *view = &explorer->location.view;
    ViewVelocity *velocity = &explorer->velocity;
    int height = explorer->gl_window.height;
    MotionControls controls = explorer_motion_controls(explorer);
    *velocity =
        (ViewVelocity){.focus_x = explorer->input.x, .focus_y = explorer->input.y, .zoom_left = INFINITY};
    bool on_transition = explorer->transition.active, moving = true;
    if (on_transition)
        transition_step(&explorer->transition, seconds, view, height, velocity);
    else if (explorer->autopilot.active)
        autopilot_step(&explorer->autopilot, explorer->canvas->scheduler_thread, controls.flight_speed,
                       seconds, view, &(Scene){.width = explorer->gl_window.width, .height = height},
                       velocity);
    else
        moving = motion_step(&explorer->motion, &controls, seconds, view, height, velocity);
    explorer->in_flight = on_transition || explorer->autopilot.active || motion_is_held(&explorer->motion);
    view_keep_within_bounds(view);
    note_motion(explorer, on_transition);
    velocity->at_rest = !moving && explorer->frame_started_ms - explorer->moved_ms >= REST_AFTER_MS;
}

static bool update_picture(Explorer *explorer, Error *error)
{
    Location *location = &explorer->location;
    Canvas *canvas = explorer->canvas;
    RenderRequest request = {
        .scene = location_scene(location, explorer->gl_window.width, explorer->gl_window.height),
        .features = colouring_features(&location->colouring),
        .velocity = explorer->velocity,
        .jump = explorer->jump};
    const RenderRequest *last = &canvas->request;
    if (last->scene.width != request.scene.width || last->scene.height != request.scene.height ||
        last->features != request.features)
        explorer->paused = false;
    request.scene.limit = explorer->limit;
    request.paused = explorer->paused;
    Appearance appearance = {&location->colouring, explorer->keep_fit, explorer_preferences(explorer).samples,
                             explorer->measure_sharpness};
    if (!canvas_update(canvas, &request, &appearance, error))
        return false;
    if (canvas->status.is_current) {
        location->limit = explorer->limit != LOCATION_AUTOMATIC_LIMIT ? explorer->limit
                                                                      : canvas->status.scheduler_thread.limit;
        location->colouring.fit = canvas->colouring.fit;
    }
    julia_update_inset(explorer);
    return true;
}

static bool draw(Explorer *explorer, Error *error)
{
    const GlWindow *gl_window = &explorer->gl_window;
    if (!canvas_draw(explorer->canvas, (Viewport){0, 0, gl_window->width, gl_window->height}, error) ||
        !julia_draw_inset(explorer, error))
        return false;
    input_draw(explorer);
    if (panels_draw(explorer->panels))
        explorer->frames_due = SDL_max(explorer->frames_due, 1);
    return gl_check("drawing the panels", error);
}

bool explorer_frame(Explorer *explorer, Error *error)
{
    double now = clock_ms(), seconds = fmin((now - explorer->frame_started_ms) / 1e3, LONGEST_STEP_SECONDS);
    if (explorer->velocity.at_rest || explorer->frame_started_ms == 0) // the time since was sleep, not motion
        seconds = explorer->gl_window.frame_ms / 1e3;
    explorer->frame_started_ms = now;
    explorer->frames_due = SDL_max(explorer->frames_due - 1, 0);
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_WINDOWEVENT)
            gl_window_measure(&explorer->gl_window);
        input_event(explorer, &event);
        explorer->frames_due = FRAMES_AFTER_EVENT;
    }
    background_tasks_poll(explorer);
    move_view(explorer, seconds);
    if (!update_picture(explorer, error))
        return false;
    screenshots_tend(explorer);
    status_update(explorer);
    if (!draw(explorer, error))
        return false;
    explorer->frame_cost_ms = clock_ms() - now;
    SDL_GL_SwapWindow(explorer->gl_window.window);
    return true;
}

static bool is_animating(const Explorer *explorer)
{
    return !explorer->velocity.at_rest || explorer->frames_due > 0;
}

bool explorer_is_idle(const Explorer *explorer)
{
    return !is_animating(explorer) && explorer->canvas->status.idle &&
           (!julia_inset_is_shown(explorer) || explorer->inset.canvas->status.idle) &&
           !explorer->finder.task.active && !explorer->loader.task.active &&
           !screenshots_are_under_way(explorer);
}

void explorer_wait(const Explorer *explorer)
{
    double spent = clock_ms() - explorer->frame_started_ms, period = explorer->gl_window.frame_ms;
    if (explorer_is_idle(explorer)) {
        SDL_WaitEvent(NULL);
    } else if (!is_animating(explorer) && !explorer->synchronous) {
        // Only progress is to be shown. Where drawing takes the processor, leave most of it to the engine.
        bool draws_on_cpu = explorer->canvas->pixels.route == ROUTE_HOST;
        SDL_WaitEventTimeout(NULL, (int)(draws_on_cpu ? fmin(2 * spent, 200) : 1));
    }
    // Where the swap does not wait for the display, this does.
    double early = period - 1 - (clock_ms() - explorer->frame_started_ms);
    if (early >= 1)
        SDL_Delay((Uint32)early);
}
