// The iteration kernel. Compiled once for each REAL_TYPE and walk, and named by LOOPS.
#include "kernels/iterate/cuda_iterate.h"
#include "kernels/iterate/cuda_warp_buffer.h"

enum {
    VISIT_ROUNDS = 16,  // the most
    OWED_ROUNDS = 2,    // the same, where the phase is visited only so that it is not left behind
    LOST_LANES = 8,     // a visit also ends when this many have left its phase
    CLOCKED_ROUNDS = 8, // the fewest between looks at the clock
    FINISHED_OR_EMPTY = 1 << STATE_FINISHED | 1 << STATE_EMPTY,
};

// `ended` is a launch's, or NULL.
LAUNCH_INLINE bool time_is_up(const Launch *launch, uint32_t began, const uint32_t *ended)
{
    bool up = (uint32_t)clock() - began > launch->cycles || (ended && counter_read(ended)) ||
              (launch->yield.count && (int32_t)(counter_read(launch->yield.count) - launch->yield.seen) > 0);
    return __any_sync(WHOLE_WARP, up);
}

// Runs the lanes that are in one phase together, while nearly all stay in it. Returns the rounds taken.
LAUNCH_INLINE uint32_t visit(const Launch *launch, LaneWalk *held, int phase, uint32_t most_rounds,
                             Features features, uint32_t *steps)
{
    bool mine = held->walk.phase == phase && held->walk.iterations < launch->method.limit;
    int fewest = max(__popc(__ballot_sync(WHOLE_WARP, mine)) - LOST_LANES, 0);
    uint32_t rounds = 0;
    NOT_UNROLLED
    do {
        if (mine)
            *steps += launch_advance(&launch->method, &held->walk, &held->point, phase, features);
        mine = held->walk.phase == phase && held->walk.iterations < launch->method.limit;
    } while (++rounds < most_rounds && __popc(__ballot_sync(WHOLE_WARP, mine)) > fewest);
    return rounds;
}

// Visits the commonest phase again and again, until no more than `enough` walks are running; and at least
// once, so that the shortest launch gets somewhere. Before that, each of the `owed` phases gets a short
// visit. False if the launch's time was up first.
template <uint32_t phases, Features features>
LAUNCH_INLINE bool run_warp(const Launch *launch, WarpBuffer<features> *buffer, LaneWalk *held,
                            uint32_t began, uint32_t owed, uint32_t enough, uint32_t *steps)
{
    NOT_UNROLLED
    for (uint32_t rounds = 0, clocked = 0; rounds < launch->max_rounds;) {
        Census census = buffer_census(buffer, &launch->method, &held->walk);
        owed &= census.phases;
        if (owed == 0 && census.running <= (rounds > 0 ? enough : 0))
            break;
        if (owed == 0 && rounds - clocked >= CLOCKED_ROUNDS) {
            if (time_is_up(launch, began, launch->leader ? launch->leader : &launch->counters->ended))
                return false;
            clocked = rounds;
        }
        uint32_t chosen = owed ? __ffs(owed) - 1 : census.commonest;
        uint32_t most_rounds = owed ? OWED_ROUNDS : VISIT_ROUNDS;
        owed &= owed - 1;
        buffer_gather(buffer, 1U << chosen, &launch->method, held);
        UNROLLED
        for (int phase = PHASE_DIRECT; phase < PHASE_ESCAPED; phase++)
            if (phases >> phase & 1 && chosen == phase)
                rounds += visit(launch, held, phase, most_rounds, features, steps);
    }
    return true;
}

// The last warp writes the counters to the host, where a copy would queue behind those of whole rows.
LAUNCH_INLINE void end_warp(const Launch *launch, uint32_t steps, uint32_t started)
{
    steps = warp_sum(steps);
    started = warp_sum(started);
    __threadfence();
    __syncwarp();
    uint32_t done = 0;
    if (lane_index() == 0) {
        atomicAdd((unsigned long long *)&launch->counters->steps, steps);
        counter_add(&launch->counters->started, started);
        __threadfence();
        done = counter_add(&launch->counters->warps_done, 1) + 1;
        if (done == launch->enough_warps)
            atomicExch(&launch->counters->ended, 1);
    }
    if (!__any_sync(WHOLE_WARP, done == gridDim.x * (CUDA_BLOCK_THREADS / WARP)))
        return;
    __threadfence();
    enum { AT_ONCE = 8 };
    uint32_t count = launch->returned_bytes / sizeof(uint4);
    NOT_UNROLLED
    for (uint32_t first = lane_index(); first < count; first += AT_ONCE * WARP) {
        uint4 words[AT_ONCE];
        UNROLLED
        for (uint32_t i = 0; i < AT_ONCE; i++)
            words[i] = __ldcg((const uint4 *)launch->counters + min(first + i * WARP, count - 1));
        UNROLLED
        for (uint32_t i = 0; i < AT_ONCE; i++)
            if (first + i * WARP < count)
                ((uint4 *)launch->returned)[first + i * WARP] = words[i];
    }
}

// `phases` has a bit for each that the walks can be in.
template <uint32_t phases, Features features> LAUNCH_INLINE void iterate(const Launch *launch)
{
    WarpBuffer<features> *buffer = NULL;
    if constexpr (WarpBuffer<features>::exists) {
        __shared__ WarpBuffer<features> buffers[CUDA_BLOCK_THREADS / WARP];
        buffer = &buffers[threadIdx.x / WARP];
    }
    buffer_clear(buffer, &launch->method);
    uint32_t began = (uint32_t)clock();
    uint32_t memory = 0;
    uint32_t started = 0;
    uint32_t steps = 0;
    uint32_t first = 0;
    uint32_t end = 0;
    bool fresh = false;
    bool has_time = true; // without it, walks go straight to the ring
    bool is_last = false; // the last turn takes nothing, and empties the buffer
    NOT_UNROLLED
    for (; !is_last; first += WARP) {
        if (first >= end) {
            has_time = has_time && (end == 0 || !time_is_up(launch, began, launch->leader));
            Grab grab = {0, 0, false};
            if (lane_index() == 0 && has_time)
                grab = launch_grab(launch, WARP, launch->old_lanes, &memory);
            __syncwarp();
            first = __shfl_sync(WHOLE_WARP, grab.first, 0);
            end = first + __shfl_sync(WHOLE_WARP, grab.count, 0);
            fresh = __any_sync(WHOLE_WARP, grab.fresh);
            is_last = first == end;
        }
        Statistics statistics = {};
        LaneWalk held = {};
        held.point.statistics = &statistics;
        held.fresh = fresh;
        uint32_t item = first + lane_index();
        if (item < end && launch_take(launch, fresh, item, &held.walk, &held.point, features))
            started += fresh;
        else
            held.walk.phase = PHASE_NONE;
        bool keeps_some = WarpBuffer<features>::exists && launch->uses_buffers && !is_last;
        // A few walks that are about to end could otherwise wait for ever beside many that never do.
        uint32_t owed = fresh || is_last ? 0 : phases;
        has_time = has_time && run_warp<phases>(launch, buffer, &held, began, owed,
                                                keeps_some ? WARP : launch->fewest_lanes, &steps);
        buffer_gather(buffer, keeps_some ? FINISHED_OR_EMPTY : ~(1U << STATE_EMPTY), &launch->method, &held);
        if (held.walk.phase != PHASE_NONE)
            launch_put(launch, &held.walk, &held.point, held.fresh, features);
    }

    end_warp(launch, steps, started);
}

// The blocks that a multiprocessor must have registers for. Left to itself, the compiler gives the commonest
// kernels too few, and spills. 0 leaves it to the compiler.
constexpr int resident_target(Features features)
{
#if !defined(WALK_FAMILY) && REAL_TYPE == REAL_FLOAT
    return (features & WITHOUT_POLYNOMIALS) && !(features & FEATURE_STATISTICS) ? 8 : 0;
#else
    return (void)features, 0;
#endif
}

#define KERNEL(name, phases, features)                                                      \
    static __global__ void __launch_bounds__(CUDA_BLOCK_THREADS, resident_target(features)) \
        OF_LOOPS(iterate_##name)(const __grid_constant__ Launch launch)                     \
    {                                                                                       \
        iterate<phases, features>(&launch);                                                 \
    }
#define AS_KERNEL(name, features)                                                    \
    KERNEL(name, WALK_PHASES | ((features)&FEATURE_STATISTICS ? WATCHED_PHASES : 0), \
           (features) | WITHOUT_POLYNOMIALS)
KERNEL_VARIANTS(AS_KERNEL)

#if !defined(WALK_FAMILY)
// The cheapest samples have a kernel of their own. What it knows of the method folds away the rest.
static __global__ void __launch_bounds__(CUDA_BLOCK_THREADS, 8) OF_LOOPS(iterate_direct)(Launch launch)
{
    launch.method.kind = METHOD_DIRECT;
    launch.method.direct_length = 1;
    iterate<1 << PHASE_DIRECT | 1 << PHASE_LEAVING, WITHOUT_POLYNOMIALS>(&launch);
}

// So do those with polynomials, whose registers would leave room for fewer of the others.
enum {
    POLYNOMIAL_PHASES = 1 << PHASE_POLYNOMIAL | 1 << PHASE_WIDE | 1 << PHASE_PERTURBED | 1 << PHASE_STEPPING
};
KERNEL(polynomial_counts, POLYNOMIAL_PHASES, FEATURE_NONE)
KERNEL(polynomial_distances, POLYNOMIAL_PHASES, FEATURE_DISTANCE | FEATURE_ANGLE)
#endif

#if !defined(WALK_FAMILY) && REAL_TYPE == REAL_FLOAT
// So have stripes, which leave many registers free where they are the only statistic.
static __global__ void __launch_bounds__(CUDA_BLOCK_THREADS, 6) OF_LOOPS(iterate_stripes)(Launch launch)
{
    launch.method.statistics.settings.features = FEATURE_STRIPES;
    iterate<WALK_PHASES, FEATURE_DISTANCE | FEATURE_ANGLE | FEATURE_STRIPES>(&launch);
}
#endif

static const void *kernel_for(const Method *method, Features features)
{
#define AS_ADDRESS(name, features) (const void *)OF_LOOPS(iterate_##name),
    const void *const kernels[] = {KERNEL_VARIANTS(AS_ADDRESS)};
    int variant = kernel_variant_for(features);
#if !defined(WALK_FAMILY)
    if (has_polynomials(method, features))
        return variant == 0 ? (const void *)OF_LOOPS(iterate_polynomial_counts)
                            : (const void *)OF_LOOPS(iterate_polynomial_distances);
    if (variant == 0 && method->kind == METHOD_DIRECT)
        return (const void *)OF_LOOPS(iterate_direct);
#endif
#if !defined(WALK_FAMILY) && REAL_TYPE == REAL_FLOAT
    if ((features & FEATURE_STATISTICS) == FEATURE_STRIPES)
        return (const void *)OF_LOOPS(iterate_stripes);
#endif
    return kernels[variant];
}

static cudaError_t resident_blocks(const Method *method, Features features, int *blocks)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel_for(method, features),
                                                         CUDA_BLOCK_THREADS, 0);
}

static cudaError_t launch_blocks(const Launch *launch, int blocks, cudaStream_t stream)
{
    void *arguments[] = {(void *)launch};
    return cudaLaunchKernel(kernel_for(&launch->method, planes_features(&launch->planes)), blocks,
                            CUDA_BLOCK_THREADS, arguments, 0, stream);
}

const CudaLoops LOOPS = {sizeof(Walk), resident_blocks, launch_blocks};
