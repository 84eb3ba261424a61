// Lets the caller of a long operation follow it and cancel it.
#pragma once

#include "render/base/error.h"

typedef struct Progress {
    // Called on the working thread every few milliseconds, so it must be quick. `activity` is a string
    // literal and `share` runs from 0 to 1 within it. Returns false to cancel.
    bool (*report)(void *context, const char *activity, double share);
    void *context;
} Progress;

// False, with ERROR_CANCELLED, if the caller wants to stop. `progress` may be NULL.
static inline bool progress_report(const Progress *progress, const char *activity, double share, Error *error)
{
    if (!progress || progress->report(progress->context, activity, share))
        return true;
    return error_set(error, ERROR_CANCELLED, "cancelled");
}
