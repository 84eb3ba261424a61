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
typedef struct Exchange {
    uint32_t queue[QUEUE_WINDOW];
    LaunchCounters counters;
    PatchTally tallies[MAX_SLOTS];
} Exchange;

typedef struct Ring {
    void *walks;
    size_t bytes;
    uint32_t capacity, head, tail;
} Ring;

typedef struct PoolSetup {
    const Plan *plan;
    SamplePlanes planes;
    uint32_t sample_bits;
    uint32_t capacity; // walks in the ring: a power of two
    bool interactive;
    Duty duty;
} PoolSetup;

typedef struct Pool {
    Device *device;
    int stream;
    PoolSetup setup;
    Crowd crowd;

    KernelPatch *patches, *device_patches;
    uint32_t stale_first, stale_end; // the slots whose patches the device has not seen
    uint32_t slots_used;
    Exchange *exchange, *device_exchange;

    uint32_t *queue; // slots with samples yet to start
    bool *is_queued; // by slot
    uint32_t queued, first_started;

    Ring waiting, parked;
    uint32_t resume_end; // the parked walks before this stopped at an earlier limit
    Launch launch;
} Pool;

// A zeroed pool with its device and stream set is ready for pool_begin; a used one must be emptied first.
bool pool_begin(Pool *pool, const PoolSetup *setup, Error *error);
void pool_empty(Pool *pool);
void pool_free(Pool *pool);
uint64_t pool_device_bytes(const Pool *pool);

// Queues a patch in a slot that is new or has been dropped.
void pool_add(Pool *pool, uint32_t slot, KernelPatch patch);
void pool_drop(Pool *pool, uint32_t slot);

// Whether the slot's generation could now meet the walks of an earlier patch.
bool pool_slot_is_worn(const Pool *pool, uint32_t slot);

// Lets the parked walks go on, after the plan's limit has risen.
void pool_resume(Pool *pool);

PatchTally pool_tally(const Pool *pool, uint32_t slot);
bool pool_is_working_on(const Pool *pool, uint32_t slot);
bool pool_has_work(const Pool *pool);

// Every pool that will launch in a step is prepared before any is launched. `leader`, if not NULL, ends
// the launch when its own ends.
bool pool_prepare(Pool *pool, Error *error);
bool pool_launch(Pool *pool, double ms, const Pool *leader, Error *error);
bool pool_collect(Pool *pool, LaunchCounters *counters, Error *error);
