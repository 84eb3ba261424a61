#include "render/export/processor.h"

#include "render/base/parallel.h"
#include "render/colour/palette.h"

#include <stdlib.h>
#include <string.h>

#if MANDELSCOPE_CUDA
#include "kernels/shade/cuda_export.h"
#include "render/device/cuda_check.h"

enum { LEAST_PINNED_BYTES = 1 << 18 }; // smaller blocks share pages, and are copied as fast unpinned

static bool select_card(const Processor *processor, Error *error)
{
    return cuda_check(cudaSetDevice(processor->device), "selecting the card", error);
}

// For clean-up and hints, whose failure changes nothing.
static void ignore(cudaError_t status)
{
    if (status != cudaSuccess)
        cudaGetLastError();
}

// These kernels are short and others wait for them, so they go before the engine's.
static bool open_stream(Processor *processor, Error *error)
{
    int least = 0;
    int greatest = 0;
    cudaStream_t stream = NULL;
    bool ok = select_card(processor, error) &&
              cuda_check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "opening a stream", error) &&
              cuda_check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, (least + greatest) / 2),
                         "opening a stream", error);
    processor->stream = stream;
    return ok;
}

static void *allocate_on_card(Processor *processor, size_t size, Error *error)
{
    char doing[64];
    SDL_snprintf(doing, sizeof doing, "allocating %.0f MB of GPU memory", ceil((double)size / 1e6));
    void *memory = NULL;
    if (select_card(processor, error) && cuda_check(cudaMalloc(&memory, size), doing, error) &&
        cuda_check(cudaMemsetAsync(memory, 0, size, processor->stream), doing, error))
        return memory;
    processor_free(processor, memory);
    return NULL;
}

static void pin(const Processor *processor, HostBuffer *buffer)
{
    if (buffer->pinned_by != DEVICE_CPU || buffer->size < LEAST_PINNED_BYTES)
        return;
    ignore(cudaSetDevice(processor->device));
    ignore(cudaHostRegister(buffer->bytes, buffer->size, cudaHostRegisterPortable));
    buffer->pinned_by = processor->device;
}
#endif

enum { PIXELS_A_TASK = 1 << 14 }; // on the CPU

bool host_buffer_create(HostBuffer *buffer, size_t size)
{
    *buffer = (HostBuffer){malloc(size), size, DEVICE_CPU};
    return buffer->bytes != NULL;
}

void host_buffer_destroy(HostBuffer *buffer)
{
#if MANDELSCOPE_CUDA
    if (buffer->bytes && buffer->pinned_by != DEVICE_CPU) {
        ignore(cudaSetDevice(buffer->pinned_by));
        ignore(cudaHostUnregister(buffer->bytes));
    }
#endif
    free(buffer->bytes);
    buffer->bytes = NULL;
}

bool processor_open(Processor *processor, int device, Error *error)
{
    *processor = (Processor){device, NULL};
#if MANDELSCOPE_CUDA
    if (device != DEVICE_CPU)
        return open_stream(processor, error);
#endif
    return device == DEVICE_CPU || error_set(error, ERROR_RUNNING, "this build has no CUDA");
}

void processor_close(Processor *processor)
{
#if MANDELSCOPE_CUDA
    if (processor->stream) {
        ignore(cudaSetDevice(processor->device));
        ignore(cudaStreamSynchronize(processor->stream));
        ignore(cudaStreamDestroy(processor->stream));
    }
#endif
    processor->stream = NULL;
}

void *processor_allocate(Processor *processor, size_t size, Error *error)
{
#if MANDELSCOPE_CUDA
    if (processor->stream)
        return allocate_on_card(processor, size, error);
#endif
    void *memory = processor->device == DEVICE_CPU ? calloc(size, 1) : NULL;
    if (!memory)
        error_set(error, ERROR_RUNNING, "out of memory: the export needs %.0f MB more",
                  ceil((double)size / 1e6));
    return memory;
}

void processor_free(Processor *processor, void *memory)
{
    if (processor->device == DEVICE_CPU) {
        free(memory);
        return;
    }
#if MANDELSCOPE_CUDA
    if (memory) {
        ignore(cudaSetDevice(processor->device));
        ignore(cudaFree(memory));
    }
#endif
}

Rgb *processor_bake(Processor *processor, const Palette *palette, Error *error)
{
    Rgb baked[COLOUR_TABLE_SIZE];
    palette_bake(palette, baked);
    Rgb *table = processor_allocate(processor, sizeof baked, error);
    if (table && processor_upload(processor, table, baked, sizeof baked, error) &&
        processor_wait(processor, error))
        return table;
    processor_free(processor, table);
    return NULL;
}

bool processor_upload(Processor *processor, void *to, const void *from, size_t size, Error *error)
{
#if MANDELSCOPE_CUDA
    if (processor->stream)
        return select_card(processor, error) &&
               cuda_check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, processor->stream), "copying",
                          error);
#endif
    (void)processor, (void)error;
    memcpy(to, from, size);
    return true;
}

bool processor_download(Processor *processor, HostBuffer *to, const void *from, Error *error)
{
#if MANDELSCOPE_CUDA
    if (processor->stream)
        pin(processor, to);
#endif
    return processor_upload(processor, to->bytes, from, to->size, error);
}

// Rows of pixels for the CPU's threads.
typedef struct Sweep {
    const void *job;
    int width, rows, rows_a_task;
    void (*visit_row)(const void *job, int y);
} Sweep;

static void sweep_task(void *context, int task)
{
    const Sweep *sweep = context;
    int end = SDL_min((task + 1) * sweep->rows_a_task, sweep->rows);
    for (int y = task * sweep->rows_a_task; y < end; y++)
        sweep->visit_row(sweep->job, y);
}

static void sweep_rows(const void *job, int width, int rows, void (*visit_row)(const void *job, int y))
{
    Sweep sweep = {job, width, rows, (PIXELS_A_TASK + width - 1) / width, visit_row};
    parallel_for((rows + sweep.rows_a_task - 1) / sweep.rows_a_task, sweep_task, &sweep);
}

static void gather_row(const void *data, int y)
{
    const Shading *job = data;
    for (int x = 0; x < job->width; x++)
        shade_gather(job, &job->rule, x, y);
}

static void choose_row(const void *data, int y)
{
    const Shading *job = data;
    for (int x = 0; x < job->width; x++)
        shade_choose(job, x, y);
}

static void assemble_row(const void *data, int y)
{
    const Assembly *job = data;
    for (int x = 0; x < job->width; x++)
        assemble_pixel(job, &job->rule, x, y);
}

bool processor_shade(Processor *processor, const Shading *job, Error *error)
{
    bool chooses = job->pass == 0 && job->passes > 1;
#if MANDELSCOPE_CUDA
    if (processor->stream)
        return select_card(processor, error) &&
               cuda_check(launch_shade_gather(job, processor->stream), "colouring", error) &&
               (!chooses || cuda_check(launch_shade_choose(job, processor->stream), "colouring", error));
#endif
    (void)processor, (void)error;
    sweep_rows(job, job->width, job->rows, gather_row);
    if (chooses)
        sweep_rows(job, job->width, job->rows, choose_row);
    return true;
}

bool processor_assemble(Processor *processor, const Assembly *job, Error *error)
{
#if MANDELSCOPE_CUDA
    if (processor->stream)
        return select_card(processor, error) &&
               cuda_check(launch_assemble(job, processor->stream), "assembling a frame", error);
#endif
    (void)processor, (void)error;
    sweep_rows(job, job->width, job->height, assemble_row);
    return true;
}

bool processor_wait(Processor *processor, Error *error)
{
#if MANDELSCOPE_CUDA
    if (processor->stream)
        return cuda_check(cudaStreamSynchronize(processor->stream), "making pixels", error);
#endif
    (void)processor, (void)error;
    return true;
}
