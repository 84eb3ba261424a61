// One CPU thread's loop. Compiled for each REAL_TYPE, instruction set and walk, and named by LOOPS.
//
// A walk runs alone through the branching phases, and joins a batch for the two hot ones. A full batch runs
// its rounds in SIMD lanes, and each entry that leaves is replaced.
#include "kernels/iterate/cpu_iterate.h"
#include "kernels/iterate/launch_queue.h"

#if defined(LANE_BITS)
#include "kernels/iterate/cpu_simd.h"
#else
enum { LANES = 1 };
#endif

enum { ROUNDS_PER_CLOCK = 256, SMALL_GRAB = 8, MOST_ENTRIES = 4 * LANES + 1 };

typedef struct BatchEntry {
    Walk walk;
    Point point;
    uint32_t rounds;
    bool fresh;
} BatchEntry;

typedef struct SimdBatch {
    BatchEntry entries[2 * LANES]; // a whole direct batch may come over at once
    int count;
} SimdBatch;

typedef struct ThreadState {
    SimdBatch batches[2]; // indexed by `direct`
    // Entries move about, so their statistics lie apart.
    Statistics statistics[MOST_ENTRIES];
    Statistics *spare[MOST_ENTRIES];
    int spare_count;
    const Launch *launch;
    bool (*time_is_up)(void *context);
    void *context;
    uint64_t steps;
    uint32_t rounds;
    uint32_t phases;   // a bit for each that has run
    Features features; // of a row of KERNEL_VARIANTS
    bool late;
} ThreadState;

// Counts a round, and says whether the entry should have it.
static bool goes_on(ThreadState *thread, BatchEntry *entry)
{
    if (!walk_is_running(&thread->launch->method, &entry->walk))
        return false;
    if (++thread->rounds % ROUNDS_PER_CLOCK == 0 && thread->time_is_up(thread->context))
        thread->late = true;
    return !thread->late && entry->rounds++ < thread->launch->max_rounds;
}

static void advance(ThreadState *thread, BatchEntry *entry)
{
    const Method *method = &thread->launch->method;
    Walk walk = entry->walk;
#if defined(LANE_BITS) // whose batches take these, so that no scalar form need be compiled
    if (walk.phase == PHASE_DIRECT || walk.phase == PHASE_PERTURBED)
        return;
#endif
    // The statistics are chosen as it runs: a third copy would be slow to compile, and hardly faster.
    if (needs_derivative(thread->features))
        thread->steps +=
            launch_advance(method, &walk, &entry->point, walk.phase, thread->features | FEATURE_DISTANCE);
    else
        thread->steps += launch_advance(method, &walk, &entry->point, walk.phase, FEATURE_NONE);
    entry->walk = walk;
}

// Runs the entry until it reaches a hot phase; failing that, gives it back to the launch.
static bool run_scalar(ThreadState *thread, BatchEntry *entry)
{
    while (goes_on(thread, entry)) {
        thread->phases |= 1U << entry->walk.phase;
        if (entry->walk.phase == PHASE_DIRECT || entry->walk.phase == PHASE_PERTURBED)
            return true;
        advance(thread, entry);
    }
    if (needs_derivative(thread->features))
        launch_put(thread->launch, &entry->walk, &entry->point, entry->fresh, thread->features);
    else
        launch_put(thread->launch, &entry->walk, &entry->point, entry->fresh, FEATURE_NONE);
    thread->spare[thread->spare_count++] = entry->point.statistics;
    return false;
}

#if defined(LANE_BITS)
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

static void batch_round(ThreadState *thread, BatchEntry *entries, int count, bool direct)
{
    const Method *method = &thread->launch->method;
    Lanes lanes;
    Lane lane = {0};
    for (int i = 0; i < LANES; i++) { // spare lanes repeat the last entry
        if (i < count)
            lane = lane_open(method, &entries[i].walk, &entries[i].point, direct, thread->features);
        lanes_put(&lanes, i, &lane);
    }
    lanes_round(method, &lanes, direct, thread->features);
    for (int i = 0; i < count; i++) {
        lanes_get(&lanes, i, &lane);
        thread->steps += walk_end_round(method, &entries[i].walk, &lane, direct, thread->features);
    }
}
#else
static void batch_round(ThreadState *thread, BatchEntry *entries, int count, bool direct)
{
    (void)direct;
    for (int i = 0; i < count; i++)
        advance(thread, &entries[i]);
}
#endif

static void batch_join(ThreadState *thread, const BatchEntry *entry)
{
    bool direct = entry->walk.phase == PHASE_DIRECT;
    SimdBatch *batch = &thread->batches[direct];
    batch->entries[batch->count++] = *entry;
}

// Runs one round, and lets go of the entries that left the phase.
static void batch_advance(ThreadState *thread, bool direct)
{
    SimdBatch *batch = &thread->batches[direct];
    int count = batch->count < LANES ? batch->count : LANES;
    batch_round(thread, batch->entries, count, direct);
    for (int i = count - 1; i >= 0; i--) {
        BatchEntry *entry = &batch->entries[i];
        bool goes = run_scalar(thread, entry);
        if (goes && (entry->walk.phase == PHASE_DIRECT) == direct)
            continue;
        if (goes)
            batch_join(thread, entry);
        *entry = batch->entries[--batch->count];
    }
}

// Runs batches until each has fewer than `fewest` entries.
static void drain_batches(ThreadState *thread, int fewest)
{
    while (thread->batches[false].count >= fewest || thread->batches[true].count >= fewest)
        batch_advance(thread, thread->batches[false].count < fewest);
}

static CpuShare run(const Launch *launch, bool (*time_is_up)(void *context), void *context)
{
    static const Features variants[] = {KERNEL_VARIANTS(AS_VARIANT_FEATURES)};
    ThreadState thread = {.launch = launch,
                          .time_is_up = time_is_up,
                          .context = context,
                          .features = variants[kernel_variant_for(planes_features(&launch->planes))]};
    for (; thread.spare_count < MOST_ENTRIES; thread.spare_count++)
        thread.spare[thread.spare_count] = &thread.statistics[thread.spare_count];
    uint32_t memory = 0;
    uint32_t started = 0;
    while (!thread.late) {
        Grab grab = launch_grab(launch, SMALL_GRAB, &memory);
        if (grab.count == 0)
            break;
        for (uint32_t item = grab.first; item < grab.first + grab.count; item++) {
            BatchEntry entry = {.fresh = grab.fresh,
                                .point.statistics = thread.spare[thread.spare_count - 1]};
            if (!launch_take(launch, grab.fresh, item, &entry.walk, &entry.point, thread.features))
                continue;
            thread.spare_count--;
            started += grab.fresh;
            if (run_scalar(&thread, &entry))
                batch_join(&thread, &entry);
            drain_batches(&thread, LANES);
        }
        if (grab.fresh && time_is_up(context))
            break;
    }
    drain_batches(&thread, 1);
    counter_add(&launch->counters->started, started);
    return (CpuShare){thread.steps, thread.phases};
}

const CpuLoops LOOPS = {sizeof(Walk), run};
