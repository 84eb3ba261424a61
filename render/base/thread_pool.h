// The process's one pool of threads, for work that is spread over the processor's cores. Any thread may use
// it, several at once. Threads start when they are first needed, and are kept.
#pragma once

#include <stdbool.h>

enum { THREAD_POOL_MAX_THREADS = 512 }; // in one call

typedef void ParallelBody(void *context, int index);

// Calls `body` for each index from 0 to count - 1, in no order, and returns when all calls have.
void parallel_for(int count, ParallelBody *body, void *context);

// Calls `body` on this thread, and on as many as `threads` - 1 others that come before that call returns. So
// `body` must share out its work itself. `in_background` gives those others a low priority.
void thread_pool_run(int threads, bool in_background, void (*body)(void *context), void *context);
