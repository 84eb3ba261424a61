// What the CUDA back end asks of a mock runtime that behaves as Windows' display driver does: it grants any
// allocation, and holds launches back until the stream is queried or waited for. Needs no card.
#include "render/device/backend.h"
#include "tests/check.h"
#include "tests/wrap.h"

#include <cuda_runtime_api.h>

#define MEGABYTES(count) ((size_t)(count) << 20)

static Error error;
static char handle; // every stream, event and allocation
static size_t largest_allocation;
static int launches_held, spinning_waits, sleeping_waits;
static unsigned event_flags;
static cudaError_t stream_state;

// CMakeLists.txt reads the names from these lines.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-non-const-parameter)
WRAP(cudaError_t, cudaSetDevice, (int card))
{
    return card == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

WRAP(cudaError_t, cudaDeviceGetAttribute, (int *value, enum cudaDeviceAttr attribute, int card))
{
    (void)attribute, (void)card;
    *value = 1;
    return cudaSuccess;
}

WRAP(cudaError_t, cudaOccupancyMaxActiveBlocksPerMultiprocessor,
     (int *blocks, const void *kernel, int threads, size_t shared))
{
    (void)kernel, (void)threads, (void)shared;
    *blocks = 4;
    return cudaSuccess;
}

WRAP(cudaError_t, cudaDeviceGetStreamPriorityRange, (int *lowest, int *highest))
{
    *lowest = *highest = 0;
    return cudaSuccess;
}

WRAP(cudaError_t, cudaStreamCreateWithPriority, (cudaStream_t * stream, unsigned flags, int priority))
{
    (void)flags, (void)priority;
    *stream = (cudaStream_t)&handle;
    return cudaSuccess;
}

WRAP(cudaError_t, cudaEventCreateWithFlags, (cudaEvent_t * event, unsigned flags))
{
    *event = (cudaEvent_t)&handle;
    event_flags = flags;
    return cudaSuccess;
}

WRAP(cudaError_t, cudaMemGetInfo, (size_t * available, size_t *total))
{
    *available = MEGABYTES(1000);
    *total = MEGABYTES(12000);
    return cudaSuccess;
}

WRAP(cudaError_t, cudaMalloc, (void **memory, size_t bytes))
{
    *memory = &handle;
    largest_allocation = SDL_max(largest_allocation, bytes);
    return cudaSuccess;
}

WRAP(cudaError_t, cudaMemsetAsync, (void *memory, int value, size_t bytes, cudaStream_t stream))
{
    (void)value, (void)bytes;
    return memory && stream ? cudaSuccess : cudaErrorInvalidValue;
}

WRAP(cudaError_t, cudaStreamQuery, (cudaStream_t stream))
{
    launches_held = 0;
    return stream ? stream_state : cudaErrorInvalidValue;
}

WRAP(cudaError_t, cudaStreamSynchronize, (cudaStream_t stream))
{
    spinning_waits++;
    return stream ? cudaSuccess : cudaErrorInvalidValue;
}

WRAP(cudaError_t, cudaEventRecord, (cudaEvent_t event, cudaStream_t stream))
{
    return event && stream ? cudaSuccess : cudaErrorInvalidValue;
}

WRAP(cudaError_t, cudaEventSynchronize, (cudaEvent_t event))
{
    sleeping_waits += (event_flags & cudaEventBlockingSync) != 0;
    return event ? cudaSuccess : cudaErrorInvalidValue;
}
// NOLINTEND(bugprone-reserved-identifier, readability-non-const-parameter)

static Queue open_queue(bool interactive, QueuePriority priority)
{
    Device device = {.interactive = interactive};
    Queue queue;
    stream_state = cudaErrorNotReady;
    spinning_waits = sleeping_waits = 0;
    assert_ok(cuda_device_open(&device, &error), error);
    assert_ok(queue_open(&queue, &device, priority, &error), error);
    return queue;
}

static void more_than_is_free_is_refused(void **state)
{
    (void)state;
    Queue queue = open_queue(false, PRIORITY_EXPORT);
    uint64_t room = 0;
    assert_ok(device_free_memory(&queue.device, &room, &error), error);
    assert_true(room > MEGABYTES(800) && room < MEGABYTES(1000));
    assert_null(queue_allocate(&queue, room + 1, MEMORY_DEVICE, &error));
    assert_true(device_was_full(&error));
    assert_ok(queue_allocate(&queue, room, MEMORY_DEVICE, &error), error);

    DeviceBuffer buffer = {0};
    assert_ok(device_buffer_reserve(&buffer, &queue, MEGABYTES(600), MEGABYTES(600), &error), error);
    assert_int_equal(buffer.capacity, MEGABYTES(600));
    assert_int_equal(largest_allocation, room);
}

static int hold_launch(const void *job, void *stream)
{
    (void)job, (void)stream;
    launches_held++;
    return cudaSuccess;
}

static void a_launch_starts_before_any_wait(void **state)
{
    (void)state;
    Queue queue = open_queue(false, PRIORITY_ITERATION);
    const Kernel kernel = {.doing = "testing", .launch = hold_launch};
    assert_ok(queue_run(&queue, &kernel, NULL, 1, 1, &error), error);
    assert_int_equal(launches_held, 0);
    assert_int_equal(spinning_waits + sleeping_waits, 0);

    stream_state = cudaErrorLaunchFailure;
    assert_false(queue_run(&queue, &kernel, NULL, 1, 1, &error));
    assert_false(device_was_full(&error));
}

static void only_the_windows_iteration_sleeps_while_it_waits(void **state)
{
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        Queue queue = open_queue(kind != 1, kind == 2 ? PRIORITY_DISPLAY : PRIORITY_ITERATION);
        assert_ok(queue_wait(&queue, "testing", &error), error);
        assert_int_equal(sleeping_waits, kind == 0);
        assert_int_equal(spinning_waits, kind != 0);
    }
    Queue queue = open_queue(true, PRIORITY_ITERATION);
    stream_state = cudaSuccess;
    assert_ok(queue_wait(&queue, "testing", &error), error);
    assert_int_equal(sleeping_waits, 0);
    stream_state = cudaErrorLaunchFailure;
    assert_false(queue_wait(&queue, "testing", &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_than_is_free_is_refused),
        cmocka_unit_test(a_launch_starts_before_any_wait),
        cmocka_unit_test(only_the_windows_iteration_sleeps_while_it_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
