// One CPU thread's loop. Compiled for each REAL_TYPE, instruction set and walk, and named by LOOPS.
//
// A walk runs alone through the phases of single steps, and joins a batch for the others. A full batch runs
// in SIMD lanes, and each entry that leaves is replaced.
#include "kernels/iterate/cpu_iterate.h"
#include "kernels/iterate/cpu_thread.h"

#if defined(LANE_BITS)
#include "kernels/iterate/cpu_round_batch.h"
#endif
#if defined(LANE_BITS) && !defined(WALK_FAMILY)
#include "kernels/iterate/cpu_skip_batch.h"
#define HAS_SKIP_BATCH 1
#else
#define HAS_SKIP_BATCH 0
#endif

enum { SMALL_GRAB = 8 };

static void advance(ThreadState *thread, BatchEntry *entry)
{
    const Method *method = &thread->launch->method;
    Walk walk = entry->walk;
#if defined(LANE_BITS) // whose batches take these, so that no scalar form need be compiled
    if (walk.phase == PHASE_DIRECT || walk.phase == PHASE_PERTURBED || walk.phase == PHASE_POLYNOMIAL)
        return;
#endif
    // The statistics are chosen as it runs: a third copy would be slow to compile, and hardly faster.
    if (needs_derivative(thread->features))
        thread->steps +=
            launch_advance(method, &walk, &entry->point, walk.phase, thread->features | FEATURE_DISTANCE);
    else if (!HAS_SKIP_BATCH || walk.phase != PHASE_SKIPPING)
        thread->steps += launch_advance(method, &walk, &entry->point, walk.phase, FEATURE_NONE);
    entry->walk = walk;
}

// BATCH_KINDS if the walk's next round is one that it takes alone.
KERNEL_INLINE BatchKind batch_for(const ThreadState *thread, const BatchEntry *entry)
{
    if (LANES == 1)
        return BATCH_KINDS;
    uint8_t phase = entry->walk.phase;
    if (HAS_SKIP_BATCH && (phase == PHASE_SKIPPING || phase == PHASE_POLYNOMIAL))
        return walk_is_watched(&thread->launch->method, &entry->point, thread->features) ? BATCH_KINDS
                                                                                         : BATCH_SKIPS;
    return phase == PHASE_DIRECT ? BATCH_DIRECT : phase == PHASE_PERTURBED ? BATCH_PERTURBED : BATCH_KINDS;
}

// Runs the entry until it joins a batch; failing that, gives it back to the launch.
static void run_alone(ThreadState *thread, BatchEntry *entry)
{
    while (goes_on(thread, entry)) {
        thread->phases |= 1U << entry->walk.phase;
        BatchKind kind = batch_for(thread, entry);
        if (kind != BATCH_KINDS) {
            entries_push(&thread->waiting[kind], entry);
            return;
        }
        advance(thread, entry);
    }
    if (needs_derivative(thread->features))
        launch_put(thread->launch, &entry->walk, &entry->point, entry->fresh, thread->features);
    else
        launch_put(thread->launch, &entry->walk, &entry->point, entry->fresh, FEATURE_NONE);
    entries_push(&thread->spare, entry);
}

#if defined(LANE_BITS)
typedef struct Batches {
    RoundBatch direct, perturbed;
#if HAS_SKIP_BATCH
    SkipBatch skips;
#endif
} Batches;

// Runs batches until each has fewer than `fewest` entries. The order is that in which walks pass through
// them.
static void drain_batches(ThreadState *thread, Batches *batches, int fewest)
{
    for (;;) {
        BatchEntries left;
        left.count = 0;
        if (thread->waiting[BATCH_DIRECT].count + batches->direct.occupants.count >= fewest)
            round_batch_advance(thread, &batches->direct, true, &left);
#if HAS_SKIP_BATCH
        else if (thread->waiting[BATCH_SKIPS].count + batches->skips.occupants.count >= fewest)
            skip_batch_advance(thread, &batches->skips, &left);
#endif
        else if (thread->waiting[BATCH_PERTURBED].count + batches->perturbed.occupants.count >= fewest)
            round_batch_advance(thread, &batches->perturbed, false, &left);
        else
            return;
        while (left.count > 0)
            run_alone(thread, entries_pop(&left));
    }
}
#else
typedef int Batches;

static void drain_batches(const ThreadState *thread, const Batches *batches, int fewest)
{
    (void)thread, (void)batches, (void)fewest;
}
#endif

static CpuShare run(const Launch *launch, bool (*time_is_up)(void *context), void *context)
{
    static const Features variants[] = {KERNEL_VARIANTS(AS_VARIANT_FEATURES)};
    ThreadState thread = {.launch = launch,
                          .time_is_up = time_is_up,
                          .context = context,
                          .features = variants[kernel_variant_for(planes_features(&launch->planes))]};
    BatchEntry entries[MOST_ENTRIES] = {0};
    for (int i = 0; i < MOST_ENTRIES; i++) {
        entries[i].point.statistics = &entries[i].statistics;
        entries_push(&thread.spare, &entries[i]);
    }
    Batches batches = {0};
    uint32_t memory = 0;
    uint32_t started = 0;
    while (!thread.late) {
        Grab grab = launch_grab(launch, SMALL_GRAB, SMALL_GRAB, &memory);
        if (grab.count == 0)
            break;
        for (uint32_t item = grab.first; item < grab.first + grab.count; item++) {
            BatchEntry *entry = thread.spare.entries[thread.spare.count - 1];
            if (!launch_take(launch, grab.fresh, item, &entry->walk, &entry->point, thread.features))
                continue;
            entry->fresh = grab.fresh;
            entry->rounds = 0;
            started += grab.fresh;
            run_alone(&thread, entries_pop(&thread.spare));
            drain_batches(&thread, &batches, LANES);
        }
        if (grab.fresh && time_is_up(context))
            break;
    }
    drain_batches(&thread, &batches, 1);
    counter_add(&launch->counters->started, started);
    return (CpuShare){thread.steps, thread.phases};
}

const CpuLoops LOOPS = {sizeof(Walk), run};
