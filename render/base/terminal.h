// A command's Progress: a line on stderr when that is a terminal, and Ctrl-C as the way to cancel.
#pragma once

#include "render/base/progress.h"

typedef struct TerminalProgress {
    const char *activity;
    double started_ms, shown_ms;
    double activity_started_ms, activity_first_share, share;
} TerminalProgress;

// Starts catching Ctrl-C. The result points at `state`, and serves one thread at a time.
Progress terminal_progress_begin(TerminalProgress *state);

// Wipes the line; call it before printing a result.
void terminal_progress_end(void);
