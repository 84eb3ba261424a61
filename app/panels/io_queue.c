#include "app/panels/io_queue.h"

#include <SDL_events.h>
#include <SDL_thread.h>
#include <stdlib.h>

struct Errands {
    SDL_Thread *thread;
    SDL_mutex *lock;
    SDL_cond *changed;
    Errand *oldest, *waiting, *newest; // one list; those before `waiting` have run
    bool closing;
};

void wake_window(void)
{
    SDL_Event event = {.type = SDL_USEREVENT};
    SDL_PushEvent(&event);
}

static int run_errands(void *context)
{
    Errands *errands = context;
    SDL_LockMutex(errands->lock);
    while (errands->waiting || !errands->closing) {
        Errand *errand = errands->waiting;
        if (!errand) {
            SDL_CondWait(errands->changed, errands->lock);
            continue;
        }
        SDL_UnlockMutex(errands->lock);
        if (errand->run(errand, &errand->error))
            errand->error.kind = ERROR_NONE;
        SDL_LockMutex(errands->lock);
        errands->waiting = errand->next;
        if (errand->finish)
            wake_window();
    }
    SDL_UnlockMutex(errands->lock);
    return 0;
}

Errands *errands_open(Error *error)
{
    Errands *errands = calloc(1, sizeof *errands);
    if (!errands) {
        error_no_memory(error, "the panels");
        return NULL;
    }
    errands->lock = SDL_CreateMutex();
    errands->changed = SDL_CreateCond();
    if (errands->lock && errands->changed)
        errands->thread = SDL_CreateThread(run_errands, "panel files", errands);
    if (errands->thread)
        return errands;
    error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
    errands_close(errands, NULL);
    return NULL;
}

void errands_close(Errands *errands, void *context)
{
    if (!errands)
        return;
    if (errands->thread) {
        SDL_LockMutex(errands->lock);
        errands->closing = true;
        SDL_CondSignal(errands->changed);
        SDL_UnlockMutex(errands->lock);
        SDL_WaitThread(errands->thread, NULL);
        errands_collect(errands, context);
    }
    SDL_DestroyCond(errands->changed);
    SDL_DestroyMutex(errands->lock);
    free(errands);
}

void errands_post(Errands *errands, Errand *errand)
{
    errand->next = NULL;
    SDL_LockMutex(errands->lock);
    if (errands->oldest)
        errands->newest->next = errand;
    else
        errands->oldest = errand;
    errands->newest = errand;
    if (!errands->waiting)
        errands->waiting = errand;
    SDL_CondSignal(errands->changed);
    SDL_UnlockMutex(errands->lock);
}

static Errand *take_done(Errands *errands)
{
    SDL_LockMutex(errands->lock);
    Errand *errand = errands->oldest == errands->waiting ? NULL : errands->oldest;
    if (errand)
        errands->oldest = errand->next;
    SDL_UnlockMutex(errands->lock);
    return errand;
}

void errands_collect(Errands *errands, void *context)
{
    for (Errand *errand = take_done(errands); errand; errand = take_done(errands)) {
        if (errand->finish)
            errand->finish(errand, context);
        free(errand);
    }
}
