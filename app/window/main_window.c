#include "app/window/main_window.h"

#include "render/base/clock.h"
#include "render/base/log.h"

#include <stdlib.h>

#define LONGEST_STEP_SECONDS 1 // a longer stall, as at a breakpoint, does not fling the view away
enum { FRAMES_AFTER_EVENT = 3, LONGEST_WAIT_MS = 250 };

MainWindow *main_window_open(const ExplorerOptions *options, const Location *location, Error *error)
{
    MainWindow *window = calloc(1, sizeof *window);
    if (!window) {
        error_no_memory(error, "the window");
        return NULL;
    }
    Explorer *explorer = window->explorer = explorer_open(options, location, error);
    if (explorer)
        window->panels = panels_open(explorer->gl_window.window, explorer, error);
    if (!window->panels) {
        main_window_close(window);
        return NULL;
    }
    explorer->options.samples = options->samples; // over the preference that the panels have restored
    explorer->frames_due = FRAMES_AFTER_EVENT;
    window->input = (Input){.explorer = explorer, .panels = window->panels};
    return window;
}

void main_window_close(MainWindow *window)
{
    if (!window)
        return;
    input_clear(&window->input);
    panels_close(window->panels);
    explorer_close(window->explorer);
    free(window);
}

// The next frame draws everything again, so no failure here ends the program.
static void draw(MainWindow *window)
{
    Explorer *explorer = window->explorer;
    Error error;
    if (!explorer_draw(explorer, &error))
        log_notice("%s", error.text);
    input_draw(&window->input);
    if (panels_draw(window->panels))
        explorer->frames_due = SDL_max(explorer->frames_due, 1);
    if (!gl_check("drawing the panels", &error))
        log_notice("%s", error.text);
}

bool main_window_frame(MainWindow *window, Error *error)
{
    Explorer *explorer = window->explorer;
    double now = clock_ms(), seconds = fmin((now - explorer->frame_started_ms) / 1e3, LONGEST_STEP_SECONDS);
    // At rest, the time since the last frame was sleep, not motion.
    bool has_slept = explorer->navigation.velocity.at_rest && !explorer->navigation.autopilot.active;
    if (has_slept || explorer->frame_started_ms == 0)
        seconds = explorer->gl_window.frame_ms / 1e3;
    explorer->frame_started_ms = now;
    explorer->frames_due = SDL_max(explorer->frames_due - 1, 0);
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_WINDOWEVENT)
            gl_window_measure(&explorer->gl_window);
        screen_saver_event(&window->screen_saver, &event);
        input_event(&window->input, &event);
        explorer->frames_due = FRAMES_AFTER_EVENT;
    }
    input_tick(&window->input);
    screen_saver_update(&window->screen_saver, explorer, window->panels);
    if (!explorer_update(explorer, seconds, error))
        return false;
    draw(window);
    explorer->frame_cost_ms = clock_ms() - now;
    SDL_GL_SwapWindow(explorer->gl_window.window);
    return true;
}

bool main_window_wait(const MainWindow *window)
{
    const Explorer *explorer = window->explorer;
    double spent = clock_ms() - explorer->frame_started_ms, period = explorer->gl_window.frame_ms;
    if (explorer_is_idle(explorer)) {
        if (!SDL_WaitEventTimeout(NULL, LONGEST_WAIT_MS))
            return false;
    } else if (!explorer_is_animating(explorer) && !explorer->options.scheduler.synchronous) {
        // Only progress is to be shown. Where drawing takes the processor, leave most of it to the engine.
        bool draws_on_cpu = explorer->canvas->pixels.route == ROUTE_HOST;
        SDL_WaitEventTimeout(NULL, (int)(draws_on_cpu ? fmin(2 * spent, 200) : 1));
    }
    // Where the swap does not wait for the display, this does.
    double early = period - 1 - (clock_ms() - explorer->frame_started_ms);
    if (early >= 1)
        SDL_Delay((Uint32)early);
    return true;
}
