#include "app/panels/io_queue.h"

#include <SDL_events.h>
#include <SDL_thread.h>
#include <stdlib.h>

struct IoQueue {
    SDL_Thread *thread;
    SDL_mutex *lock;
    SDL_cond *changed;
    IoTask *oldest, *waiting, *newest; // one list; those before `waiting` have run
    bool closing;
};

void wake_window(void)
{
    SDL_Event event = {.type = SDL_USEREVENT};
    SDL_PushEvent(&event);
}

static int run_io_queue(void *context)
{
    IoQueue *io_queue = context;
    SDL_LockMutex(io_queue->lock);
    while (io_queue->waiting || !io_queue->closing) {
        IoTask *task = io_queue->waiting;
        if (!task) {
            SDL_CondWait(io_queue->changed, io_queue->lock);
            continue;
        }
        SDL_UnlockMutex(io_queue->lock);
        if (task->run(task, &task->error))
            task->error.kind = ERROR_NONE;
        SDL_LockMutex(io_queue->lock);
        io_queue->waiting = task->next;
        if (task->finish)
            wake_window();
    }
    SDL_UnlockMutex(io_queue->lock);
    return 0;
}

IoQueue *io_queue_open(Error *error)
{
    IoQueue *io_queue = calloc(1, sizeof *io_queue);
    if (!io_queue) {
        error_no_memory(error, "the panels");
        return NULL;
    }
    io_queue->lock = SDL_CreateMutex();
    io_queue->changed = SDL_CreateCond();
    if (io_queue->lock && io_queue->changed)
        io_queue->thread = SDL_CreateThread(run_io_queue, "panel files", io_queue);
    if (io_queue->thread)
        return io_queue;
    error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
    io_queue_close(io_queue, NULL);
    return NULL;
}

void io_queue_close(IoQueue *io_queue, void *context)
{
    if (!io_queue)
        return;
    if (io_queue->thread) {
        SDL_LockMutex(io_queue->lock);
        io_queue->closing = true;
        SDL_CondSignal(io_queue->changed);
        SDL_UnlockMutex(io_queue->lock);
        SDL_WaitThread(io_queue->thread, NULL);
        io_queue_collect(io_queue, context);
        while (io_queue->waiting) { // posted by those that have just finished
            run_io_queue(io_queue);
            io_queue_collect(io_queue, context);
        }
    }
    SDL_DestroyCond(io_queue->changed);
    SDL_DestroyMutex(io_queue->lock);
    free(io_queue);
}

void io_queue_post(IoQueue *io_queue, IoTask *task)
{
    task->next = NULL;
    SDL_LockMutex(io_queue->lock);
    if (io_queue->oldest)
        io_queue->newest->next = task;
    else
        io_queue->oldest = task;
    io_queue->newest = task;
    if (!io_queue->waiting)
        io_queue->waiting = task;
    SDL_CondSignal(io_queue->changed);
    SDL_UnlockMutex(io_queue->lock);
}

static IoTask *take_done(IoQueue *io_queue)
{
    SDL_LockMutex(io_queue->lock);
    IoTask *task = io_queue->oldest == io_queue->waiting ? NULL : io_queue->oldest;
    if (task)
        io_queue->oldest = task->next;
    SDL_UnlockMutex(io_queue->lock);
    return task;
}

void io_queue_collect(IoQueue *io_queue, void *context)
{
    for (IoTask *task = take_done(io_queue); task; task = take_done(io_queue)) {
        if (task->finish)
            task->finish(task, context);
        free(task);
    }
}
