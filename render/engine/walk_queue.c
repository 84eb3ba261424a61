#include "render/engine/walk_queue.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_ROUNDS = 128 };

static bool allocate_once(WalkQueue *queue, Error *error)
{
    if (queue->device_exchange)
        return true;
    Device *device = queue->device;
    walk_queue_free(queue); // what an earlier try got
    *queue = (WalkQueue){.device = device, .stream = queue->stream, .setup = queue->setup};
    queue->patches = calloc(MAX_SLOTS, sizeof *queue->patches);
    queue->slot_order = calloc(MAX_SLOTS, sizeof *queue->slot_order);
    queue->is_queued = calloc(MAX_SLOTS, sizeof *queue->is_queued);
    if (!queue->patches || !queue->slot_order || !queue->is_queued)
        return error_no_memory(error, "the engine's queues");
    queue->device_patches =
        device->functions->allocate(device, MAX_SLOTS * sizeof(KernelPatch), false, error);
    if (queue->device_patches)
        queue->exchange = device->functions->allocate(device, sizeof(LaunchExchange), true, error);
    if (queue->exchange)
        queue->device_exchange = device->functions->allocate(device, sizeof(LaunchExchange), false, error);
    return queue->device_exchange != NULL;
}

static bool ring_begin(WalkQueue *queue, Ring *ring, uint32_t capacity, Error *error)
{
    Device *device = queue->device;
    size_t bytes = (size_t)capacity * queue->occupancy.walk_bytes;
    if (bytes > ring->bytes) {
        device->functions->release(device, ring->walks, false);
        ring->walks = device->functions->allocate(device, bytes, false, error);
        ring->bytes = ring->walks ? bytes : 0;
    }
    ring->capacity = capacity;
    return bytes <= ring->bytes;
}

bool walk_queue_begin(WalkQueue *queue, const WalkQueueSetup *setup, Error *error)
{
    Device *device = queue->device;
    queue->setup = *setup;
    if (!allocate_once(queue, error) ||
        !device->functions->describe_occupancy(device, setup->plan->arithmetic, setup->plan->method.kind,
                                               setup->planes.distance != NULL, &queue->occupancy, error))
        return false;
    queue->stale_first = MAX_SLOTS;
    return ring_begin(queue, &queue->waiting, setup->capacity, error) &&
           ring_begin(queue, &queue->parked, setup->interactive ? setup->capacity / 2 : 0, error);
}

void walk_queue_empty(WalkQueue *queue)
{
    if (!queue->device_exchange)
        return;
    memset(queue->patches, 0, queue->slots_used * sizeof *queue->patches);
    memset(queue->is_queued, 0, queue->slots_used * sizeof *queue->is_queued);
    memset(queue->exchange->tallies, 0, queue->slots_used * sizeof(PatchTally));
    queue->slots_used = queue->queued = queue->first_started = queue->resume_end = queue->stale_end = 0;
    queue->waiting.head = queue->waiting.tail = queue->parked.head = queue->parked.tail = 0;
}

void walk_queue_free(WalkQueue *queue)
{
    Device *device = queue->device;
    device->functions->release(device, queue->waiting.walks, false);
    device->functions->release(device, queue->parked.walks, false);
    device->functions->release(device, queue->device_patches, false);
    device->functions->release(device, queue->device_exchange, false);
    device->functions->release(device, queue->exchange, true);
    free(queue->patches);
    free(queue->slot_order);
    free(queue->is_queued);
}

uint64_t walk_queue_device_bytes(const WalkQueue *queue)
{
    return queue->device_exchange ? queue->waiting.bytes + queue->parked.bytes +
                                        MAX_SLOTS * sizeof(KernelPatch) + sizeof(LaunchExchange)
                                  : 0;
}

static void mark_stale(WalkQueue *queue, uint32_t slot)
{
    queue->stale_first = SDL_min(queue->stale_first, slot);
    queue->stale_end = SDL_max(queue->stale_end, slot + 1);
}

void walk_queue_add(WalkQueue *queue, uint32_t slot, KernelPatch patch)
{
    patch.generation = queue->patches[slot].generation;
    queue->patches[slot] = patch;
    mark_stale(queue, slot);
    queue->slots_used = SDL_max(queue->slots_used, slot + 1);
    queue->slot_order[queue->queued++] = slot;
    queue->is_queued[slot] = true;
}

static void unqueue(WalkQueue *queue, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++)
        queue->is_queued[queue->slot_order[i]] = false;
    queue->queued -= count;
    memmove(queue->slot_order + first, queue->slot_order + first + count,
            (queue->queued - first) * sizeof *queue->slot_order);
}

void walk_queue_drop(WalkQueue *queue, uint32_t slot)
{
    if (slot >= queue->slots_used)
        return;
    if (queue->is_queued[slot]) {
        uint32_t position = 0;
        while (queue->slot_order[position] != slot)
            position++;
        unqueue(queue, position, 1);
        if (position == 0)
            queue->first_started = 0;
    }
    PatchTally *tally = &queue->exchange->tallies[slot];
    if (tally->waiting > 0 || tally->parked > 0) {
        queue->patches[slot].generation++;
        mark_stale(queue, slot);
    }
    *tally = (PatchTally){0};
}

bool walk_queue_slot_is_exhausted(const WalkQueue *queue, uint32_t slot)
{
    return slot < queue->slots_used && queue->patches[slot].generation >= UINT16_MAX - 1;
}

void walk_queue_resume(WalkQueue *queue)
{
    queue->resume_end = queue->parked.tail;
    for (uint32_t slot = 0; slot < queue->slots_used; slot++) {
        PatchTally *tally = &queue->exchange->tallies[slot];
        tally->waiting += tally->parked;
        tally->parked = 0;
    }
}

PatchTally walk_queue_tally(const WalkQueue *queue, uint32_t slot)
{
    return slot < queue->slots_used ? queue->exchange->tallies[slot] : (PatchTally){0};
}

bool walk_queue_is_working_on(const WalkQueue *queue, uint32_t slot)
{
    return slot < queue->slots_used && (queue->is_queued[slot] || queue->exchange->tallies[slot].waiting > 0);
}

static uint32_t ring_count(const Ring *ring)
{
    return ring->tail - ring->head;
}

bool walk_queue_has_work(const WalkQueue *queue)
{
    return queue->queued > 0 || ring_count(&queue->waiting) > 0 || queue->parked.head != queue->resume_end;
}

// Fresh samples may fill this much of the ring. The rest is for the samples that the groups hold when they
// see it full, and for old walks on their way round.
static uint32_t fresh_room(const WalkQueue *queue)
{
    return queue->waiting.capacity / 8 * 3;
}

static uint32_t reserve(const WalkQueue *queue)
{
    return queue->waiting.capacity / 4;
}

// Moves resumed walks to the ring, as far as it has room.
static bool unpark(WalkQueue *queue, Error *error)
{
    Ring *from = &queue->parked;
    Ring *to = &queue->waiting;
    size_t bytes = queue->occupancy.walk_bytes;
    while (from->head != queue->resume_end && ring_count(to) < fresh_room(queue)) {
        uint32_t source = from->head & (from->capacity - 1);
        uint32_t target = to->tail & (to->capacity - 1);
        uint32_t count = SDL_min(queue->resume_end - from->head, fresh_room(queue) - ring_count(to));
        count = SDL_min(count, SDL_min(from->capacity - source, to->capacity - target));
        if (!queue->device->functions->copy(queue->device, queue->stream, (char *)to->walks + target * bytes,
                                            (char *)from->walks + source * bytes, count * bytes, error))
            return false;
        from->head += count;
        to->tail += count;
    }
    return true;
}

static void describe_launch(WalkQueue *queue, uint32_t queued)
{
    const WalkQueueSetup *setup = &queue->setup;
    queue->launch = (Launch){
        .method = setup->plan->method,
        .purpose = setup->purpose,
        .planes = setup->planes,
        .patches = queue->device_patches,
        .tallies = queue->device_exchange->tallies,
        .counters = &queue->device_exchange->counters,
        .queue = queue->device_exchange->slot_order + QUEUE_WINDOW - queued,
        .sample_bits = setup->sample_bits,
        .fresh_first = queue->first_started,
        .fresh_count = (queued << setup->sample_bits) - queue->first_started,
        .fresh_room = fresh_room(queue),
        .ring = queue->waiting.walks,
        .ring_mask = queue->waiting.capacity - 1,
        .head = queue->waiting.head,
        .old_count = ring_count(&queue->waiting),
        .old_room = queue->waiting.capacity - reserve(queue),
        .parked = setup->interactive ? queue->parked.walks : NULL,
        .parked_mask = queue->parked.capacity - 1,
        .parked_head = queue->parked.head,
        .fresh_before_old = setup->interactive,
        .max_rounds =
            (setup->interactive && queued > 0) || setup->purpose == PURPOSE_CHECK ? FEW_ROUNDS : UINT32_MAX,
    };
}

static size_t returned_bytes(const WalkQueue *queue)
{
    return offsetof(LaunchExchange, tallies) - offsetof(LaunchExchange, counters) +
           queue->slots_used * sizeof(PatchTally);
}

bool walk_queue_prepare(WalkQueue *queue, Error *error)
{
    if (!unpark(queue, error))
        return false;
    if (queue->stale_first < queue->stale_end &&
        !device_upload(queue->device, queue->stream, queue->device_patches + queue->stale_first,
                       queue->patches + queue->stale_first,
                       (queue->stale_end - queue->stale_first) * sizeof(KernelPatch), error))
        return false;
    queue->stale_first = MAX_SLOTS;
    queue->stale_end = 0;

    uint32_t queued =
        SDL_min(queue->queued, queue->setup.purpose == PURPOSE_FILL ? PATCHES_PER_LAUNCH : QUEUE_WINDOW);
    size_t start = (QUEUE_WINDOW - queued) * sizeof *queue->slot_order;
    describe_launch(queue, queued);
    memcpy((char *)queue->exchange + start, queue->slot_order, queued * sizeof *queue->slot_order);
    queue->exchange->counters =
        (LaunchCounters){.tail = queue->waiting.tail, .parked_tail = queue->parked.tail};
    return device_upload(queue->device, queue->stream, (char *)queue->device_exchange + start,
                         (char *)queue->exchange + start,
                         offsetof(LaunchExchange, counters) - start + returned_bytes(queue), error);
}

bool walk_queue_launch(WalkQueue *queue, double ms, const WalkQueue *leader, Error *error)
{
    Device *device = queue->device;
    queue->launch.leader = leader ? &leader->device_exchange->counters.ended : NULL;
    queue->launch.most_held = reserve(queue);
    return device->functions->launch(device, queue->stream, queue->setup.plan->arithmetic, &queue->launch,
                                     queue->occupancy.groups, ms, error) &&
           device_download(device, queue->stream, &queue->exchange->counters,
                           &queue->device_exchange->counters, returned_bytes(queue), error);
}

bool walk_queue_collect(WalkQueue *queue, LaunchCounters *counters, Error *error)
{
    if (!queue->device->functions->wait(queue->device, queue->stream, error))
        return false;
    *counters = queue->exchange->counters;
    uint32_t started = queue->first_started + SDL_min(counters->fresh_taken, queue->launch.fresh_count);
    unqueue(queue, 0, started >> queue->setup.sample_bits);
    queue->first_started = started & ((1U << queue->setup.sample_bits) - 1);
    queue->waiting.head += SDL_min(counters->old_taken, queue->launch.old_count);
    queue->waiting.tail = counters->tail;
    queue->parked.tail =
        queue->parked.head + SDL_min(counters->parked_tail - queue->parked.head, queue->parked.capacity);
    return true;
}
