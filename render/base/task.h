// One long call on a named thread of its own, which its owner polls and may cancel.
#pragma once

#include "render/base/progress.h"

#include <SDL_atomic.h>
#include <SDL_thread.h>

typedef bool (*TaskFunction)(void *context, const Progress *progress, Error *error);

// Zero it before its first use, and do not move it while it is active.
typedef struct Task {
    bool active; // from task_start to task_finish
    double started_ms;

    TaskFunction function;
    void *context;
    SDL_Thread *thread;
    SDL_atomic_t cancelled, done, millionths;
    void *activity;
    bool succeeded;
    Error error;
} Task;

// Runs the function at once on the calling thread if `synchronous`, or if no thread can be had.
void task_start(Task *task, const char *name, TaskFunction function, void *context, bool synchronous);

bool task_is_done(Task *task); // active, and task_finish would return at once

// The activity that the function last reported, or NULL, and the share of it that is done.
const char *task_progress(Task *task, double *share);

void task_cancel(Task *task); // does not wait

// Waits for an active task and gives its result. A cancelled task always fails, with ERROR_CANCELLED.
bool task_finish(Task *task, Error *error);

// Cancels and waits. Harmless on a task that is not active.
void task_abandon(Task *task);
