// The doctor's report, which goes to the standard output as it is made, and to a file.
#pragma once

#include "render/base/file.h"
#include "render/base/progress.h"

typedef struct Report {
    Output output;
    Progress progress; // cancels work at Ctrl-C, and once the time is up
    double began_ms;
    int passed, failed, left_out;
} Report;

// Notices go into it too, until it is closed. It must not move.
bool report_open(Report *report, const char *path, Error *error);
bool report_close(Report *report, Error *error); // adds the totals, and puts the file in its place

void report_heading(Report *report, const char *title);
void report_line(Report *report, const char *format, ...) SDL_PRINTF_VARARG_FUNC(2);

// Counts a check. `failure` is read only if it did not pass; a cancelled check counts as left out.
void report_check(Report *report, const char *name, bool passed, const Error *failure);
