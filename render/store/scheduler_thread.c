#include "render/store/scheduler_thread.h"

#include <stdlib.h>
#include <string.h>

#define POLL_MS 2

// An aim that owns its view.
typedef struct HeldAim {
    Aim aim;
    View view;
} HeldAim;

struct Sampler {
    Scheduler *scheduler; // its thread's
    HeldAim working;
    SDL_Thread *thread; // NULL when synchronous

    SDL_mutex *lock; // guards the rest
    SDL_cond *news;
    HeldAim latest;
    bool has_aim, is_fresh, quitting;
    SamplerStatus status;
    Sample probe[PROBE_SAMPLES];
    View probe_view;
    uint32_t probe_count;
};

static void hold_aim(HeldAim *held, const Aim *aim)
{
    if (held->aim.serial != aim->serial)
        view_copy(&held->view, aim->view);
    held->aim = *aim;
    held->aim.view = &held->view;
}

static bool aims_differ(const Aim *a, const Aim *b)
{
    return a->serial != b->serial || a->pass != b->pass || a->paused != b->paused ||
           a->course.at_rest != b->course.at_rest || a->course.zoom_rate != b->course.zoom_rate;
}

// Called with the lock, which it gives up meanwhile.
static Pace run_round(Sampler *sampler)
{
    Scheduler *scheduler = sampler->scheduler;
    hold_aim(&sampler->working, &sampler->latest.aim);
    sampler->is_fresh = false;
    SDL_UnlockMutex(sampler->lock);

    Pace pace = scheduler_round(scheduler, &sampler->working.aim);

    SDL_LockMutex(sampler->lock);
    sampler->status = scheduler->status;
    sampler->status.idle = pace == PACE_IDLE && !sampler->is_fresh;
    if (sampler->probe_count != scheduler->probe_count) {
        sampler->probe_count = scheduler->probe_count;
        memcpy(sampler->probe, scheduler->probe, sizeof sampler->probe);
        view_copy(&sampler->probe_view, &sampler->working.view);
    }
    return pace;
}

static int run(void *context)
{
    Sampler *sampler = context;
    SDL_LockMutex(sampler->lock);
    while (!sampler->quitting) {
        Pace pace = sampler->has_aim ? run_round(sampler) : PACE_IDLE;
        if (pace == PACE_WAITING && !sampler->is_fresh && !sampler->quitting)
            SDL_CondWaitTimeout(sampler->news, sampler->lock, POLL_MS);
        while (pace == PACE_IDLE && !sampler->is_fresh && !sampler->quitting)
            SDL_CondWait(sampler->news, sampler->lock);
    }
    SDL_UnlockMutex(sampler->lock);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return 0;
}

static bool start(Sampler *sampler, const SchedulerOptions *options, Error *error)
{
    sampler->lock = SDL_CreateMutex();
    sampler->news = SDL_CreateCond();
    if (!sampler->lock || !sampler->news)
        return error_no_memory(error, "the sampler's lock");
    sampler->scheduler = scheduler_open(options, error);
    if (!sampler->scheduler)
        return false;
    sampler->status = sampler->scheduler->status;
    if (options->synchronous)
        return true;
    sampler->thread = SDL_CreateThread(run, "scheduler", sampler);
    return sampler->thread || error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
}

Sampler *sampler_open(const SchedulerOptions *options, Error *error)
{
    Sampler *sampler = calloc(1, sizeof *sampler);
    if (!sampler) {
        error_no_memory(error, "the sampler");
        return NULL;
    }
    view_init(&sampler->working.view);
    view_init(&sampler->latest.view);
    view_init(&sampler->probe_view);
    if (start(sampler, options, error))
        return sampler;
    sampler_close(sampler);
    return NULL;
}

void sampler_close(Sampler *sampler)
{
    if (!sampler)
        return;
    if (sampler->thread) {
        SDL_LockMutex(sampler->lock);
        sampler->quitting = true;
        SDL_CondSignal(sampler->news);
        SDL_UnlockMutex(sampler->lock);
        SDL_WaitThread(sampler->thread, NULL);
    }
    scheduler_close(sampler->scheduler);
    SDL_DestroyCond(sampler->news);
    SDL_DestroyMutex(sampler->lock);
    view_clear(&sampler->working.view);
    view_clear(&sampler->latest.view);
    view_clear(&sampler->probe_view);
    free(sampler);
}

void sampler_aim(Sampler *sampler, const Aim *aim)
{
    SDL_LockMutex(sampler->lock);
    if (aims_differ(aim, &sampler->latest.aim)) {
        sampler->is_fresh = sampler->has_aim = true;
        sampler->status.idle = false;
        SDL_CondSignal(sampler->news);
    }
    hold_aim(&sampler->latest, aim);
    if (!sampler->thread && !sampler->status.idle)
        run_round(sampler);
    SDL_UnlockMutex(sampler->lock);
}

SamplerStatus sampler_status(Sampler *sampler)
{
    SDL_LockMutex(sampler->lock);
    SamplerStatus status = sampler->status;
    SDL_UnlockMutex(sampler->lock);
    return status;
}

Store *sampler_store(Sampler *sampler)
{
    return &sampler->scheduler->store;
}

uint32_t sampler_probe(Sampler *sampler, Sample samples[PROBE_SAMPLES], View *view)
{
    SDL_LockMutex(sampler->lock);
    memcpy(samples, sampler->probe, sizeof sampler->probe);
    view_copy(view, &sampler->probe_view);
    uint32_t count = sampler->probe_count;
    SDL_UnlockMutex(sampler->lock);
    return count;
}
