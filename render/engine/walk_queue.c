#include "render/engine/walk_queue.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_PATIENCE = 128 };

static bool allocate_once(Pool *pool, Error *error)
{
    if (pool->device_exchange)
        return true;
    Device *device = pool->device;
    pool_free(pool); // what an earlier try got
    *pool = (Pool){.device = device, .stream = pool->stream, .setup = pool->setup};
    pool->patches = calloc(MAX_SLOTS, sizeof *pool->patches);
    pool->queue = calloc(MAX_SLOTS, sizeof *pool->queue);
    pool->is_queued = calloc(MAX_SLOTS, sizeof *pool->is_queued);
    if (!pool->patches || !pool->queue || !pool->is_queued)
        return error_no_memory(error, "the engine's queues");
    pool->device_patches = device->functions->allocate(device, MAX_SLOTS * sizeof(KernelPatch), false, error);
    if (pool->device_patches)
        pool->exchange = device->functions->allocate(device, sizeof(Exchange), true, error);
    if (pool->exchange)
        pool->device_exchange = device->functions->allocate(device, sizeof(Exchange), false, error);
    return pool->device_exchange != NULL;
}

static bool ring_begin(Pool *pool, Ring *ring, uint32_t capacity, Error *error)
{
    Device *device = pool->device;
    size_t bytes = (size_t)capacity * pool->crowd.walk_bytes;
    if (bytes > ring->bytes) {
        device->functions->release(device, ring->walks, false);
        ring->walks = device->functions->allocate(device, bytes, false, error);
        ring->bytes = ring->walks ? bytes : 0;
    }
    ring->capacity = capacity;
    return bytes <= ring->bytes;
}

bool pool_begin(Pool *pool, const PoolSetup *setup, Error *error)
{
    Device *device = pool->device;
    pool->setup = *setup;
    if (!allocate_once(pool, error) ||
        !device->functions->describe_crowd(device, setup->plan->arithmetic, setup->plan->method.kind,
                                           setup->planes.distance != NULL, &pool->crowd, error))
        return false;
    pool->stale_first = MAX_SLOTS;
    return ring_begin(pool, &pool->waiting, setup->capacity, error) &&
           ring_begin(pool, &pool->parked, setup->interactive ? setup->capacity / 2 : 0, error);
}

void pool_empty(Pool *pool)
{
    if (!pool->device_exchange)
        return;
    memset(pool->patches, 0, pool->slots_used * sizeof *pool->patches);
    memset(pool->is_queued, 0, pool->slots_used * sizeof *pool->is_queued);
    memset(pool->exchange->tallies, 0, pool->slots_used * sizeof(PatchTally));
    pool->slots_used = pool->queued = pool->first_started = pool->resume_end = pool->stale_end = 0;
    pool->waiting.head = pool->waiting.tail = pool->parked.head = pool->parked.tail = 0;
}

void pool_free(Pool *pool)
{
    Device *device = pool->device;
    device->functions->release(device, pool->waiting.walks, false);
    device->functions->release(device, pool->parked.walks, false);
    device->functions->release(device, pool->device_patches, false);
    device->functions->release(device, pool->device_exchange, false);
    device->functions->release(device, pool->exchange, true);
    free(pool->patches);
    free(pool->queue);
    free(pool->is_queued);
}

uint64_t pool_device_bytes(const Pool *pool)
{
    return pool->device_exchange
               ? pool->waiting.bytes + pool->parked.bytes + MAX_SLOTS * sizeof(KernelPatch) + sizeof(Exchange)
               : 0;
}

static void mark_stale(Pool *pool, uint32_t slot)
{
    pool->stale_first = SDL_min(pool->stale_first, slot);
    pool->stale_end = SDL_max(pool->stale_end, slot + 1);
}

void pool_add(Pool *pool, uint32_t slot, KernelPatch patch)
{
    patch.generation = pool->patches[slot].generation;
    pool->patches[slot] = patch;
    mark_stale(pool, slot);
    pool->slots_used = SDL_max(pool->slots_used, slot + 1);
    pool->queue[pool->queued++] = slot;
    pool->is_queued[slot] = true;
}

static void unqueue(Pool *pool, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++)
        pool->is_queued[pool->queue[i]] = false;
    pool->queued -= count;
    memmove(pool->queue + first, pool->queue + first + count, (pool->queued - first) * sizeof *pool->queue);
}

void pool_drop(Pool *pool, uint32_t slot)
{
    if (slot >= pool->slots_used)
        return;
    if (pool->is_queued[slot]) {
        uint32_t position = 0;
        while (pool->queue[position] != slot)
            position++;
        unqueue(pool, position, 1);
        if (position == 0)
            pool->first_started = 0;
    }
    PatchTally *tally = &pool->exchange->tallies[slot];
    if (tally->waiting > 0 || tally->parked > 0) {
        pool->patches[slot].generation++;
        mark_stale(pool, slot);
    }
    *tally = (PatchTally){0};
}

bool pool_slot_is_worn(const Pool *pool, uint32_t slot)
{
    return slot < pool->slots_used && pool->patches[slot].generation >= UINT16_MAX - 1;
}

void pool_resume(Pool *pool)
{
    pool->resume_end = pool->parked.tail;
    for (uint32_t slot = 0; slot < pool->slots_used; slot++) {
        PatchTally *tally = &pool->exchange->tallies[slot];
        tally->waiting += tally->parked;
        tally->parked = 0;
    }
}

PatchTally pool_tally(const Pool *pool, uint32_t slot)
{
    return slot < pool->slots_used ? pool->exchange->tallies[slot] : (PatchTally){0};
}

bool pool_is_working_on(const Pool *pool, uint32_t slot)
{
    return slot < pool->slots_used && (pool->is_queued[slot] || pool->exchange->tallies[slot].waiting > 0);
}

static uint32_t ring_count(const Ring *ring)
{
    return ring->tail - ring->head;
}

bool pool_has_work(const Pool *pool)
{
    return pool->queued > 0 || ring_count(&pool->waiting) > 0 || pool->parked.head != pool->resume_end;
}

// Fresh samples may fill this much of the ring. The rest is for the samples that the groups hold when they
// see it full, and for old walks on their way round.
static uint32_t fresh_room(const Pool *pool)
{
    return pool->waiting.capacity / 8 * 3;
}

static uint32_t reserve(const Pool *pool)
{
    return pool->waiting.capacity / 4;
}

// Moves resumed walks to the ring, as far as it has room.
static bool unpark(Pool *pool, Error *error)
{
    Ring *from = &pool->parked;
    Ring *to = &pool->waiting;
    size_t bytes = pool->crowd.walk_bytes;
    while (from->head != pool->resume_end && ring_count(to) < fresh_room(pool)) {
        uint32_t source = from->head & (from->capacity - 1);
        uint32_t target = to->tail & (to->capacity - 1);
        uint32_t count = SDL_min(pool->resume_end - from->head, fresh_room(pool) - ring_count(to));
        count = SDL_min(count, SDL_min(from->capacity - source, to->capacity - target));
        if (!pool->device->functions->copy(pool->device, pool->stream, (char *)to->walks + target * bytes,
                                           (char *)from->walks + source * bytes, count * bytes, error))
            return false;
        from->head += count;
        to->tail += count;
    }
    return true;
}

static void describe_launch(Pool *pool, uint32_t queued)
{
    const PoolSetup *setup = &pool->setup;
    pool->launch = (Launch){
        .method = setup->plan->method,
        .duty = setup->duty,
        .planes = setup->planes,
        .patches = pool->device_patches,
        .tallies = pool->device_exchange->tallies,
        .counters = &pool->device_exchange->counters,
        .queue = pool->device_exchange->queue + QUEUE_WINDOW - queued,
        .sample_bits = setup->sample_bits,
        .fresh_first = pool->first_started,
        .fresh_count = (queued << setup->sample_bits) - pool->first_started,
        .fresh_room = fresh_room(pool),
        .ring = pool->waiting.walks,
        .ring_mask = pool->waiting.capacity - 1,
        .head = pool->waiting.head,
        .old_count = ring_count(&pool->waiting),
        .old_room = pool->waiting.capacity - reserve(pool),
        .parked = setup->interactive ? pool->parked.walks : NULL,
        .parked_mask = pool->parked.capacity - 1,
        .parked_head = pool->parked.head,
        .fresh_before_old = setup->interactive,
        .patience =
            (setup->interactive && queued > 0) || setup->duty == DUTY_CHECK ? SHORT_PATIENCE : UINT32_MAX,
    };
}

static size_t returned_bytes(const Pool *pool)
{
    return offsetof(Exchange, tallies) - offsetof(Exchange, counters) + pool->slots_used * sizeof(PatchTally);
}

bool pool_prepare(Pool *pool, Error *error)
{
    if (!unpark(pool, error))
        return false;
    if (pool->stale_first < pool->stale_end &&
        !device_upload(pool->device, pool->stream, pool->device_patches + pool->stale_first,
                       pool->patches + pool->stale_first,
                       (pool->stale_end - pool->stale_first) * sizeof(KernelPatch), error))
        return false;
    pool->stale_first = MAX_SLOTS;
    pool->stale_end = 0;

    uint32_t queued =
        SDL_min(pool->queued, pool->setup.duty == DUTY_FILL ? PATCHES_PER_LAUNCH : QUEUE_WINDOW);
    size_t start = (QUEUE_WINDOW - queued) * sizeof *pool->queue;
    describe_launch(pool, queued);
    memcpy((char *)pool->exchange + start, pool->queue, queued * sizeof *pool->queue);
    pool->exchange->counters = (LaunchCounters){.tail = pool->waiting.tail, .parked_tail = pool->parked.tail};
    return device_upload(pool->device, pool->stream, (char *)pool->device_exchange + start,
                         (char *)pool->exchange + start,
                         offsetof(Exchange, counters) - start + returned_bytes(pool), error);
}

bool pool_launch(Pool *pool, double ms, const Pool *leader, Error *error)
{
    Device *device = pool->device;
    pool->launch.leader = leader ? &leader->device_exchange->counters.ended : NULL;
    pool->launch.most_held = reserve(pool);
    return device->functions->launch(device, pool->stream, pool->setup.plan->arithmetic, &pool->launch,
                                     pool->crowd.groups, ms, error) &&
           device_download(device, pool->stream, &pool->exchange->counters, &pool->device_exchange->counters,
                           returned_bytes(pool), error);
}

bool pool_collect(Pool *pool, LaunchCounters *counters, Error *error)
{
    if (!pool->device->functions->wait(pool->device, pool->stream, error))
        return false;
    *counters = pool->exchange->counters;
    uint32_t started = pool->first_started + SDL_min(counters->fresh_taken, pool->launch.fresh_count);
    unqueue(pool, 0, started >> pool->setup.sample_bits);
    pool->first_started = started & ((1U << pool->setup.sample_bits) - 1);
    pool->waiting.head += SDL_min(counters->old_taken, pool->launch.old_count);
    pool->waiting.tail = counters->tail;
    pool->parked.tail =
        pool->parked.head + SDL_min(counters->parked_tail - pool->parked.head, pool->parked.capacity);
    return true;
}
