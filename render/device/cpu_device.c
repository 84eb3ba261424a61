// The CPU as a device: a launch runs on all its threads, and has ended when it returns.
#include "render/device/device.h"

#include "kernels/iterate/cpu_iterate.h"
#include "render/base/clock.h"
#include "render/base/platform.h"

#include <SDL_cpuinfo.h>
#include <SDL_thread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 512 };

typedef struct CpuDevice {
    Device device;
    const CpuLoops *loops[3]; // by Arithmetic
    bool interactive;
    SDL_Thread *helpers[MAX_THREADS];
    int helper_count;

    SDL_mutex *mutex; // guards the rest
    SDL_cond *wake, *done;
    int invitations; // helpers that may still join the launch
    int working;
    bool closing;
    const CpuLoops *running;
    const Launch *launch;
    double deadline;
} CpuDevice;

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
                         .processors = SDL_min(SDL_GetCPUCount(), MAX_THREADS),
                         .fp64_ratio = 1};
    SDL_strlcpy(info->name, names[best_tier()], sizeof info->name);
}

static void choose_loops(CpuDevice *cpu, CpuTier tier)
{
    cpu->loops[REAL_FLOAT] = &cpu_loops_float_plain;
    cpu->loops[REAL_PAIR] = &cpu_loops_pair_plain;
    cpu->loops[REAL_DOUBLE] = &cpu_loops_double_plain;
#if MANDELSCOPE_X86
    if (tier >= CPU_TIER_AVX2) {
        cpu->loops[REAL_FLOAT] = &cpu_loops_float_avx2;
        cpu->loops[REAL_PAIR] = &cpu_loops_pair_avx2;
        cpu->loops[REAL_DOUBLE] = tier == CPU_TIER_AVX512 ? &cpu_loops_double_avx512 : &cpu_loops_double_avx2;
    }
#else
    (void)tier;
#endif
}

static bool time_is_up(void *context)
{
    return clock_ms() > ((const CpuDevice *)context)->deadline;
}

// Called and returns with the mutex held.
static void work(CpuDevice *cpu)
{
    cpu->working++;
    SDL_UnlockMutex(cpu->mutex);
    uint64_t steps = cpu->running->run(cpu->launch, time_is_up, cpu);
    SDL_LockMutex(cpu->mutex);
    cpu->launch->counters->steps += steps;
    if (--cpu->working == 0)
        SDL_CondSignal(cpu->done);
}

static int help(void *context)
{
    CpuDevice *cpu = context;
    if (cpu->interactive)
        (void)SDL_SetThreadPriority(
            SDL_THREAD_PRIORITY_LOW); // a courtesy to the window, which may be refused
    SDL_LockMutex(cpu->mutex);
    while (!cpu->closing) {
        if (cpu->invitations > 0) {
            cpu->invitations--;
            work(cpu);
        } else {
            SDL_CondWait(cpu->wake, cpu->mutex);
        }
    }
    SDL_UnlockMutex(cpu->mutex);
    return 0;
}

static bool launch(Device *device, int stream, Arithmetic arithmetic, Launch *what, uint32_t groups,
                   double ms, Error *error)
{
    (void)stream;
    (void)error;
    CpuDevice *cpu = (CpuDevice *)device;
    groups = SDL_min(groups, what->most_held / (2 * MAX_GRAB)); // a thread also holds its SIMD batches
    what->fresh_plenty = fresh_plenty(what, groups);
    SDL_LockMutex(cpu->mutex);
    cpu->running = cpu->loops[arithmetic];
    cpu->launch = what;
    cpu->deadline = clock_ms() + ms;
    cpu->invitations = (int)groups - 1;
    SDL_CondBroadcast(cpu->wake);
    work(cpu);
    cpu->invitations = 0;
    while (cpu->working > 0)
        SDL_CondWait(cpu->done, cpu->mutex);
    SDL_UnlockMutex(cpu->mutex);
    return true;
}

static bool describe_occupancy(Device *device, Arithmetic arithmetic, MethodKind kind, bool with_derivative,
                               Occupancy *occupancy, Error *error)
{
    (void)kind;
    (void)with_derivative;
    (void)error;
    const CpuDevice *cpu = (const CpuDevice *)device;
    *occupancy = (Occupancy){cpu->loops[arithmetic]->walk_bytes, (uint32_t)cpu->helper_count + 1};
    return true;
}

static void *allocate(Device *device, size_t bytes, bool on_host, Error *error)
{
    (void)device;
    (void)on_host;
    void *memory = calloc(bytes, 1);
    if (!memory)
        error_set(error, ERROR_RUNNING, "out of memory: %.1f MB more are needed", (double)bytes / 1e6);
    return memory;
}

static void release(Device *device, void *memory, bool on_host)
{
    (void)device;
    (void)on_host;
    free(memory);
}

static bool copy(Device *device, int stream, void *to, const void *from, size_t bytes, Error *error)
{
    (void)device;
    (void)stream;
    (void)error;
    if (to != from)
        memcpy(to, from, bytes);
    return true;
}

static bool wait(Device *device, int stream, Error *error)
{
    (void)device;
    (void)stream;
    (void)error;
    return true;
}

static void close_device(Device *device)
{
    CpuDevice *cpu = (CpuDevice *)device;
    if (cpu->helper_count > 0) {
        SDL_LockMutex(cpu->mutex);
        cpu->closing = true;
        SDL_CondBroadcast(cpu->wake);
        SDL_UnlockMutex(cpu->mutex);
    }
    for (int i = 0; i < cpu->helper_count; i++)
        SDL_WaitThread(cpu->helpers[i], NULL);
    SDL_DestroyCond(cpu->done);
    SDL_DestroyCond(cpu->wake);
    SDL_DestroyMutex(cpu->mutex);
    free(cpu);
}

static bool start_helpers(CpuDevice *cpu, int count)
{
    cpu->mutex = SDL_CreateMutex();
    cpu->wake = SDL_CreateCond();
    cpu->done = SDL_CreateCond();
    if (!cpu->mutex || !cpu->wake || !cpu->done)
        return false;
    for (; cpu->helper_count < count; cpu->helper_count++) {
        cpu->helpers[cpu->helper_count] = SDL_CreateThread(help, "CPU iteration", cpu);
        if (!cpu->helpers[cpu->helper_count])
            return false;
    }
    return true;
}

Device *cpu_device_open(const WorkerOptions *options, Error *error)
{
    static const DeviceFunctions functions = {close_device,       allocate, release, copy,
                                              describe_occupancy, launch,   wait};
    if (options->cpu_tier > best_tier()) {
        error_set(error, ERROR_RUNNING, "this processor lacks the instruction set that was asked for");
        return NULL;
    }
    CpuDevice *cpu = allocate(NULL, sizeof *cpu, true, error);
    if (!cpu)
        return NULL;
    cpu->device = (Device){.functions = &functions, .ordinal = DEVICE_CPU, .fp64_ratio = 1};
    cpu->interactive = options->interactive;
    choose_loops(cpu, options->cpu_tier == CPU_TIER_BEST ? best_tier() : options->cpu_tier);
    int threads = options->cpu_threads > 0 ? options->cpu_threads : SDL_GetCPUCount();
    if (!start_helpers(cpu, SDL_min(threads, MAX_THREADS) - 1)) {
        error_set(error, ERROR_RUNNING, "cannot start the CPU threads: %s", SDL_GetError());
        close_device(&cpu->device);
        return NULL;
    }
    return &cpu->device;
}
