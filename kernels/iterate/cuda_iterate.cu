// The iteration kernel. Compiled once for each REAL_TYPE and walk, and named by LOOPS.
#include "kernels/iterate/cuda_iterate.h"
#include "kernels/iterate/launch_queue.h"

#define WHOLE_WARP 0xffffffffU

enum {
    WARP = 32,
    VISIT_ROUNDS = 16, // the most rounds of one phase before the others get their turn
    GRACE_ROUNDS = 2,  // rounds that a thinned-out phase still gets: its lanes are often about to end
};

// `ended` is a launch's, or NULL.
LAUNCH_INLINE bool time_is_up(const Launch *launch, uint32_t began, const uint32_t *ended)
{
    bool up = (uint32_t)clock() - began > launch->cycles || (ended && counter_read(ended));
    return __any_sync(WHOLE_WARP, up);
}

// Runs the lanes that are in one phase together, while enough of them are. Returns the rounds taken.
LAUNCH_INLINE uint32_t visit(const Launch *launch, Walk *walk, const Point *point, int phase,
                             Features features, uint32_t *steps)
{
    uint32_t rounds = 0;
    NOT_UNROLLED
    for (uint32_t thin = 0; rounds < VISIT_ROUNDS; rounds++) {
        bool mine = walk->phase == phase && walk->iterations < launch->method.limit;
        uint32_t lanes = __popc(__ballot_sync(WHOLE_WARP, mine));
        thin += lanes <= launch->fewest_lanes;
        if (lanes == 0 || thin > GRACE_ROUNDS)
            break;
        if (mine)
            *steps += launch_advance(&launch->method, walk, point, phase, features);
    }
    return rounds;
}

// Returns the steps that this lane took.
LAUNCH_INLINE uint32_t run_warp(const Launch *launch, Walk *walk, const Point *point, uint32_t began,
                                bool fresh, uint32_t phases, Features features)
{
    uint32_t steps = 0;
    uint32_t rounds = 0;
    uint32_t lanes = 0;
    do {
        UNROLLED
        for (int phase = PHASE_DIRECT; phase < PHASE_ESCAPED; phase++)
            rounds += phases >> phase & 1 ? visit(launch, walk, point, phase, features, &steps) : 0;
        lanes = __popc(__ballot_sync(WHOLE_WARP, walk_is_running(&launch->method, walk)));
    } while (lanes > (fresh || rounds >= launch->old_rounds ? launch->fewest_lanes : 0) &&
             rounds < launch->max_rounds &&
             !time_is_up(launch, began, launch->leader ? launch->leader : &launch->counters->ended));
    return steps;
}

// `phases` has a bit for each that the walks can be in.
LAUNCH_INLINE void iterate(const Launch *launch, uint32_t phases, Features features)
{
    uint32_t began = (uint32_t)clock();
    uint32_t lane = threadIdx.x % WARP;
    uint32_t memory = 0;
    uint32_t started = 0;
    uint32_t steps = 0;
    do {
        Grab grab = {0, 0, false};
        if (lane == 0)
            grab = launch_grab(launch, WARP, &memory);
        uint32_t first = __shfl_sync(WHOLE_WARP, grab.first, 0);
        uint32_t end = first + __shfl_sync(WHOLE_WARP, grab.count, 0);
        bool fresh = __any_sync(WHOLE_WARP, grab.fresh);
        if (first == end)
            break;
        NOT_UNROLLED
        for (; first < end; first += WARP) {
            Walk walk = {0};
            Statistics statistics = {};
            Point point = {0};
            point.statistics = &statistics;
            bool taken =
                first + lane < end && launch_take(launch, fresh, first + lane, &walk, &point, features);
            if (!taken)
                walk.phase = PHASE_NONE;
            started += taken && fresh;
            steps += run_warp(launch, &walk, &point, began, fresh, phases, features);
            if (taken)
                launch_put(launch, &walk, &point, fresh, features);
        }
    } while (!time_is_up(launch, began, launch->leader));

    for (int span = WARP / 2; span > 0; span /= 2) {
        steps += __shfl_down_sync(WHOLE_WARP, steps, span);
        started += __shfl_down_sync(WHOLE_WARP, started, span);
    }
    if (lane == 0) {
        atomicAdd((unsigned long long *)&launch->counters->steps, steps);
        counter_add(&launch->counters->started, started);
        if (counter_add(&launch->counters->warps_done, 1) + 1 == launch->enough_warps)
            atomicExch(&launch->counters->ended, 1);
    }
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
        iterate(&launch, phases, features);                                                 \
    }
#define AS_KERNEL(name, features)                                               \
    KERNEL(name, WALK_PHASES | (has_statistics(features) ? WATCHED_PHASES : 0), \
           (features) | WITHOUT_POLYNOMIALS)
KERNEL_VARIANTS(AS_KERNEL)

#if !defined(WALK_FAMILY)
// The cheapest samples have a kernel of their own. What it knows of the method folds away the rest.
static __global__ void __launch_bounds__(CUDA_BLOCK_THREADS, 8) OF_LOOPS(iterate_direct)(Launch launch)
{
    launch.method.kind = METHOD_DIRECT;
    launch.method.direct_length = 1;
    iterate(&launch, 1 << PHASE_DIRECT | 1 << PHASE_LEAVING, WITHOUT_POLYNOMIALS);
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
    iterate(&launch, WALK_PHASES, FEATURE_DISTANCE | FEATURE_ANGLE | FEATURE_STRIPES);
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
