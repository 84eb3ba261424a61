#include "render/engine/yield.h"

#include "render/base/clock.h"

#define LONGEST_WAIT_MS 1.5
// Where frames keep taking longer than this, the driver is making them wait for the display, and the card
// would stand idle for nothing.
#define SLOW_FRAME_MS 2.5
enum { MOST_SLOW_FRAMES = 8 };

bool yield_open(Yield *yield, Queue *queue, Error *error)
{
    yield->device_count = queue_allocate(queue, sizeof *yield->device_count, MEMORY_DEVICE, error);
    return yield->device_count != NULL;
}

void yield_close(Yield *yield, Queue *queue)
{
    queue_release(queue, yield->device_count, MEMORY_DEVICE);
}

bool yield_begin(Yield *yield, Queue *queue, Error *error)
{
    yield_end(yield);
    yield->began_ms = clock_ms();
    if (!yield->device_count || yield->slow_frames >= MOST_SLOW_FRAMES)
        return true;
    uint32_t count = (uint32_t)SDL_AtomicAdd(&yield->count, 1) + 1;
    return queue_copy(queue, yield->device_count, &count, sizeof count, error);
}

void yield_end(Yield *yield)
{
    if (yield->began_ms == 0)
        return;
    bool was_slow = clock_ms() - yield->began_ms > SLOW_FRAME_MS;
    yield->slow_frames = was_slow ? SDL_min(yield->slow_frames + 1, MOST_SLOW_FRAMES) : 0;
    yield->began_ms = 0;
    SDL_AtomicAdd(&yield->count, SDL_AtomicGet(&yield->count) & 1);
}

LaunchYield yield_wait(Yield *yield)
{
    int count = SDL_AtomicGet(&yield->count);
    for (double began = clock_ms(); (count & 1) && clock_ms() - began < LONGEST_WAIT_MS;)
        count = SDL_AtomicGet(&yield->count);
    return (LaunchYield){yield->device_count, (uint32_t)count};
}
