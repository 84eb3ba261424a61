// What the engine needs of a device: memory, copies and launches. cpu_device.c and cuda_device.c provide it.
#pragma once

#include "kernels/iterate/launch.h"
#include "render/engine/worker.h"

// Work on one stream runs in order, and alongside the other streams' if the device can.
enum { STREAM_COPIES = 4, STREAM_COUNT };

typedef struct Device Device;

// How a device runs one kind of launch.
typedef struct Occupancy {
    uint32_t walk_bytes;
    uint32_t groups; // warps or CPU threads that can run at once
} Occupancy;

typedef struct DeviceFunctions {
    void (*close)(Device *device);
    // Zeroed memory: the device's own, or host memory that it copies to quickly.
    void *(*allocate)(Device *device, size_t bytes, bool on_host, Error *error);
    void (*release)(Device *device, void *memory, bool on_host); // accepts NULL
    bool (*copy)(Device *device, int stream, void *to, const void *from, size_t bytes, Error *error);
    bool (*describe_occupancy)(Device *device, Arithmetic arithmetic, MethodKind kind, bool with_derivative,
                               Occupancy *occupancy, Error *error);
    // Fills in the rest of the launch, and starts it with at most `groups` groups.
    bool (*launch)(Device *device, int stream, Arithmetic arithmetic, Launch *launch, uint32_t groups,
                   double ms, Error *error);
    bool (*wait)(Device *device, int stream, Error *error);
} DeviceFunctions;

struct Device {
    const DeviceFunctions *functions;
    int ordinal;
    int fp64_ratio;
    uint64_t bytes_to_host;
};

Device *device_open(const WorkerOptions *options, Error *error);

Device *cpu_device_open(const WorkerOptions *options, Error *error);
void cpu_device_describe(DeviceInfo *info);

#if MANDELSCOPE_CUDA
Device *cuda_device_open(const WorkerOptions *options, Error *error);
int cuda_device_count(Error *why_none);
bool cuda_device_describe(int ordinal, DeviceInfo *info, Error *error);
#endif

static inline uint32_t fresh_plenty(const Launch *launch, uint32_t groups)
{
    uint32_t last_grabs = 3 * MAX_GRAB * groups;
    return launch->fresh_count > last_grabs ? launch->fresh_count - last_grabs : 0;
}

static inline bool device_upload(Device *device, int stream, void *to, const void *from, size_t bytes,
                                 Error *error)
{
    return device->functions->copy(device, stream, to, from, bytes, error);
}

static inline bool device_download(Device *device, int stream, void *to, const void *from, size_t bytes,
                                   Error *error)
{
    device->bytes_to_host += device->ordinal == DEVICE_CPU ? 0 : bytes;
    return device->functions->copy(device, stream, to, from, bytes, error);
}
