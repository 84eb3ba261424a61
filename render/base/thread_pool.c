#include "render/base/thread_pool.h"

#include "render/base/platform.h"

#include <SDL_atomic.h>
#include <SDL_mutex.h>
#include <SDL_thread.h>

// A call of thread_pool_run.
typedef struct Call {
    void (*body)(void *context);
    void *context;
    int vacancies, running; // of the pool's threads
    struct Call *next;
} Call;

// The threads of one priority: a thread that has lowered its own may not raise it again.
typedef struct ThreadSet {
    SDL_mutex *lock; // guards the rest
    SDL_cond *called, *returned;
    Call *calls;
    int idle, vacancies;
} ThreadSet;

static ThreadSet sets[2]; // by `in_background`
static SDL_SpinLock setting_up;

static bool set_up(ThreadSet *set)
{
    SDL_AtomicLock(&setting_up);
    if (!set->lock)
        set->lock = SDL_CreateMutex();
    if (!set->called)
        set->called = SDL_CreateCond();
    if (!set->returned)
        set->returned = SDL_CreateCond();
    bool ok = set->lock && set->called && set->returned;
    SDL_AtomicUnlock(&setting_up);
    return ok;
}

static int serve(void *context)
{
    ThreadSet *set = context;
    if (set == &sets[true])
        (void)SDL_SetThreadPriority(SDL_THREAD_PRIORITY_LOW); // the system may refuse
    SDL_LockMutex(set->lock);
    for (;;) {
        Call *call = set->calls;
        while (call && call->vacancies == 0)
            call = call->next;
        if (!call) {
            SDL_CondWait(set->called, set->lock);
            continue;
        }
        call->vacancies--, set->vacancies--;
        call->running++, set->idle--;
        SDL_UnlockMutex(set->lock);
        call->body(call->context);
        SDL_LockMutex(set->lock);
        set->idle++;
        if (--call->running == 0)
            SDL_CondBroadcast(set->returned);
    }
    return 0;
}

static void post(ThreadSet *set, Call *call)
{
    SDL_LockMutex(set->lock);
    call->next = set->calls;
    set->calls = call;
    set->vacancies += call->vacancies;
    // A thread that fails to start leaves its share to the others.
    for (SDL_Thread *thread; set->idle < set->vacancies && (thread = SDL_CreateThread(serve, "pool", set));
         set->idle++)
        SDL_DetachThread(thread);
    for (int i = 0; i < call->vacancies; i++)
        SDL_CondSignal(set->called);
    SDL_UnlockMutex(set->lock);
}

static void withdraw(ThreadSet *set, Call *call)
{
    SDL_LockMutex(set->lock);
    Call **link = &set->calls;
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    set->vacancies -= call->vacancies;
    while (call->running > 0)
        SDL_CondWait(set->returned, set->lock);
    SDL_UnlockMutex(set->lock);
}

void thread_pool_run(int threads, bool in_background, void (*body)(void *context), void *context)
{
    ThreadSet *set = &sets[in_background];
    if (threads < 2 || !set_up(set)) {
        body(context);
        return;
    }
    Call call = {body, context, SDL_min(threads, THREAD_POOL_MAX_THREADS) - 1, 0, NULL};
    post(set, &call);
    body(context);
    withdraw(set, &call);
}

typedef struct Loop {
    int count;
    ParallelBody *body;
    void *context;
    SDL_atomic_t next;
} Loop;

static void run_loop(void *data)
{
    Loop *loop = data;
    for (int index; (index = SDL_AtomicAdd(&loop->next, 1)) < loop->count;)
        loop->body(loop->context, index);
}

void parallel_for(int count, ParallelBody *body, void *context)
{
    Loop loop = {count, body, context, {0}};
    thread_pool_run(SDL_min(count, platform_cpu_count()), false, run_loop, &loop);
}
