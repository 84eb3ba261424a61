#include "render/device/backend.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_PINNED_BYTES = 1 << 18, // smaller blocks share pages, and are copied as fast unpinned
    SPARE_TABLE_BYTES = 1 << 20,
};

bool device_open(Device *device, const DeviceOptions *options, Error *error)
{
    *device = (Device){.ordinal = options->ordinal, .interactive = options->interactive};
    if (options->ordinal == DEVICE_CPU)
        return cpu_device_open(device, options, error);
#if MANDELSCOPE_CUDA
    return devices_check_card(options->ordinal, error) && cuda_device_open(device, error);
#else
    return devices_check_card(options->ordinal, error);
#endif
}

bool queue_open(Queue *queue, const Device *device, QueuePriority priority, Error *error)
{
    *queue = (Queue){.device = *device};
    return !device->backend->open_queue || device->backend->open_queue(queue, priority, error);
}

void queue_close(Queue *queue)
{
    if (queue->stream)
        queue->device.backend->close_queue(queue);
    queue->stream = queue->event = NULL;
}

bool queue_wait(Queue *queue, const char *doing, Error *error)
{
    return !queue->stream || queue->device.backend->wait(queue, doing, error);
}

bool device_free_memory(const Device *device, uint64_t *bytes, Error *error)
{
    return device->backend->free_memory(device, bytes, error);
}

bool device_was_full(const Error *failure)
{
    return strstr(failure->text, CURE_FOR_A_FULL_CARD) != NULL;
}

void *queue_allocate(Queue *queue, size_t bytes, MemoryKind kind, Error *error)
{
    return queue->device.backend->allocate(queue, bytes, kind, error);
}

void queue_release(Queue *queue, void *memory, MemoryKind kind)
{
    if (memory)
        queue->device.backend->release(queue, memory, kind);
}

bool queue_copy(Queue *queue, void *to, const void *from, size_t bytes, Error *error)
{
    return to == from || bytes == 0 || queue->device.backend->copy(queue, to, from, bytes, error);
}

bool queue_download(Queue *queue, void *to, const void *from, size_t bytes, Error *error)
{
    queue->bytes_to_host += queue->device.ordinal == DEVICE_CPU ? 0 : bytes;
    return queue_copy(queue, to, from, bytes, error);
}

bool device_buffer_reserve(DeviceBuffer *buffer, Queue *queue, size_t bytes, size_t spare, Error *error)
{
    if (bytes <= buffer->capacity)
        return true;
    device_buffer_release(buffer, queue);
    buffer->memory = queue_allocate(queue, bytes + spare, MEMORY_DEVICE, error);
    if (!buffer->memory && spare > 0) {
        spare = 0;
        buffer->memory = queue_allocate(queue, bytes, MEMORY_DEVICE, error);
    }
    buffer->capacity = buffer->memory ? bytes + spare : 0;
    return buffer->memory != NULL;
}

void device_buffer_release(DeviceBuffer *buffer, Queue *queue)
{
    queue_release(queue, buffer->memory, MEMORY_DEVICE);
    *buffer = (DeviceBuffer){0};
}

void *device_buffer_upload(DeviceBuffer *buffer, Queue *queue, void *table, size_t bytes, Error *error)
{
    if (queue->device.ordinal == DEVICE_CPU)
        return table;
    bool ok = device_buffer_reserve(buffer, queue, bytes, 3 * bytes + SPARE_TABLE_BYTES, error) &&
              queue_copy(queue, buffer->memory, table, bytes, error);
    return ok ? buffer->memory : NULL;
}

bool host_buffer_create(HostBuffer *buffer, size_t size)
{
    *buffer = (HostBuffer){.bytes = malloc(size), .size = size};
    return buffer->bytes != NULL;
}

void host_buffer_destroy(HostBuffer *buffer)
{
    if (buffer->pinned_by.backend)
        buffer->pinned_by.backend->unpin(&buffer->pinned_by, buffer->bytes);
    free(buffer->bytes);
    *buffer = (HostBuffer){0};
}

bool host_buffer_download(HostBuffer *buffer, Queue *queue, const void *from, Error *error)
{
    const Device *device = &queue->device;
    if (device->backend->pin && !buffer->pinned_by.backend && buffer->size >= LEAST_PINNED_BYTES) {
        device->backend->pin(device, buffer->bytes, buffer->size);
        buffer->pinned_by = *device;
    }
    return queue_download(queue, buffer->bytes, from, buffer->size, error);
}

bool queue_run(Queue *queue, const Kernel *kernel, const void *job, int width, int rows, Error *error)
{
    return queue->device.backend->run(queue, kernel, job, width, rows, error);
}

bool device_occupancy(const Device *device, Arithmetic arithmetic, const Method *method, Features features,
                      Occupancy *occupancy, Error *error)
{
    return device->backend->occupancy(device, arithmetic, method, features, occupancy, error);
}

bool queue_iterate(Queue *queue, Arithmetic arithmetic, Launch *launch, uint32_t groups, double ms,
                   Error *error)
{
    return queue->device.backend->iterate(queue, arithmetic, launch, groups, ms, error);
}
