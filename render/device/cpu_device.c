// The CPU as a device: its kernels run on the thread pool.
#include "render/device/backend.h"

#include "kernels/iterate/cpu_iterate.h"
#include "render/base/clock.h"
#include "render/base/platform.h"
#include "render/base/thread_pool.h"

#include <SDL_atomic.h>
#include <SDL_cpuinfo.h>
#include <stdlib.h>
#include <string.h>

static CpuTier best_tier(void)
{
#if MANDELSCOPE_X86 // every processor with AVX2 has FMA, for which SDL has no query
    return SDL_HasAVX512F() ? CPU_TIER_AVX512 : SDL_HasAVX2() ? CPU_TIER_AVX2 : CPU_TIER_PLAIN;
#else
    return CPU_TIER_PLAIN;
#endif
}

void cpu_device_describe(DeviceInfo *info)
{
    static const char *const names[] = {
        [CPU_TIER_PLAIN] = "CPU, plain C", [CPU_TIER_AVX2] = "CPU, AVX2", [CPU_TIER_AVX512] = "CPU, AVX-512"};
    *info = (DeviceInfo){.memory_bytes = platform_physical_memory(),
                         .processors = SDL_min(platform_cpu_count(), THREAD_POOL_MAX_THREADS),
                         .fp64_ratio = 1};
    SDL_strlcpy(info->name, names[best_tier()], sizeof info->name);
}

static const CpuLoops *loops_for(CpuTier tier, Arithmetic arithmetic, const Method *method)
{
#define BOTH(name)                                  \
    {                                               \
        &cpu_loops_##name, &cpu_family_loops_##name \
    }
    static const CpuLoops *const loops[][3][2] = {
        [CPU_TIER_PLAIN] = {BOTH(float_plain), BOTH(pair_plain), BOTH(double_plain)},
#if MANDELSCOPE_X86
        [CPU_TIER_AVX2] = {BOTH(float_avx2), BOTH(pair_avx2), BOTH(double_avx2)},
        [CPU_TIER_AVX512] = {BOTH(float_avx2), BOTH(pair_avx2), BOTH(double_avx512)},
#endif
    };
    return loops[tier][arithmetic][method->is_family];
}

static bool free_memory(const Device *device, uint64_t *bytes, Error *error)
{
    (void)device, (void)error;
    uint64_t all = platform_physical_memory(), held = platform_held_memory();
    *bytes = all == 0 ? UINT64_MAX : all - SDL_min(held, all);
    return true;
}

static void *allocate(Queue *queue, size_t bytes, MemoryKind kind, Error *error)
{
    (void)queue, (void)kind;
    void *memory = calloc(bytes, 1);
    if (!memory)
        error_set(error, ERROR_RUNNING, "out of memory: %.1f MB more are needed", (double)bytes / 1e6);
    return memory;
}

static void release(Queue *queue, void *memory, MemoryKind kind)
{
    (void)queue, (void)kind;
    free(memory);
}

static bool copy(Queue *queue, void *to, const void *from, size_t bytes, Error *error)
{
    (void)queue, (void)error;
    memcpy(to, from, bytes);
    return true;
}

typedef struct RowTasks {
    const Kernel *kernel;
    const void *job;
    int rows, rows_a_task;
} RowTasks;

static void run_rows(void *context, int task)
{
    const RowTasks *tasks = context;
    int end = SDL_min((task + 1) * tasks->rows_a_task, tasks->rows);
    for (int row = task * tasks->rows_a_task; row < end; row++)
        tasks->kernel->run_row(tasks->job, row);
}

static bool run(Queue *queue, const Kernel *kernel, const void *job, int width, int rows, Error *error)
{
    (void)queue, (void)error;
    RowTasks tasks = {kernel, job, rows, (kernel->items_a_task + width - 1) / width};
    parallel_for((rows + tasks.rows_a_task - 1) / tasks.rows_a_task, run_rows, &tasks);
    return true;
}

static bool find_occupancy(const Device *device, Arithmetic arithmetic, const Method *method,
                           Features features, Occupancy *occupancy, Error *error)
{
    (void)error;
    *occupancy =
        (Occupancy){loops_for(device->cpu_tier, arithmetic, method)->walk_bytes + tally_bytes(features),
                    (uint32_t)device->processors};
    return true;
}

typedef struct CpuLaunch {
    const CpuLoops *loops;
    const Launch *launch;
    double deadline;
    SDL_SpinLock counting;
} CpuLaunch;

static bool time_is_up(void *context)
{
    return clock_ms() > ((const CpuLaunch *)context)->deadline;
}

static void iterate_share(void *context)
{
    CpuLaunch *cpu = context;
    CpuShare share = cpu->loops->run(cpu->launch, time_is_up, cpu);
    SDL_AtomicLock(&cpu->counting);
    cpu->launch->counters->steps += share.steps;
    cpu->launch->counters->phases |= share.phases;
    SDL_AtomicUnlock(&cpu->counting);
}

static bool iterate(Queue *queue, Arithmetic arithmetic, Launch *launch, uint32_t groups, double ms,
                    Error *error)
{
    (void)error;
    groups = SDL_min(groups, launch->most_held / (2 * MAX_GRAB)); // a thread also holds its SIMD batches
    launch->fresh_plenty = fresh_plenty(launch, groups);
    CpuLaunch cpu = {loops_for(queue->device.cpu_tier, arithmetic, &launch->method), launch, clock_ms() + ms,
                     0};
    thread_pool_run((int)groups, queue->device.interactive, iterate_share, &cpu);
    memcpy(launch->returned, launch->counters, launch->returned_bytes);
    return true;
}

bool cpu_device_open(Device *device, const DeviceOptions *options, Error *error)
{
    static const DeviceBackend backend = {.allocate = allocate,
                                          .release = release,
                                          .copy = copy,
                                          .run = run,
                                          .occupancy = find_occupancy,
                                          .iterate = iterate,
                                          .free_memory = free_memory};
    if (options->cpu_tier > best_tier())
        return error_set(error, ERROR_RUNNING, "this processor lacks the instruction set that was asked for");
    int threads = options->cpu_threads > 0 ? options->cpu_threads : platform_cpu_count();
    device->backend = &backend;
    device->processors = SDL_min(threads, THREAD_POOL_MAX_THREADS);
    device->fp64_ratio = 1;
    device->cpu_tier = options->cpu_tier == CPU_TIER_BEST ? best_tier() : options->cpu_tier;
    return true;
}
