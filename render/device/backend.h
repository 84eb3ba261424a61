// What cpu_device.c and cuda_device.c each provide to device.c. The functions are as in device.h.
#pragma once

#include "render/device/device.h"

typedef struct DeviceBackend {
    void *(*allocate)(Queue *queue, size_t bytes, MemoryKind kind, Error *error);
    void (*release)(Queue *queue, void *memory, MemoryKind kind);
    bool (*copy)(Queue *queue, void *to, const void *from, size_t bytes, Error *error);
    bool (*run)(Queue *queue, const Kernel *kernel, const void *job, int width, int rows, Error *error);
    bool (*occupancy)(const Device *device, Arithmetic arithmetic, const Method *method, Features features,
                      Occupancy *occupancy, Error *error);
    bool (*iterate)(Queue *queue, Arithmetic arithmetic, Launch *launch, uint32_t groups, double ms,
                    Error *error);
    bool (*free_memory)(const Device *device, uint64_t *bytes, Error *error);

    // Optional:
    bool (*open_queue)(Queue *queue, QueuePriority priority, Error *error);
    void (*close_queue)(Queue *queue);
    bool (*wait)(Queue *queue, const char *doing, Error *error);
    void (*pin)(const Device *device, void *memory, size_t bytes); // a hint, which may fail in silence
    void (*unpin)(const Device *device, void *memory);
} DeviceBackend;

// Ends every message about a card that has run out of memory.
#define CURE_FOR_A_FULL_CARD "; close other programs that use the card, or use --devices cpu"

bool cpu_device_open(Device *device, const DeviceOptions *options, Error *error);
void cpu_device_describe(DeviceInfo *info);

// Only builds with CUDA have these.
bool cuda_device_open(Device *device, Error *error);
int cuda_device_count(Error *why_none);
bool cuda_device_describe(int ordinal, DeviceInfo *info, Error *error);
void cuda_versions(int *runtime, int *driver);
bool cuda_devices_link(int card, int other);

static inline uint32_t fresh_plenty(const Launch *launch, uint32_t groups)
{
    uint32_t last_grabs = 3 * MAX_GRAB * groups;
    return launch->fresh_count > last_grabs ? launch->fresh_count - last_grabs : 0;
}
