// The samples that a device is working on in one number type: the host's side of kernels/iterate/launch.h.
// Patches live in numbered slots, which the caller hands out.
#pragma once

#include "render/engine/iteration_plan.h"

enum { MAX_SLOTS = 1 << 15, QUEUE_WINDOW = 4096 };

// The most patches that one launch starts to fill. Early rows of a picture then finish, and can be copied
// out, while later ones are computed.
enum { PATCHES_PER_LAUNCH = 640 };

// Goes to the device before each launch, and but for the queue comes back after it. The queue's entries
// are its last ones, so that one copy serves.
typedef struct LaunchExchange {
    uint32_t slot_order[QUEUE_WINDOW];
    LaunchCounters counters;
    PatchTally tallies[MAX_SLOTS];
} LaunchExchange;

typedef struct Ring {
    void *walks;
    size_t bytes;
    uint32_t capacity, head, tail;
} Ring;

typedef struct WalkQueueSetup {
    const IterationPlan *plan;
    SamplePlanes planes;
    uint32_t sample_bits;
    uint32_t capacity; // walks in the ring: a power of two
    bool interactive;
    LaunchPurpose purpose;
} WalkQueueSetup;

typedef struct WalkQueue {
    Device *device;
    int stream;
    WalkQueueSetup setup;
    Occupancy occupancy;

    KernelPatch *patches, *device_patches;
    uint32_t stale_first, stale_end; // the slots whose patches the device has not seen
    uint32_t slots_used;
    LaunchExchange *exchange, *device_exchange;

    uint32_t *slot_order; // slots with samples yet to start
    bool *is_queued;      // by slot
    uint32_t queued, first_started;

    Ring waiting, parked;
    uint32_t resume_end; // the parked walks before this stopped at an earlier limit
    Launch launch;
} WalkQueue;

// A zeroed queue with its device and stream set is ready for walk_queue_begin; a used one must be emptied
// first.
bool walk_queue_begin(WalkQueue *queue, const WalkQueueSetup *setup, Error *error);
void walk_queue_empty(WalkQueue *queue);
void walk_queue_free(WalkQueue *queue);
uint64_t walk_queue_device_bytes(const WalkQueue *queue);

// Queues a patch in a slot that is new or has been dropped.
void walk_queue_add(WalkQueue *queue, uint32_t slot, KernelPatch patch);
void walk_queue_drop(WalkQueue *queue, uint32_t slot);

// Whether the slot's generation could now meet the walks of an earlier patch.
bool walk_queue_slot_is_exhausted(const WalkQueue *queue, uint32_t slot);

// Lets the parked walks go on, after the plan's limit has risen.
void walk_queue_resume(WalkQueue *queue);

PatchTally walk_queue_tally(const WalkQueue *queue, uint32_t slot);
bool walk_queue_is_working_on(const WalkQueue *queue, uint32_t slot);
bool walk_queue_has_work(const WalkQueue *queue);

// Every queue that will launch in a step is prepared before any is launched. `leader`, if not NULL, ends
// the launch when its own ends.
bool walk_queue_prepare(WalkQueue *queue, Error *error);
bool walk_queue_launch(WalkQueue *queue, double ms, const WalkQueue *leader, Error *error);
bool walk_queue_collect(WalkQueue *queue, LaunchCounters *counters, Error *error);
