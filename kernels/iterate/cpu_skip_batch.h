// Runs walk_skip's rounds in SIMD lanes. A walk keeps its lane from round to round, and each lane counts its
// own steps, so one that is free can be filled at any time.
#pragma once

#include "kernels/iterate/cpu_skip_lanes.h"
#include "kernels/iterate/cpu_thread.h"

_Static_assert(offsetof(Skip, z) == SKIP_Z_OFFSET && sizeof(Skip) == SKIP_BYTES, "the lanes know a Skip");

// Starts zeroed. While an entry has a lane, that holds its walk's numbers, place and iterations.
typedef struct SkipBatch {
    SkipLanes lanes;
    Occupants occupants;
    uint32_t ages[LANES]; // when the round began
} SkipBatch;

KERNEL_INLINE Wide wide_in_lane(const WideLanes *lanes, int i)
{
    return wide_make(complex_make(lanes->re[i], lanes->im[i]), (int32_t)lanes->exponent[i]);
}

KERNEL_INLINE void wide_to_lane(WideLanes *lanes, int i, Wide wide)
{
    lanes->re[i] = wide.mantissa.re;
    lanes->im[i] = wide.mantissa.im;
    lanes->exponent[i] = wide.exponent;
}

static void skip_batch_fill(SkipBatch *batch, BatchEntries *waiting)
{
    SkipLanes *lanes = &batch->lanes;
    for (int i = 0; (i = occupants_admit(&batch->occupants, waiting)) >= 0;) {
        const BatchEntry *entry = batch->occupants.entries[i];
        wide_to_lane(&lanes->d, i, walk_value(&entry->walk));
        wide_to_lane(&lanes->dc, i, entry->point.dc);
        wide_to_lane(&lanes->derivative, i, walk_derivative(&entry->walk));
        lanes->at[i] = entry->walk.at;
        lanes->iterations[i] = (int64_t)entry->walk.iterations;
        lanes->steps[i] = 0;
        lanes->is_used[i] = 1;
        batch->ages[i] = entry->walk.age;
    }
}

// Brings the lane's walk up to date, but for its derivative.
KERNEL_INLINE Walk *skip_batch_walk(SkipBatch *batch, int i)
{
    Walk *walk = &batch->occupants.entries[i]->walk;
    walk_set_value(walk, wide_in_lane(&batch->lanes.d, i));
    walk->at = (int32_t)batch->lanes.at[i];
    walk->iterations = (uint64_t)batch->lanes.iterations[i];
    return walk;
}

KERNEL_INLINE void skip_batch_release(SkipBatch *batch, int i, BatchEntries *left)
{
    Walk *walk = &batch->occupants.entries[i]->walk;
    Wide derivative = wide_in_lane(&batch->lanes.derivative, i);
    walk->derivative = derivative.mantissa;
    walk->derivative_exponent = derivative.exponent;
    batch->lanes.is_used[i] = 0;
    occupants_release(&batch->occupants, i, left);
}

// False if the walk leaves the skips.
static bool free_stuck_lane(const Method *method, SkipBatch *batch, int i, bool with_polynomials)
{
    SkipLanes *lanes = &batch->lanes;
    BatchEntry *entry = batch->occupants.entries[i];
    FirstStep first_step = {wide_in_lane(&lanes->z, i), wide_in_lane(&lanes->q, i), false};
    int32_t at = (int32_t)lanes->chosen[i];
    SkipChoice choice = walk_descend(method, &entry->walk, &entry->point, skip_read(method, at), at,
                                     &first_step, with_polynomials, false);
    if (choice.leaves)
        return false;
    wide_to_lane(&lanes->q, i, first_step.q);
    lanes->chosen[i] = choice.at;
    lanes->by_polynomial[i] = choice.by_polynomial;
    return true;
}

// Takes one skip in every lane, and adds the entries that are done with the batch to `left`.
static void skip_batch_step(ThreadState *thread, SkipBatch *batch, BatchEntries *left)
{
    const Method *method = &thread->launch->method;
    bool with_polynomials = has_polynomials(method, thread->features);
    SkipEvents events = lanes_open_skip(method, &batch->lanes, thread->features);
    for (uint32_t lanes = events.rebased | events.stuck; lanes;) {
        int i = next_lane(&lanes);
        Walk *walk = skip_batch_walk(batch, i);
        if (events.rebased >> i & 1)
            walk_restart_skips(method, walk, with_polynomials);
        if (walk->phase == PHASE_INSIDE ||
            (events.stuck >> i & 1 && !free_stuck_lane(method, batch, i, with_polynomials)))
            skip_batch_release(batch, i, left);
    }
    if (batch->occupants.count == 0)
        return;
    thread->steps += (uint64_t)batch->occupants.count;
    for (uint32_t lanes = lanes_close_skip(method, &batch->lanes, thread->features) & batch->occupants.used;
         lanes;) {
        int i = next_lane(&lanes);
        Walk *walk = skip_batch_walk(batch, i);
        walk_end_skip_round(walk, batch->ages[i]);
        batch->ages[i] = walk->age;
        if (!goes_on(thread, batch->occupants.entries[i]))
            skip_batch_release(batch, i, left);
    }
}

// Neighbours that start together rebase and descend together, which is far cheaper than doing so apart. So
// free lanes wait for the rest, until they have lost as much as this many steps of all lanes.
enum { IDLE_STEPS = 8 };

static void skip_batch_advance(ThreadState *thread, SkipBatch *batch, BatchEntries *left)
{
    skip_batch_fill(batch, &thread->waiting[BATCH_SKIPS]);
    for (int idle = 0; batch->occupants.count > 0 && idle < LANES * IDLE_STEPS; idle += left->count)
        skip_batch_step(thread, batch, left);
}
