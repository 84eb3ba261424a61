// What one CPU thread holds of a launch: its walks, and the batches in which they wait for SIMD lanes.
#pragma once

#include "kernels/iterate/launch_queue.h"

#if defined(LANE_BITS)
#include "kernels/iterate/cpu_simd.h"
#else
enum { LANES = 1 };
#endif

typedef enum BatchKind { BATCH_DIRECT, BATCH_PERTURBED, BATCH_SKIPS, BATCH_KINDS } BatchKind;

// A new entry comes only while no batch has enough to fill its lanes.
enum { ROUNDS_PER_CLOCK = 256, MOST_ENTRIES = BATCH_KINDS * LANES };

typedef struct BatchEntry {
    Walk walk;
    Point point;
    uint32_t rounds;
    bool fresh;
    Statistics statistics;
} BatchEntry;

typedef struct BatchEntries {
    BatchEntry *entries[MOST_ENTRIES];
    int count;
} BatchEntries;

typedef struct ThreadState {
    BatchEntries waiting[BATCH_KINDS], spare;
    const Launch *launch;
    bool (*time_is_up)(void *context);
    void *context;
    uint64_t steps;
    uint32_t rounds;   // since the clock was read
    uint32_t phases;   // a bit for each that has run
    Features features; // of a row of KERNEL_VARIANTS
    bool late;
} ThreadState;

KERNEL_INLINE void entries_push(BatchEntries *list, BatchEntry *entry)
{
    list->entries[list->count++] = entry;
}

KERNEL_INLINE BatchEntry *entries_pop(BatchEntries *list)
{
    return list->entries[--list->count];
}

// The entries that are in a batch's lanes.
typedef struct Occupants {
    BatchEntry *entries[LANES];
    uint32_t used; // a bit for each lane
    int count;
} Occupants;

// Takes the lowest out of a set of lanes.
KERNEL_INLINE int next_lane(uint32_t *lanes)
{
    uint32_t lowest = *lanes & (0 - *lanes);
    *lanes ^= lowest;
    return rough_exponent((Rough)lowest);
}

// Moves an entry to a free lane, and returns that; or -1 if there is no entry or no lane.
KERNEL_INLINE int occupants_admit(Occupants *occupants, BatchEntries *waiting)
{
    if (occupants->count == LANES || waiting->count == 0)
        return -1;
    uint32_t unused = ~occupants->used;
    int lane = next_lane(&unused);
    occupants->entries[lane] = entries_pop(waiting);
    occupants->used |= 1U << lane;
    occupants->count++;
    return lane;
}

KERNEL_INLINE void occupants_release(Occupants *occupants, int lane, BatchEntries *left)
{
    entries_push(left, occupants->entries[lane]);
    occupants->used ^= 1U << lane;
    occupants->count--;
}

// Counts a round, and says whether the entry should have it.
KERNEL_INLINE bool goes_on(ThreadState *thread, BatchEntry *entry)
{
    if (!walk_is_running(&thread->launch->method, &entry->walk))
        return false;
    if (++thread->rounds >= ROUNDS_PER_CLOCK) {
        thread->rounds = 0;
        thread->late = thread->late || thread->time_is_up(thread->context);
    }
    return !thread->late && entry->rounds++ < thread->launch->max_rounds;
}
