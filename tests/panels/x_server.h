// An X server of a test's own, and real input for it. POSIX only.
#pragma once

#include "render/base/platform.h"

// Starts Xvfb on a free display of 800x600, and makes it this process's. NULL if it or xdotool is missing.
// End it with child_kill.
Child *x_server_start(void);

// Runs xdotool on the current display with this command line, split at blanks. `output`, which may be NULL,
// gets the start of what it prints. Any thread may call it.
bool xdotool_run(const char *line, char *output, size_t capacity, Error *error);

// Runs an xdotool command line, split at blanks, and returns once the server has carried it out.
void x_server_send(const char *format, ...) SDL_PRINTF_VARARG_FUNC(1);
