#include "render/base/task.h"

#include "render/base/clock.h"

#include <stdio.h>

#include <mpfr.h>

static bool report(void *context, const char *activity, double share)
{
    Task *task = context;
    SDL_AtomicSetPtr(&task->activity, (void *)activity);
    SDL_AtomicSet(&task->millionths, (int)(share * 1e6));
    return !SDL_AtomicGet(&task->cancelled);
}

static int run(void *context)
{
    Task *task = context;
    Progress progress = {report, task};
    task->succeeded = task->function(task->context, &progress, &task->error);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    SDL_AtomicSet(&task->done, 1);
    return 0;
}

void task_start(Task *task, const char *name, TaskFunction function, void *context, bool synchronous)
{
    *task = (Task){.active = true, .started_ms = clock_ms(), .function = function, .context = context};
    SDL_Thread *thread = synchronous ? NULL : SDL_CreateThread(run, name, task);
    task->thread = thread;
    if (!thread)
        run(task);
}

bool task_is_done(Task *task)
{
    return task->active && SDL_AtomicGet(&task->done);
}

const char *task_progress(Task *task, double *share)
{
    *share = SDL_AtomicGet(&task->millionths) / 1e6;
    return SDL_AtomicGetPtr(&task->activity);
}

void task_cancel(Task *task)
{
    SDL_AtomicSet(&task->cancelled, 1);
}

bool task_finish(Task *task, Error *error)
{
    SDL_WaitThread(task->thread, NULL);
    task->thread = NULL;
    task->active = false;
    if (SDL_AtomicGet(&task->cancelled))
        return error_set(error, ERROR_CANCELLED, "cancelled");
    if (!task->succeeded)
        *error = task->error;
    return task->succeeded;
}

void task_abandon(Task *task)
{
    if (!task->active)
        return;
    Error ignored;
    task_cancel(task);
    task_finish(task, &ignored);
}
