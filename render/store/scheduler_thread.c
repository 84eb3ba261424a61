#include "render/store/scheduler_thread.h"

#include <stdlib.h>
#include <string.h>

#define POLL_MS 2

// A request that owns its view.
typedef struct HeldRequest {
    RenderRequest request;
    View view;
} HeldRequest;

struct SchedulerThread {
    SchedulerOptions options;
    Scheduler *scheduler; // its thread's; NULL if it failed to open
    HeldRequest working;
    SDL_Thread *thread; // NULL when synchronous

    SDL_mutex *lock; // guards the rest
    SDL_cond *news;
    HeldRequest latest;
    bool has_request, is_fresh, quitting;
    SchedulerStatus status;
    Sample overview[OVERVIEW_SAMPLES];
    View overview_view;
    uint32_t overview_count;
    Reference *reference;
};

static void hold_request(HeldRequest *held, const RenderRequest *request)
{
    if (held->request.serial != request->serial)
        view_copy(&held->view, request->scene.view);
    held->request = *request;
    held->request.scene.view = &held->view;
}

static bool requests_differ(const RenderRequest *a, const RenderRequest *b)
{
    return a->serial != b->serial || a->pass != b->pass || a->paused != b->paused ||
           a->velocity.at_rest != b->velocity.at_rest || a->velocity.zoom_rate != b->velocity.zoom_rate;
}

// Called with the lock, which it gives up meanwhile.
static SchedulerState run_step(SchedulerThread *self)
{
    Scheduler *scheduler = self->scheduler;
    hold_request(&self->working, &self->latest.request);
    self->is_fresh = false;
    SDL_UnlockMutex(self->lock);

    SchedulerState result = scheduler_step(scheduler, &self->working.request);

    Reference *last = self->reference, *current = scheduler->prefetch.current;
    if (current != last) {
        SDL_LockMutex(self->lock);
        self->reference = current ? reference_retain(current) : NULL;
        SDL_UnlockMutex(self->lock);
        reference_release(last); // which may take a while, so not under the lock
    }

    SDL_LockMutex(self->lock);
    self->status = scheduler->status;
    self->status.idle = result == SCHEDULER_IDLE && !self->is_fresh;
    if (self->overview_count != scheduler->overview_count) {
        self->overview_count = scheduler->overview_count;
        memcpy(self->overview, scheduler->overview, sizeof self->overview);
        view_copy(&self->overview_view, &self->working.view);
    }
    return result;
}

// Opening a device can take seconds, so this too is the thread's work.
static void open_scheduler(SchedulerThread *self)
{
    Error error;
    Scheduler *scheduler = scheduler_open(&self->options, &error);
    SDL_LockMutex(self->lock);
    self->scheduler = scheduler;
    if (scheduler)
        self->status = scheduler->status;
    else
        self->status.failure = error;
    SDL_UnlockMutex(self->lock);
}

static int run(void *context)
{
    SchedulerThread *self = context;
    open_scheduler(self);
    SDL_LockMutex(self->lock);
    while (self->scheduler && !self->quitting) {
        SchedulerState result = self->has_request ? run_step(self) : SCHEDULER_IDLE;
        if (result == SCHEDULER_WAITING && !self->is_fresh && !self->quitting)
            SDL_CondWaitTimeout(self->news, self->lock, POLL_MS);
        while (result == SCHEDULER_IDLE && !self->is_fresh && !self->quitting)
            SDL_CondWait(self->news, self->lock);
    }
    SDL_UnlockMutex(self->lock);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return 0;
}

static bool start(SchedulerThread *self, const SchedulerOptions *options, Error *error)
{
    self->lock = SDL_CreateMutex();
    self->news = SDL_CreateCond();
    if (!self->lock || !self->news)
        return error_no_memory(error, "the scheduler's lock");
    self->options = *options;
    self->status.devices = options->devices;
    if (options->synchronous) {
        open_scheduler(self);
        return true;
    }
    self->thread = SDL_CreateThread(run, "scheduler", self);
    return self->thread || error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
}

SchedulerThread *scheduler_thread_open(const SchedulerOptions *options, Error *error)
{
    SchedulerThread *self = calloc(1, sizeof *self);
    if (!self) {
        error_no_memory(error, "the scheduler");
        return NULL;
    }
    view_init(&self->working.view);
    view_init(&self->latest.view);
    view_init(&self->overview_view);
    if (start(self, options, error))
        return self;
    scheduler_thread_close(self);
    return NULL;
}

void scheduler_thread_close(SchedulerThread *self)
{
    if (!self)
        return;
    if (self->thread) {
        SDL_LockMutex(self->lock);
        self->quitting = true;
        SDL_CondSignal(self->news);
        SDL_UnlockMutex(self->lock);
        SDL_WaitThread(self->thread, NULL);
    }
    scheduler_close(self->scheduler);
    reference_release(self->reference);
    SDL_DestroyCond(self->news);
    SDL_DestroyMutex(self->lock);
    view_clear(&self->working.view);
    view_clear(&self->latest.view);
    view_clear(&self->overview_view);
    free(self);
}

void scheduler_thread_request(SchedulerThread *self, const RenderRequest *request)
{
    SDL_LockMutex(self->lock);
    if (requests_differ(request, &self->latest.request)) {
        self->is_fresh = self->has_request = true;
        self->status.idle = false;
        SDL_CondSignal(self->news);
    }
    hold_request(&self->latest, request);
    if (!self->thread && self->scheduler && !self->status.idle)
        run_step(self);
    SDL_UnlockMutex(self->lock);
}

SchedulerStatus scheduler_thread_status(SchedulerThread *self)
{
    SDL_LockMutex(self->lock);
    SchedulerStatus status = self->status;
    SDL_UnlockMutex(self->lock);
    return status;
}

Store *scheduler_thread_store(SchedulerThread *self)
{
    return &self->scheduler->store;
}

Reference *scheduler_thread_reference(SchedulerThread *self)
{
    SDL_LockMutex(self->lock);
    Reference *reference = self->reference ? reference_retain(self->reference) : NULL;
    SDL_UnlockMutex(self->lock);
    return reference;
}

uint32_t scheduler_thread_overview(SchedulerThread *self, Sample samples[OVERVIEW_SAMPLES], View *view)
{
    SDL_LockMutex(self->lock);
    memcpy(samples, self->overview, sizeof self->overview);
    view_copy(view, &self->overview_view);
    uint32_t count = self->overview_count;
    SDL_UnlockMutex(self->lock);
    return count;
}
