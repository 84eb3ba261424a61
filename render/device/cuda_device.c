// A CUDA card as a device.
#include "render/device/device.h"

#include "kernels/iterate/cuda_iterate.h"
#include "render/base/log.h"
#include "render/device/cuda_check.h"

#include <stdlib.h>
#include <string.h>

enum {
    WARP = 32,
    BLOCK_WARPS = CUDA_BLOCK_THREADS / WARP,
    FEWEST_LANES = 14, // while there is other work, a warp hands on its samples when this few are left
};

typedef struct CudaDevice {
    Device device;
    cudaStream_t streams[STREAM_COUNT];
    int multiprocessors, clock_khz;
    bool interactive;
} CudaDevice;

static const CudaLoops *loops_for(Arithmetic arithmetic)
{
    return arithmetic == REAL_FLOAT  ? &cuda_loops_float
           : arithmetic == REAL_PAIR ? &cuda_loops_pair
                                     : &cuda_loops_double;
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
        return "; close other programs that use the card, or use --devices cpu";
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

// For releases, whose failure leaves nothing to be done.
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
    return read_attribute(ordinal, cudaDevAttrSingleToDoublePrecisionPerfRatio, &info->fp64_ratio, error);
}

// A worker may move between threads, and a thread may have several workers.
static bool select_card(const Device *device, Error *error)
{
    return cuda_check(cudaSetDevice(device->ordinal), "selecting the card", error);
}

static cudaStream_t stream_of(const Device *device, int stream)
{
    return ((const CudaDevice *)device)->streams[stream];
}

static bool wait(Device *device, int stream, Error *error)
{
    return cuda_check(cudaStreamSynchronize(stream_of(device, stream)), "iterating", error);
}

static void release(Device *device, void *memory, bool on_host)
{
    if (!memory)
        return;
    log_failure(cudaSetDevice(device->ordinal), "selecting the card");
    log_failure(on_host ? cudaFreeHost(memory) : cudaFree(memory), "freeing memory");
}

static void *allocate(Device *device, size_t bytes, bool on_host, Error *error)
{
    char doing[64];
    SDL_snprintf(doing, sizeof doing, "allocating %.1f MB of %s memory", (double)bytes / 1e6,
                 on_host ? "pinned" : "GPU");
    void *memory = NULL;
    if (!select_card(device, error) ||
        !cuda_check(on_host ? cudaHostAlloc(&memory, bytes, cudaHostAllocPortable)
                            : cudaMalloc(&memory, bytes),
                    doing, error))
        return NULL;
    if (on_host)
        return memset(memory, 0, bytes);
    if (cuda_check(cudaMemsetAsync(memory, 0, bytes, stream_of(device, 0)), doing, error) &&
        wait(device, 0, error))
        return memory;
    release(device, memory, on_host);
    return NULL;
}

static bool copy(Device *device, int stream, void *to, const void *from, size_t bytes, Error *error)
{
    return select_card(device, error) &&
           cuda_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(device, stream)),
                      "copying", error);
}

static bool describe_occupancy(Device *device, Arithmetic arithmetic, MethodKind kind, bool with_derivative,
                               Occupancy *occupancy, Error *error)
{
    const CudaDevice *cuda = (const CudaDevice *)device;
    int blocks = 0;
    if (!select_card(device, error) ||
        !cuda_check(loops_for(arithmetic)->resident_blocks(kind, with_derivative, &blocks),
                    "loading the kernels", error))
        return false;
    if (cuda->interactive && blocks > 1)
        blocks--; // a kernel of higher priority can start only where there is room
    *occupancy = (Occupancy){loops_for(arithmetic)->walk_bytes,
                             (uint32_t)(blocks * cuda->multiprocessors * BLOCK_WARPS)};
    return true;
}

static bool launch(Device *device, int stream, Arithmetic arithmetic, Launch *what, uint32_t groups,
                   double ms, Error *error)
{
    const CudaDevice *cuda = (const CudaDevice *)device;
    uint32_t warps_of_work = (what->fresh_count + WARP - 1) / WARP + (what->old_count + WARP - 1) / WARP;
    groups = SDL_min(groups, what->most_held / WARP);
    if (what->most_held >= MAX_GRAB * groups)
        what->fresh_plenty = fresh_plenty(what, groups);
    what->fewest_lanes = warps_of_work > groups ? FEWEST_LANES : 0;
    what->cycles = (uint32_t)SDL_min(ms * cuda->clock_khz, INT32_MAX);
    int blocks = (int)(SDL_min(groups, warps_of_work) + BLOCK_WARPS - 1) / BLOCK_WARPS;
    return select_card(device, error) &&
           cuda_check(loops_for(arithmetic)->launch(what, blocks, stream_of(device, stream)),
                      "starting a kernel", error);
}

static void close_device(Device *device)
{
    CudaDevice *cuda = (CudaDevice *)device;
    for (int i = 0; i < STREAM_COUNT && cuda->streams[i]; i++)
        log_failure(cudaStreamDestroy(cuda->streams[i]), "closing a stream");
    free(cuda);
}

Device *cuda_device_open(const WorkerOptions *options, Error *error)
{
    static const DeviceFunctions functions = {close_device,       allocate, release, copy,
                                              describe_occupancy, launch,   wait};
    CudaDevice *cuda = calloc(1, sizeof *cuda);
    if (!cuda) {
        error_no_memory(error, "a worker");
        return NULL;
    }
    Device *device = &cuda->device;
    *device = (Device){.functions = &functions, .ordinal = options->device};
    cuda->interactive = options->interactive;
    Occupancy occupancy;
    bool ok =
        select_card(device, error) &&
        read_attribute(device->ordinal, cudaDevAttrMultiProcessorCount, &cuda->multiprocessors, error) &&
        read_attribute(device->ordinal, cudaDevAttrClockRate, &cuda->clock_khz, error) &&
        read_attribute(device->ordinal, cudaDevAttrSingleToDoublePrecisionPerfRatio, &device->fp64_ratio,
                       error) &&
        describe_occupancy(device, REAL_FLOAT, METHOD_DIRECT, false, &occupancy,
                           error); // fails if the card has no code
    for (int i = 0; ok && i < STREAM_COUNT; i++)
        ok = cuda_check(cudaStreamCreateWithFlags(&cuda->streams[i], cudaStreamNonBlocking),
                        "opening a stream", error);
    if (ok)
        return device;
    close_device(device);
    return NULL;
}
