// A loop spread over the processor's cores.
#pragma once

typedef void ParallelBody(void *context, int index);

// Calls `body` for each index from 0 to count - 1, in no order, and returns when all calls have. Threads are
// started for the occasion, so the whole should take a millisecond or more.
void parallel_for(int count, ParallelBody *body, void *context);
