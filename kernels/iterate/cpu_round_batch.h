// Runs direct or perturbed rounds in SIMD lanes. A walk keeps its lane for as long as its rounds are quiet.
#pragma once

#include "kernels/iterate/cpu_thread.h"

enum { MOST_QUIET_ROUNDS = 64 }; // in a row, so that the clock is read often enough

typedef struct RoundBatch {
    ALIGNED(LANE_BITS / 8) Lanes lanes;
    QuietLanes quiet;
    Occupants occupants;
    bool has_begun;
} RoundBatch;

KERNEL_INLINE void lanes_put(Lanes *lanes, int i, const Lane *lane)
{
    for (size_t field = 0; field < LANE_REALS; field++)
        memcpy(&lanes->reals[field][i], (const char *)lane + field * sizeof(Real), sizeof(Real));
    for (size_t field = 0; field < LANE_INDICES; field++) {
        Index index;
        memcpy(&index, (const char *)lane + offsetof(Lane, at) + field * sizeof index, sizeof index);
        lanes->indices[field][i] = index;
    }
}

KERNEL_INLINE void lanes_get(const Lanes *lanes, int i, Lane *lane)
{
    for (size_t field = 0; field < LANE_REALS; field++)
        memcpy((char *)lane + field * sizeof(Real), &lanes->reals[field][i], sizeof(Real));
    for (size_t field = 0; field < LANE_INDICES; field++) {
        Index index = (Index)lanes->indices[field][i];
        memcpy((char *)lane + offsetof(Lane, at) + field * sizeof index, &index, sizeof index);
    }
}

KERNEL_INLINE uint64_t round_iterations(const Method *method, bool direct)
{
    return (direct ? method->direct_length : 1) * CHUNK_STEPS * ROUND_CHUNKS;
}

// How many rounds can pass before anything but a cycle could stop the entry or change its phase.
KERNEL_INLINE uint32_t quiet_rounds_left(const Launch *launch, const BatchEntry *entry, bool direct)
{
    const Method *method = &launch->method;
    uint32_t most = MOST_QUIET_ROUNDS;
    if (!direct && has_polynomials(method, FEATURE_NONE)) {
        uint32_t before_rejoining = ~entry->walk.age & (rejoin_interval(entry->walk.age) - 1);
        most = before_rejoining < most ? before_rejoining : most;
    }
    if (launch->max_rounds - entry->rounds < most)
        most = launch->max_rounds - entry->rounds;
    uint64_t below_limit = method->limit - 1 - entry->walk.iterations;
    if (below_limit / MOST_QUIET_ROUNDS >= round_iterations(method, direct))
        return most;
    uint32_t rounds = (uint32_t)(below_limit / round_iterations(method, direct));
    return rounds < most ? rounds : most;
}

KERNEL_INLINE void quiet_lanes_put(QuietLanes *quiet, int i, const Walk *walk, uint32_t rounds)
{
    quiet->mark_re[i] = walk->mark.re;
    quiet->mark_im[i] = walk->mark.im;
    quiet->mark_at[i] = walk->mark_phase == walk->phase && walk->mark_exponent == 0 ? walk->mark_at : -1;
    quiet->age[i] = walk->age;
    quiet->mark_age[i] = (int64_t)1 << exponent_max(rough_exponent(walk->age) + 1, 0);
    quiet->last_age[i] = (int64_t)walk->age + rounds;
}

KERNEL_INLINE void quiet_lanes_get(ThreadState *thread, const QuietLanes *quiet, int i, BatchEntry *entry,
                                   bool direct)
{
    Walk *walk = &entry->walk;
    uint32_t rounds = (uint32_t)quiet->age[i] - walk->age;
    if (quiet->mark_age[i] / 2 > walk->age) {
        walk->mark = complex_make(quiet->mark_re[i], quiet->mark_im[i]);
        walk->mark_exponent = 0;
        walk->mark_at = (int32_t)quiet->mark_at[i];
        walk->mark_phase = walk->phase;
    }
    walk->age += rounds;
    walk->iterations += rounds * round_iterations(&thread->launch->method, direct);
    entry->rounds += rounds;
    thread->rounds += rounds;
    thread->steps += (uint64_t)rounds * CHUNK_STEPS * ROUND_CHUNKS;
}

KERNEL_INLINE void run_rounds(ThreadState *thread, RoundBatch *batch, bool direct, BatchEntries *left,
                              Features features)
{
    const Method *method = &thread->launch->method;
    Occupants *occupants = &batch->occupants;
    BatchEntries *waiting = &thread->waiting[direct ? BATCH_DIRECT : BATCH_PERTURBED];
    for (int i = 0; (i = occupants_admit(occupants, waiting)) >= 0;) {
        BatchEntry *entry = occupants->entries[i];
        Lane lane = lane_open(method, &entry->walk, &entry->point, direct, features);
        lanes_put(&batch->lanes, i, &lane);
        for (int spare = 1; !batch->has_begun && spare < LANES; spare++) // they must hold something harmless
            lanes_put(&batch->lanes, spare, &lane);
        batch->has_begun = true;
        if (has_quiet_rounds(features))
            quiet_lanes_put(&batch->quiet, i, &entry->walk, quiet_rounds_left(thread->launch, entry, direct));
    }
    for (uint32_t ended = lanes_run(method, &batch->lanes, &batch->quiet, occupants->used, direct, features);
         ended;) {
        int i = next_lane(&ended);
        BatchEntry *entry = occupants->entries[i];
        Lane lane;
        lanes_get(&batch->lanes, i, &lane);
        if (has_quiet_rounds(features))
            quiet_lanes_get(thread, &batch->quiet, i, entry, direct);
        thread->steps += walk_end_round(method, &entry->walk, &lane, direct, features);
        occupants_release(occupants, i, left);
    }
}

// Adds the entries that have given up their lanes to `left`.
static void round_batch_advance(ThreadState *thread, RoundBatch *batch, bool direct, BatchEntries *left)
{
    if (needs_derivative(thread->features))
        run_rounds(thread, batch, direct, left, thread->features | FEATURE_DISTANCE);
    else
        run_rounds(thread, batch, direct, left, FEATURE_NONE);
}
