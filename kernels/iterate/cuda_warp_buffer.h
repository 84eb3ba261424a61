// A warp's second set of 32 walks, in shared memory. Its lanes swap walks with it, so that nearly all of them
// have one in the phase that is about to run.
#pragma once

#include "kernels/iterate/launch_queue.h"

#include <stddef.h>

#define WHOLE_WARP 0xffffffffU

enum {
    WARP = 32,
    // A walk's state is its phase while it runs, and otherwise one of these.
    STATE_FINISHED = PHASE_ESCAPED,
    STATE_EMPTY = PHASE_NONE,
};

// What a lane holds.
struct LaneWalk {
    Walk walk;
    Point point;
    bool fresh;
};

// What stripes need of a walk's statistics between rounds.
struct StripeState {
    Pair weight, sum;
    float most_blur, step;
    int32_t exponent;
};

// Each place has the part of a walk that a kernel with these features uses, its dc, and any StripeState.
// Other statistics are too large to swap, so their kernels have no buffer.
template <Features features> struct WarpBuffer {
    static constexpr bool exists = !(features & FEATURE_STATISTICS & ~FEATURE_STRIPES);
    static constexpr size_t dc_at =
        features & FEATURE_DISTANCE ? sizeof(Walk) : offsetof(Walk, derivative_exponent);
    static constexpr size_t stripes_at = dc_at + offsetof(Wide, exponent) + sizeof(Index);
    static constexpr size_t bytes = stripes_at + (features & FEATURE_STRIPES ? sizeof(StripeState) : 0);
    static constexpr int parts = (bytes + sizeof(uint4) - 1) / sizeof(uint4);

    uint4 words[parts][WARP];
    uint8_t states[WARP], are_fresh[WARP];
    uint8_t offered[WARP]; // the places of the wanted walks, in order
};

LAUNCH_INLINE uint32_t lane_index()
{
    return threadIdx.x % WARP;
}

LAUNCH_INLINE uint32_t warp_sum(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(WHOLE_WARP, value);
#else
    for (int span = WARP / 2; span > 0; span /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, span);
    return value;
#endif
}

LAUNCH_INLINE uint32_t warp_max(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(WHOLE_WARP, value);
#else
    for (int span = WARP / 2; span > 0; span /= 2)
        value = max(value, __shfl_xor_sync(WHOLE_WARP, value, span));
    return value;
#endif
}

LAUNCH_INLINE uint32_t walk_state(const Method *method, const Walk *walk)
{
    return walk_is_running(method, walk) || walk->phase == PHASE_NONE ? walk->phase : STATE_FINISHED;
}

template <Features features> LAUNCH_INLINE void lane_pack(char *bytes, const LaneWalk *held)
{
    using Buffer = WarpBuffer<features>;
    memcpy(bytes, &held->walk, Buffer::dc_at);
    memcpy(bytes + Buffer::dc_at, &held->point.dc, Buffer::stripes_at - Buffer::dc_at);
    if constexpr ((features & FEATURE_STRIPES) != 0) {
        const Statistics *statistics = held->point.statistics;
        const OrbitTally *tally = &statistics->tally;
        StripeState state = {tally->weight, tally->sums[0], tally->most_blur, statistics->step,
                             statistics->exponent};
        memcpy(bytes + Buffer::stripes_at, &state, sizeof state);
    }
}

template <Features features>
LAUNCH_INLINE void lane_unpack(LaneWalk *held, const char *bytes, const Method *method)
{
    using Buffer = WarpBuffer<features>;
    Statistics *statistics = held->point.statistics;
    Wide dc = {};
    memcpy(&held->walk, bytes, Buffer::dc_at);
    memcpy(&dc, bytes + Buffer::dc_at, Buffer::stripes_at - Buffer::dc_at);
    held->point = point_make(method, dc);
    held->point.statistics = statistics;
    if constexpr ((features & FEATURE_STRIPES) != 0) {
        StripeState state;
        memcpy(&state, bytes + Buffer::stripes_at, sizeof state);
        statistics->tally.weight = state.weight;
        statistics->tally.sums[0] = state.sum;
        statistics->tally.most_blur = state.most_blur;
        statistics->step = state.step;
        statistics->exponent = state.exponent;
        statistics_resume(&method->statistics, statistics, held->point.plain);
    }
}

template <Features features>
LAUNCH_INLINE void buffer_swap(WarpBuffer<features> *buffer, uint32_t place, const Method *method,
                               LaneWalk *held)
{
    uint4 words[WarpBuffer<features>::parts] = {};
    lane_pack<features>((char *)words, held);
    UNROLLED
    for (int part = 0; part < WarpBuffer<features>::parts; part++) {
        uint4 taken = buffer->words[part][place];
        buffer->words[part][place] = words[part];
        words[part] = taken;
    }
    bool fresh = buffer->are_fresh[place];
    buffer->are_fresh[place] = held->fresh;
    buffer->states[place] = (uint8_t)walk_state(method, &held->walk);
    lane_unpack<features>(held, (const char *)words, method);
    held->fresh = fresh;
}

template <Features features>
LAUNCH_INLINE void buffer_clear(WarpBuffer<features> *buffer, const Method *method)
{
    Statistics statistics = {};
    LaneWalk empty = {};
    empty.point.statistics = &statistics;
    empty.walk.phase = PHASE_NONE;
    if constexpr (WarpBuffer<features>::exists)
        buffer_swap(buffer, lane_index(), method, &empty);
}

// Gives as many lanes as it can a walk in one of the `wanted` states, which has a bit for each.
template <Features features>
LAUNCH_INLINE void buffer_gather(WarpBuffer<features> *buffer, uint32_t wanted, const Method *method,
                                 LaneWalk *held)
{
    if constexpr (WarpBuffer<features>::exists) {
        bool takes = !(wanted >> walk_state(method, &held->walk) & 1);
        bool offers = wanted >> buffer->states[lane_index()] & 1;
        uint32_t taking = __ballot_sync(WHOLE_WARP, takes);
        uint32_t offering = __ballot_sync(WHOLE_WARP, offers);
        if (taking == 0 || offering == 0)
            return;
        uint32_t lanes_before = (1U << lane_index()) - 1;
        if (offers)
            buffer->offered[__popc(offering & lanes_before)] = (uint8_t)lane_index();
        __syncwarp();
        int turn = __popc(taking & lanes_before);
        if (takes && turn < __popc(offering))
            buffer_swap(buffer, buffer->offered[turn], method, held);
        __syncwarp();
    }
}

struct Census {
    uint32_t running;
    uint32_t phases;    // a bit for each that a running walk is in
    uint32_t commonest; // of those
};

// Of the walks in the lanes and the buffer.
template <Features features>
LAUNCH_INLINE Census buffer_census(const WarpBuffer<features> *buffer, const Method *method, const Walk *walk)
{
    uint64_t mine = (uint64_t)1 << 8 * min(walk_state(method, walk), STATE_FINISHED); // a byte for each state
    if constexpr (WarpBuffer<features>::exists)
        mine += (uint64_t)1 << 8 * min(buffer->states[lane_index()], STATE_FINISHED);
    uint64_t counts = warp_sum((uint32_t)mine) | (uint64_t)warp_sum((uint32_t)(mine >> 32)) << 32;
    uint32_t phase = min(lane_index(), STATE_FINISHED - 1); // each lane puts one forward
    uint32_t count = (uint32_t)(counts >> 8 * phase) & 0xff;
    uint32_t held = (WarpBuffer<features>::exists ? 2 : 1) * WARP;
    return {held - (uint32_t)(counts >> 8 * STATE_FINISHED),
            __ballot_sync(WHOLE_WARP, count > 0) & ((1U << STATE_FINISHED) - 1),
            warp_max(count << 3 | phase) & 7};
}
