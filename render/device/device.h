// A card or the CPU, behind one interface: memory, copies and kernels, in queues.
//
//     device_open(&device, &options, error);
//     queue_open(&queue, &device, PRIORITY_EXPORT, error);
//     memory = queue_allocate(&queue, bytes, MEMORY_DEVICE, error);
//     queue_run(&queue, &kernel, &job, width, rows, error);
//     queue_wait(&queue, error);
//
// A queue's work runs in order, beside that of other queues, and has surely ended only after queue_wait. On
// the CPU each call has ended when it returns. One thread at a time may use a queue.
#pragma once

#include "kernels/iterate/launch.h"
#include "render/device/device_list.h"

typedef enum CpuTier { CPU_TIER_BEST, CPU_TIER_PLAIN, CPU_TIER_AVX2, CPU_TIER_AVX512 } CpuTier;

typedef struct DeviceOptions {
    int ordinal;      // DEVICE_CPU, or a card's number
    bool interactive; // iteration leaves part of the device free for drawing
    int cpu_threads;  // for iteration; 0 is one for each core
    CpuTier cpu_tier; // opening fails if the processor lacks it
} DeviceOptions;

// Plain data, which holds nothing that must be released.
typedef struct Device {
    const struct DeviceBackend *backend;
    int ordinal;
    bool interactive;
    int processors; // multiprocessors, or CPU threads
    int fp64_ratio; // as in DeviceInfo
    int clock_khz;  // of a card
    CpuTier cpu_tier;
} Device;

bool device_open(Device *device, const DeviceOptions *options, Error *error);

// Queues

// When a card has room, a waiting kernel of a higher priority starts first.
typedef enum QueuePriority { PRIORITY_ITERATION, PRIORITY_EXPORT, PRIORITY_DISPLAY } QueuePriority;

typedef struct Queue {
    Device device;
    void *stream;           // a card's
    void *event;            // if its waits sleep instead of spinning
    uint64_t bytes_to_host; // by queue_download and queue_iterate, from a card
} Queue;

bool queue_open(Queue *queue, const Device *device, QueuePriority priority, Error *error);

// Waits for its work. Accepts a queue that is zeroed, failed or closed. It can still release memory
// afterwards.
void queue_close(Queue *queue);

// `doing` completes "CUDA failed while ...". A long wait for an interactive card's iteration sleeps. Others
// spin, which ends them sooner.
bool queue_wait(Queue *queue, const char *doing, Error *error);

// Memory

typedef enum MemoryKind {
    MEMORY_DEVICE,
    MEMORY_HOST, // pinned, where the device is a card
} MemoryKind;

// What may still be allocated as MEMORY_DEVICE. On a card, queue_allocate refuses more. On the CPU it is the
// process's limit less what it holds, or UINT64_MAX if that is unknown.
bool device_free_memory(const Device *device, uint64_t *bytes, Error *error);

// Whether the failure was a card's lack of memory, which leaves the card usable.
bool device_was_full(const Error *failure);

void *queue_allocate(Queue *queue, size_t bytes, MemoryKind kind, Error *error); // zeroed; waits
void queue_release(Queue *queue, void *memory, MemoryKind kind);                 // accepts NULL

// Either side may be on this device, on the host or, from a card, on another card. Unpinned host memory has
// been read when the call returns.
bool queue_copy(Queue *queue, void *to, const void *from, size_t bytes, Error *error);
bool queue_download(Queue *queue, void *to, const void *from, size_t bytes, Error *error); // and counts it

// Device memory that grows on demand. Zero it before its first use.
typedef struct DeviceBuffer {
    void *memory;
    size_t capacity;
} DeviceBuffer;

// Growing loses the contents, and waits for the whole card; so it takes `spare` bytes more than it must,
// if there is room.
bool device_buffer_reserve(DeviceBuffer *buffer, Queue *queue, size_t bytes, size_t spare, Error *error);
void device_buffer_release(DeviceBuffer *buffer, Queue *queue);

// Puts a small table where a kernel can read it, and returns that place: on the CPU, `table` itself.
void *device_buffer_upload(DeviceBuffer *buffer, Queue *queue, void *table, size_t bytes, Error *error);

// Host memory that is pinned when a card first copies to it, and stays usable if that card is lost.
typedef struct HostBuffer {
    uint8_t *bytes;
    size_t size;
    Device pinned_by; // zeroed while it is not pinned
} HostBuffer;

bool host_buffer_create(HostBuffer *buffer, size_t size);
void host_buffer_destroy(HostBuffer *buffer); // accepts one that is zeroed
bool host_buffer_download(HostBuffer *buffer, Queue *queue, const void *from, Error *error);

// Kernels

#if MANDELSCOPE_CUDA
#define ON_A_CARD(launcher) launcher
#else
#define ON_A_CARD(launcher) NULL
#endif

// Work on a grid of items, in both its forms.
typedef struct Kernel {
    const char *doing;                            // completes "CUDA failed while ..."
    int (*launch)(const void *job, void *stream); // returns a cudaError_t
    void (*run_row)(const void *job, int row);    // on the CPU
    int items_a_task;                             // the fewest that are worth a CPU thread
} Kernel;

// The job has been read when this returns.
bool queue_run(Queue *queue, const Kernel *kernel, const void *job, int width, int rows, Error *error);

// How a device runs one of the iteration kernels.
typedef struct Occupancy {
    uint32_t walk_bytes;
    uint32_t groups; // warps or CPU threads that can run at once
} Occupancy;

bool device_occupancy(const Device *device, Arithmetic arithmetic, const Method *method, Features features,
                      Occupancy *occupancy, Error *error);

// Fills in the rest of the launch, and starts it with at most `groups` groups, for about `ms`. What it
// returns is on the host after queue_wait.
bool queue_iterate(Queue *queue, Arithmetic arithmetic, Launch *launch, uint32_t groups, double ms,
                   Error *error);
