// A CUDA card as a device.
#include "render/device/backend.h"

#include "kernels/iterate/cuda_iterate.h"
#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/device/cuda_check.h"

#include <string.h>

enum {
    WARP = 32,
    BLOCK_WARPS = CUDA_BLOCK_THREADS / WARP,
    FEWEST_LANES = 14, // a warp hands on its last walks when this few are left, if the launch fills the card
    SPREAD_WARPS = 8,  // on a multiprocessor, that hardly slow each other
    RESERVED_BYTES = 128 << 20,     // of a card's memory, for OpenGL and for kernels that load on first use
    LEAST_BUDGETED_BYTES = 4 << 20, // smaller blocks come out of that reserve, which saves asking the driver
};

#define SPIN_MS 0.5 // before a wait sleeps

static const CudaLoops *loops_for(Arithmetic arithmetic, const Method *method)
{
    static const CudaLoops *const loops[][3] = {
        {&cuda_loops_float, &cuda_loops_pair, &cuda_loops_double},
        {&cuda_family_loops_float, &cuda_family_loops_pair, &cuda_family_loops_double}};
    return loops[method->is_family][arithmetic];
}

static const char *cure_for(cudaError_t result)
{
    switch (result) {
    case cudaErrorInsufficientDriver:
        return "; install or update the NVIDIA driver";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
        return "; update the driver, or build with CMAKE_CUDA_ARCHITECTURES set for this card";
    case cudaErrorMemoryAllocation:
        return CURE_FOR_A_FULL_CARD;
    default:
        return "";
    }
}

bool cuda_check(cudaError_t result, const char *doing, Error *error)
{
    if (result == cudaSuccess)
        return true;
    (void)cudaGetLastError();
    return error_set(error, ERROR_RUNNING, "CUDA failed while %s: %s%s", doing, cudaGetErrorString(result),
                     cure_for(result));
}

// For releases and hints, whose failure leaves nothing to be done.
static void log_failure(cudaError_t result, const char *doing)
{
    Error error;
    if (!cuda_check(result, doing, &error))
        log_debug("%s", error.text);
}

int cuda_device_count(Error *why_none)
{
    int count = 0;
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess && count > 0)
        return count;
    (void)cudaGetLastError();
    if (result == cudaSuccess || result == cudaErrorNoDevice)
        error_set(why_none, ERROR_RUNNING, "no NVIDIA card was found");
    else if (result == cudaErrorInsufficientDriver)
        error_set(
            why_none, ERROR_RUNNING,
            "the NVIDIA driver is missing or older than CUDA %d.%d; install a current one to use a card",
            CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    else
        cuda_check(result, "looking for cards", why_none);
    return 0;
}

void cuda_versions(int *runtime, int *driver)
{
    *runtime = CUDART_VERSION;
    *driver = 0;
    log_failure(cudaDriverGetVersion(driver), "reading the driver's version");
}

static bool read_attribute(int ordinal, enum cudaDeviceAttr attribute, int *value, Error *error)
{
    return cuda_check(cudaDeviceGetAttribute(value, attribute, ordinal), "reading the card's properties",
                      error);
}

bool cuda_device_describe(int ordinal, DeviceInfo *info, Error *error)
{
    struct cudaDeviceProp properties;
    if (!cuda_check(cudaGetDeviceProperties(&properties, ordinal), "reading the card's properties", error))
        return false;
    *info = (DeviceInfo){.memory_bytes = properties.totalGlobalMem,
                         .processors = properties.multiProcessorCount,
                         .compute_capability = properties.major * 10 + properties.minor};
    SDL_strlcpy(info->name, properties.name, sizeof info->name);
    int has_watchdog = 0;
    bool ok =
        read_attribute(ordinal, cudaDevAttrSingleToDoublePrecisionPerfRatio, &info->fp64_ratio, error) &&
        read_attribute(ordinal, cudaDevAttrKernelExecTimeout, &has_watchdog, error);
    info->has_watchdog = has_watchdog;
    return ok;
}

static bool enable_peer(int card, int other)
{
    int possible = 0;
    cudaError_t result = cudaDeviceCanAccessPeer(&possible, card, other);
    if (result == cudaSuccess && possible)
        result = cudaSetDevice(card);
    if (result == cudaSuccess && possible)
        result = cudaDeviceEnablePeerAccess(other, 0);
    cudaGetLastError();
    return possible && (result == cudaSuccess || result == cudaErrorPeerAccessAlreadyEnabled);
}

bool cuda_devices_link(int card, int other)
{
    return enable_peer(card, other) && enable_peer(other, card);
}

// A queue may move between threads, and a thread may use several cards.
bool cuda_select(const Device *device, Error *error)
{
    return cuda_check(cudaSetDevice(device->ordinal), "selecting the card", error);
}

static bool open_queue(Queue *queue, QueuePriority priority, Error *error)
{
    const char *doing = "opening a stream";
    int lowest = 0;
    int highest = 0;
    cudaStream_t stream = NULL;
    bool ok = cuda_select(&queue->device, error) &&
              cuda_check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), doing, error) &&
              cuda_check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                                      lowest + (highest - lowest) * (int)priority /
                                                                   PRIORITY_DISPLAY),
                         doing, error);
    queue->stream = stream;
    if (!ok || !queue->device.interactive || priority != PRIORITY_ITERATION)
        return ok;
    cudaEvent_t event = NULL;
    ok = cuda_check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming), doing,
                    error);
    queue->event = event;
    return ok;
}

static void close_queue(Queue *queue)
{
    log_failure(cudaSetDevice(queue->device.ordinal), "selecting the card");
    log_failure(cudaStreamSynchronize(queue->stream), "closing a stream");
    if (queue->event)
        log_failure(cudaEventDestroy(queue->event), "closing a stream");
    log_failure(cudaStreamDestroy(queue->stream), "closing a stream");
}

// Also sends the stream's work to the card, which Windows' display driver otherwise holds back until a wait.
static cudaError_t query(Queue *queue)
{
    cudaError_t result = cudaStreamQuery(queue->stream);
    if (result == cudaErrorNotReady)
        (void)cudaGetLastError();
    return result;
}

static bool start_now(Queue *queue, const char *doing, Error *error)
{
    cudaError_t result = query(queue);
    return result == cudaErrorNotReady || cuda_check(result, doing, error);
}

static bool wait(Queue *queue, const char *doing, Error *error)
{
    if (!queue->event)
        return cuda_check(cudaStreamSynchronize(queue->stream), doing, error);
    if (!cuda_select(&queue->device, error))
        return false;
    cudaError_t result = query(queue);
    for (double began = clock_ms(); result == cudaErrorNotReady && clock_ms() - began < SPIN_MS;)
        result = query(queue);
    if (result != cudaErrorNotReady)
        return cuda_check(result, doing, error);
    return cuda_check(cudaEventRecord(queue->event, queue->stream), doing, error) &&
           cuda_check(cudaEventSynchronize(queue->event), doing, error);
}

static bool free_memory(const Device *device, uint64_t *bytes, Error *error)
{
    size_t available = 0, total = 0;
    bool ok = cuda_select(device, error) &&
              cuda_check(cudaMemGetInfo(&available, &total), "measuring the free memory", error);
    *bytes = ok && available > RESERVED_BYTES ? available - RESERVED_BYTES : 0;
    return ok;
}

// Windows grants more than the card has, and then pages it over the bus.
static bool check_budget(const Device *device, size_t bytes, const char *doing, Error *error)
{
    uint64_t room = 0;
    return bytes < LEAST_BUDGETED_BYTES ||
           (free_memory(device, &room, error) &&
            (bytes <= room || cuda_check(cudaErrorMemoryAllocation, doing, error)));
}

static void release(Queue *queue, void *memory, MemoryKind kind)
{
    log_failure(cudaSetDevice(queue->device.ordinal), "selecting the card");
    log_failure(kind == MEMORY_HOST ? cudaFreeHost(memory) : cudaFree(memory), "freeing memory");
}

static void *allocate(Queue *queue, size_t bytes, MemoryKind kind, Error *error)
{
    char doing[64];
    SDL_snprintf(doing, sizeof doing, "allocating %.1f MB of %s memory", (double)bytes / 1e6,
                 kind == MEMORY_HOST ? "pinned" : "GPU");
    void *memory = NULL;
    if (!cuda_select(&queue->device, error) ||
        (kind == MEMORY_DEVICE && !check_budget(&queue->device, bytes, doing, error)) ||
        !cuda_check(kind == MEMORY_HOST ? cudaHostAlloc(&memory, bytes, cudaHostAllocPortable)
                                        : cudaMalloc(&memory, bytes),
                    doing, error))
        return NULL;
    if (kind == MEMORY_HOST)
        return memset(memory, 0, bytes);
    if (cuda_check(cudaMemsetAsync(memory, 0, bytes, queue->stream), doing, error) &&
        wait(queue, doing, error))
        return memory;
    release(queue, memory, kind);
    return NULL;
}

static void pin(const Device *device, void *memory, size_t bytes)
{
    log_failure(cudaSetDevice(device->ordinal), "selecting the card");
    log_failure(cudaHostRegister(memory, bytes, cudaHostRegisterPortable), "pinning memory");
}

static void unpin(const Device *device, void *memory)
{
    log_failure(cudaSetDevice(device->ordinal), "selecting the card");
    log_failure(cudaHostUnregister(memory), "unpinning memory");
}

static bool copy(Queue *queue, void *to, const void *from, size_t bytes, Error *error)
{
    return cuda_select(&queue->device, error) &&
           cuda_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue->stream), "copying", error);
}

static bool run(Queue *queue, const Kernel *kernel, const void *job, int width, int rows, Error *error)
{
    (void)width, (void)rows; // a launcher finds them in its job
    return cuda_select(&queue->device, error) &&
           cuda_check((cudaError_t)kernel->launch(job, queue->stream), kernel->doing, error) &&
           start_now(queue, kernel->doing, error);
}

static bool find_occupancy(const Device *device, Arithmetic arithmetic, const Method *method,
                           Features features, Occupancy *occupancy, Error *error)
{
    int blocks = 0;
    if (!cuda_select(device, error) ||
        !cuda_check(loops_for(arithmetic, method)->resident_blocks(method, features, &blocks),
                    "loading the kernels", error))
        return false;
    if (device->interactive && blocks > 1)
        blocks--; // a kernel of higher priority can start only where there is room
    *occupancy = (Occupancy){loops_for(arithmetic, method)->walk_bytes + tally_bytes(features),
                             (uint32_t)(blocks * device->processors * BLOCK_WARPS)};
    return true;
}

static uint32_t divide_up(uint32_t count, uint32_t divisor)
{
    return (count + divisor - 1) / divisor;
}

// Lanes that are in different phases take turns, so the last walks end soonest with few to a warp.
static uint32_t choose_old_lanes(const Device *device, const Launch *launch)
{
    if (launch->fresh_count > 0 || launch->leader)
        return WARP;
    return SDL_clamp(divide_up(launch->old_count, SPREAD_WARPS * (uint32_t)device->processors), 1, WARP);
}

// Fills in how the warps share the work, and returns the number of blocks.
static int share_out(const Device *device, Launch *launch, uint32_t groups)
{
    launch->old_lanes = choose_old_lanes(device, launch);
    uint32_t warps_of_work =
        divide_up(launch->fresh_count, WARP) + divide_up(launch->old_count, launch->old_lanes);
    groups = SDL_min(groups, launch->most_held / WARP);
    bool fills_card = warps_of_work > groups;
    // A warp with a buffer holds twice the walks, which a small ring may not have room for.
    uint32_t buffered = SDL_min(groups, launch->most_held / (2 * WARP));
    launch->uses_buffers = fills_card && 4 * buffered >= 3 * groups;
    groups = launch->uses_buffers ? buffered : groups;
    if (launch->most_held >= (MAX_GRAB + WARP) * groups)
        launch->fresh_plenty = fresh_plenty(launch, groups);
    launch->fewest_lanes = fills_card ? FEWEST_LANES : 0;
    uint32_t blocks = divide_up(SDL_min(groups, warps_of_work), BLOCK_WARPS);
    // What a few slow warps still hold is better packed into the next launch.
    launch->enough_warps = blocks * BLOCK_WARPS / (fills_card ? 2 : 1);
    return (int)blocks;
}

static bool iterate(Queue *queue, Arithmetic arithmetic, Launch *launch, uint32_t groups, double ms,
                    Error *error)
{
    int blocks = share_out(&queue->device, launch, groups);
    launch->cycles = (uint32_t)SDL_min(ms * queue->device.clock_khz, INT32_MAX);
    queue->bytes_to_host += launch->returned_bytes;
    return cuda_select(&queue->device, error) &&
           cuda_check(loops_for(arithmetic, &launch->method)->launch(launch, blocks, queue->stream),
                      "starting a kernel", error) &&
           start_now(queue, "starting a kernel", error);
}

bool cuda_device_open(Device *device, Error *error)
{
    static const DeviceBackend backend = {allocate,       release, copy,        run,
                                          find_occupancy, iterate, free_memory, open_queue,
                                          close_queue,    wait,    pin,         unpin};
    device->backend = &backend;
    Occupancy occupancy; // finding it fails if the build has no code for the card
    return cuda_select(device, error) &&
           read_attribute(device->ordinal, cudaDevAttrMultiProcessorCount, &device->processors, error) &&
           read_attribute(device->ordinal, cudaDevAttrClockRate, &device->clock_khz, error) &&
           read_attribute(device->ordinal, cudaDevAttrSingleToDoublePrecisionPerfRatio, &device->fp64_ratio,
                          error) &&
           find_occupancy(device, REAL_FLOAT, &(Method){.kind = METHOD_DIRECT}, FEATURE_NONE, &occupancy,
                          error);
}
