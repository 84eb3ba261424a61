// The samples that a device is working on in one number type: the host's side of kernels/iterate/launch.h.
// Patches live in numbered slots, which the caller hands out.
#pragma once

#include "render/engine/iteration_plan.h"

enum { MAX_SLOTS = 1 << 15, QUEUE_WINDOW = 4096 };

// Goes to the device before each launch, and but for the queue comes back after it. The queue's entries
// are its last ones, so that one copy serves.
typedef struct LaunchExchange {
    uint32_t slot_order[QUEUE_WINDOW];
    ALIGNED(16) LaunchCounters counters;
    ALIGNED(16) PatchTally tallies[MAX_SLOTS];
} LaunchExchange;

typedef struct Ring {
    DeviceBuffer walks;
    uint32_t capacity, head, tail;
} Ring;

typedef struct WalkSetSetup {
    const IterationPlan *plan;
    SamplePlanes planes;
    uint32_t sample_bits;
    uint32_t capacity; // walks in the ring: a power of two
    bool interactive;
    LaunchPurpose purpose;
    uint32_t launch_patches; // the most that one launch starts; at most QUEUE_WINDOW
} WalkSetSetup;

typedef struct WalkSet {
    Queue queue;
    WalkSetSetup setup;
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
    int32_t kept_points; // as in Launch
    Launch launch;
} WalkSet;

// A zeroed set whose queue is open is ready for walk_set_begin; a used one must be emptied first.
bool walk_set_begin(WalkSet *set, const WalkSetSetup *setup, Error *error);
void walk_set_empty(WalkSet *set);
void walk_set_close(WalkSet *set);
uint64_t walk_set_device_bytes(const WalkSet *set);

// Queues a patch in a slot that is new or has been dropped.
void walk_set_add(WalkSet *set, uint32_t slot, KernelPatch patch);
void walk_set_drop(WalkSet *set, uint32_t slot);

// Whether the slot's generation could now meet the walks of an earlier patch.
bool walk_set_slot_is_exhausted(const WalkSet *set, uint32_t slot);

// Tells the walks that the plan now has an extended reference. `kept_points` is a Launch's.
void walk_set_extend(WalkSet *set, int32_t kept_points);

// Lets the parked walks go on, after the plan's limit has risen.
void walk_set_resume(WalkSet *set);

PatchTally walk_set_tally(const WalkSet *set, uint32_t slot);
bool walk_set_is_working_on(const WalkSet *set, uint32_t slot);
bool walk_set_has_work(const WalkSet *set);

// Every set that will launch in a step is prepared before any is launched. `leader`, if not NULL, ends
// the launch when its own ends.
bool walk_set_prepare(WalkSet *set, Error *error);
bool walk_set_launch(WalkSet *set, double ms, const WalkSet *leader, LaunchYield yield, Error *error);
bool walk_set_collect(WalkSet *set, LaunchCounters *counters, Error *error);
