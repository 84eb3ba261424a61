#include "render/engine/walk_set.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_ROUNDS = 128 };

static void release_memory(WalkSet *set)
{
    device_buffer_release(&set->waiting.walks, &set->queue);
    device_buffer_release(&set->parked.walks, &set->queue);
    queue_release(&set->queue, set->device_patches, MEMORY_DEVICE);
    queue_release(&set->queue, set->device_exchange, MEMORY_DEVICE);
    queue_release(&set->queue, set->exchange, MEMORY_HOST);
    free(set->patches);
    free(set->slot_order);
    free(set->is_queued);
}

static bool allocate_once(WalkSet *set, Error *error)
{
    if (set->device_exchange)
        return true;
    release_memory(set); // what an earlier try got
    *set = (WalkSet){.queue = set->queue, .setup = set->setup};
    set->patches = calloc(MAX_SLOTS, sizeof *set->patches);
    set->slot_order = calloc(MAX_SLOTS, sizeof *set->slot_order);
    set->is_queued = calloc(MAX_SLOTS, sizeof *set->is_queued);
    if (!set->patches || !set->slot_order || !set->is_queued)
        return error_no_memory(error, "the engine's queues");
    set->device_patches = queue_allocate(&set->queue, MAX_SLOTS * sizeof(KernelPatch), MEMORY_DEVICE, error);
    if (set->device_patches)
        set->exchange = queue_allocate(&set->queue, sizeof(LaunchExchange), MEMORY_HOST, error);
    if (set->exchange)
        set->device_exchange = queue_allocate(&set->queue, sizeof(LaunchExchange), MEMORY_DEVICE, error);
    return set->device_exchange != NULL;
}

static bool ring_begin(WalkSet *set, Ring *ring, uint32_t capacity, Error *error)
{
    ring->capacity = capacity;
    return device_buffer_reserve(&ring->walks, &set->queue, (size_t)capacity * set->occupancy.walk_bytes, 0,
                                 error);
}

bool walk_set_begin(WalkSet *set, const WalkSetSetup *setup, Error *error)
{
    set->setup = *setup;
    if (!allocate_once(set, error) ||
        !device_occupancy(&set->queue.device, setup->plan->arithmetic, &setup->plan->method,
                          planes_features(&setup->planes), &set->occupancy, error))
        return false;
    set->stale_first = MAX_SLOTS;
    return ring_begin(set, &set->waiting, setup->capacity, error) &&
           ring_begin(set, &set->parked, setup->interactive ? setup->capacity / 2 : 0, error);
}

void walk_set_empty(WalkSet *set)
{
    if (!set->device_exchange)
        return;
    memset(set->patches, 0, set->slots_used * sizeof *set->patches);
    memset(set->is_queued, 0, set->slots_used * sizeof *set->is_queued);
    memset(set->exchange->tallies, 0, set->slots_used * sizeof(PatchTally));
    set->slots_used = set->queued = set->first_started = set->resume_end = set->stale_end = 0;
    set->waiting.head = set->waiting.tail = set->parked.head = set->parked.tail = 0;
}

void walk_set_close(WalkSet *set)
{
    queue_close(&set->queue);
    release_memory(set);
}

uint64_t walk_set_device_bytes(const WalkSet *set)
{
    return set->device_exchange ? set->waiting.walks.capacity + set->parked.walks.capacity +
                                      MAX_SLOTS * sizeof(KernelPatch) + sizeof(LaunchExchange)
                                : 0;
}

static void mark_stale(WalkSet *set, uint32_t slot)
{
    set->stale_first = SDL_min(set->stale_first, slot);
    set->stale_end = SDL_max(set->stale_end, slot + 1);
}

void walk_set_add(WalkSet *set, uint32_t slot, KernelPatch patch)
{
    patch.generation = set->patches[slot].generation;
    set->patches[slot] = patch;
    mark_stale(set, slot);
    set->slots_used = SDL_max(set->slots_used, slot + 1);
    set->slot_order[set->queued++] = slot;
    set->is_queued[slot] = true;
}

static void unqueue(WalkSet *set, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++)
        set->is_queued[set->slot_order[i]] = false;
    set->queued -= count;
    memmove(set->slot_order + first, set->slot_order + first + count,
            (set->queued - first) * sizeof *set->slot_order);
}

void walk_set_drop(WalkSet *set, uint32_t slot)
{
    if (slot >= set->slots_used)
        return;
    if (set->is_queued[slot]) {
        uint32_t position = 0;
        while (set->slot_order[position] != slot)
            position++;
        unqueue(set, position, 1);
        if (position == 0)
            set->first_started = 0;
    }
    PatchTally *tally = &set->exchange->tallies[slot];
    if (tally->waiting > 0 || tally->parked > 0) {
        set->patches[slot].generation++;
        set->patches[slot].extensions = 0;
        mark_stale(set, slot);
    }
    *tally = (PatchTally){0};
}

bool walk_set_slot_is_exhausted(const WalkSet *set, uint32_t slot)
{
    return slot < set->slots_used && set->patches[slot].generation >= UINT16_MAX - 1;
}

void walk_set_extend(WalkSet *set, int32_t kept_points)
{
    set->kept_points = kept_points;
    for (uint32_t slot = 0; slot < set->slots_used; slot++) {
        const PatchTally *tally = &set->exchange->tallies[slot];
        if (tally->waiting == 0 && tally->parked == 0)
            continue;
        set->patches[slot].generation++;
        set->patches[slot].extensions++;
        mark_stale(set, slot);
    }
}

void walk_set_resume(WalkSet *set)
{
    set->resume_end = set->parked.tail;
    for (uint32_t slot = 0; slot < set->slots_used; slot++) {
        PatchTally *tally = &set->exchange->tallies[slot];
        tally->waiting += tally->parked;
        tally->parked = 0;
    }
}

PatchTally walk_set_tally(const WalkSet *set, uint32_t slot)
{
    return slot < set->slots_used ? set->exchange->tallies[slot] : (PatchTally){0};
}

bool walk_set_is_working_on(const WalkSet *set, uint32_t slot)
{
    return slot < set->slots_used && (set->is_queued[slot] || set->exchange->tallies[slot].waiting > 0);
}

static uint32_t ring_count(const Ring *ring)
{
    return ring->tail - ring->head;
}

bool walk_set_has_work(const WalkSet *set)
{
    return set->queued > 0 || ring_count(&set->waiting) > 0 || set->parked.head != set->resume_end;
}

// Fresh samples may fill this much of the ring. The rest is for the samples that the groups hold when they
// see it full, and for old walks on their way round.
static uint32_t fresh_room(const WalkSet *set)
{
    return set->waiting.capacity / 8 * 3;
}

static uint32_t reserve(const WalkSet *set)
{
    return set->waiting.capacity / 4;
}

// Moves resumed walks to the ring, as far as it has room.
static bool unpark(WalkSet *set, Error *error)
{
    Ring *from = &set->parked;
    Ring *to = &set->waiting;
    size_t bytes = set->occupancy.walk_bytes;
    while (from->head != set->resume_end && ring_count(to) < fresh_room(set)) {
        uint32_t source = from->head & (from->capacity - 1);
        uint32_t target = to->tail & (to->capacity - 1);
        uint32_t count = SDL_min(set->resume_end - from->head, fresh_room(set) - ring_count(to));
        count = SDL_min(count, SDL_min(from->capacity - source, to->capacity - target));
        if (!queue_copy(&set->queue, (char *)to->walks.memory + target * bytes,
                        (char *)from->walks.memory + source * bytes, count * bytes, error))
            return false;
        from->head += count;
        to->tail += count;
    }
    return true;
}

static void describe_launch(WalkSet *set, uint32_t queued)
{
    const WalkSetSetup *setup = &set->setup;
    set->launch = (Launch){
        .method = setup->plan->method,
        .purpose = setup->purpose,
        .planes = setup->planes,
        .patches = set->device_patches,
        .tallies = set->device_exchange->tallies,
        .counters = &set->device_exchange->counters,
        .queue = set->device_exchange->slot_order + QUEUE_WINDOW - queued,
        .sample_bits = setup->sample_bits,
        .fresh_first = set->first_started,
        .fresh_count = (queued << setup->sample_bits) - set->first_started,
        .fresh_room = fresh_room(set),
        .ring = set->waiting.walks.memory,
        .ring_mask = set->waiting.capacity - 1,
        .head = set->waiting.head,
        .old_count = ring_count(&set->waiting),
        .old_room = set->waiting.capacity - reserve(set),
        .parked = setup->interactive ? set->parked.walks.memory : NULL,
        .parked_mask = set->parked.capacity - 1,
        .parked_head = set->parked.head,
        .kept_points = set->kept_points,
        .fresh_before_old = setup->interactive,
        .max_rounds =
            (setup->interactive && queued > 0) || setup->purpose == PURPOSE_CHECK ? FEW_ROUNDS : UINT32_MAX,
    };
}

_Static_assert(sizeof(PatchTally) % 16 == 0, "a launch returns 16 bytes at a time");

static size_t returned_bytes(const WalkSet *set)
{
    return offsetof(LaunchExchange, tallies) - offsetof(LaunchExchange, counters) +
           set->slots_used * sizeof(PatchTally);
}

bool walk_set_prepare(WalkSet *set, Error *error)
{
    if (!unpark(set, error))
        return false;
    if (set->stale_first < set->stale_end &&
        !queue_copy(&set->queue, set->device_patches + set->stale_first, set->patches + set->stale_first,
                    (set->stale_end - set->stale_first) * sizeof(KernelPatch), error))
        return false;
    set->stale_first = MAX_SLOTS;
    set->stale_end = 0;

    uint32_t queued = SDL_min(set->queued, set->setup.launch_patches);
    size_t start = (QUEUE_WINDOW - queued) * sizeof *set->slot_order;
    describe_launch(set, queued);
    memcpy((char *)set->exchange + start, set->slot_order, queued * sizeof *set->slot_order);
    set->exchange->counters = (LaunchCounters){.tail = set->waiting.tail, .parked_tail = set->parked.tail};
    return queue_copy(&set->queue, (char *)set->device_exchange + start, (char *)set->exchange + start,
                      offsetof(LaunchExchange, counters) - start + returned_bytes(set), error);
}

bool walk_set_launch(WalkSet *set, double ms, const WalkSet *leader, LaunchYield yield, Error *error)
{
    set->launch.yield = yield;
    set->launch.leader = leader ? &leader->device_exchange->counters.ended : NULL;
    set->launch.most_held = reserve(set);
    set->launch.returned = &set->exchange->counters;
    set->launch.returned_bytes = (uint32_t)returned_bytes(set);
    return queue_iterate(&set->queue, set->setup.plan->arithmetic, &set->launch, set->occupancy.groups, ms,
                         error);
}

bool walk_set_collect(WalkSet *set, LaunchCounters *counters, Error *error)
{
    if (!queue_wait(&set->queue, "iterating", error))
        return false;
    *counters = set->exchange->counters;
    uint32_t started = set->first_started + SDL_min(counters->fresh_taken, set->launch.fresh_count);
    unqueue(set, 0, started >> set->setup.sample_bits);
    set->first_started = started & ((1U << set->setup.sample_bits) - 1);
    set->waiting.head += SDL_min(counters->old_taken, set->launch.old_count);
    set->waiting.tail = counters->tail;
    set->parked.tail =
        set->parked.head + SDL_min(counters->parked_tail - set->parked.head, set->parked.capacity);
    return true;
}
