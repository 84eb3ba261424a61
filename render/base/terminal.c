#include "render/base/terminal.h"

#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/base/platform.h"

#include <string.h>

#define QUIET_MS 300.0 // quick work shows nothing
#define REFRESH_MS 100.0
#define ESTIMATE_AFTER_MS 2000.0
#define BAR_WIDTH 24

static void describe_time_left(const TerminalProgress *state, double now, char *text, size_t capacity)
{
    double elapsed = now - state->activity_started_ms;
    double done = state->share - state->activity_first_share;
    text[0] = '\0';
    if (elapsed < ESTIMATE_AFTER_MS || done < 1e-4)
        return;
    double seconds = elapsed / done * (1 - state->share) / 1e3;
    if (seconds < 90)
        snprintf(text, capacity, ", %.0f s left", seconds);
    else if (seconds < 90 * 60)
        snprintf(text, capacity, ", %.0f min left", seconds / 60);
    else
        snprintf(text, capacity, ", %.1f h left", seconds / 3600);
}

static void show(const TerminalProgress *state, double now)
{
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 0.5 < state->share * BAR_WIDTH ? '#' : '.';
    char time_left[32];
    describe_time_left(state, now, time_left, sizeof time_left);
    char line[128];
    snprintf(line, sizeof line, "%.30s [%s] %3.0f %%%s", state->activity, bar, 100 * state->share, time_left);
    log_status(line);
}

static bool report(void *context, const char *activity, double share)
{
    TerminalProgress *state = context;
    double now = clock_ms();
    share = share > 0 ? SDL_min(share, 1) : 0;
    if (share < state->share || strcmp(activity, state->activity) != 0) {
        state->activity = activity;
        state->activity_started_ms = now;
        state->activity_first_share = share;
    }
    state->share = share;
    if (now - state->started_ms >= QUIET_MS && now - state->shown_ms >= REFRESH_MS) {
        state->shown_ms = now;
        show(state, now);
    }
    return !platform_interrupted();
}

Progress terminal_progress_begin(TerminalProgress *state)
{
    platform_catch_interrupt();
    *state = (TerminalProgress){.activity = "", .started_ms = clock_ms()};
    return (Progress){.report = report, .context = state};
}

void terminal_progress_end(void)
{
    log_status("");
}
