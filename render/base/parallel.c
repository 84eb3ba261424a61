#include "render/base/parallel.h"

#include <SDL_atomic.h>
#include <SDL_cpuinfo.h>
#include <SDL_thread.h>

enum { MAX_HELPERS = 63 };

typedef struct Loop {
    int count;
    ParallelBody *body;
    void *context;
    SDL_atomic_t next;
} Loop;

static int run_loop(void *data)
{
    Loop *loop = data;
    for (int index; (index = SDL_AtomicAdd(&loop->next, 1)) < loop->count;)
        loop->body(loop->context, index);
    return 0;
}

void parallel_for(int count, ParallelBody *body, void *context)
{
    Loop loop = {count, body, context, {0}};
    SDL_Thread *helpers[MAX_HELPERS];
    int helper_count = SDL_min(SDL_min(count, SDL_GetCPUCount()) - 1, MAX_HELPERS);
    // A thread that fails to start leaves its share to the others.
    for (int i = 0; i < helper_count; i++)
        helpers[i] = SDL_CreateThread(run_loop, "parallel loop", &loop);
    run_loop(&loop);
    for (int i = 0; i < helper_count; i++)
        SDL_WaitThread(helpers[i], NULL);
}
