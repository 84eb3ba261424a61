#include "render/export/video/frame_assembler.h"

#include "render/export/shading.h"

// Each wait for the card may sit out one of the engine's launches, so frames are made several at a time.
enum { BATCH_BYTES = 96 << 20, MAX_BATCH = 16 };

size_t frame_plan_bytes(const FramePlan *plan)
{
    return (size_t)plan->zoom->width * (size_t)plan->zoom->height * plan->format.bytes;
}

int frame_plan_batch(const FramePlan *plan)
{
    size_t frames = BATCH_BYTES / frame_plan_bytes(plan);
    return (int)SDL_clamp(frames, 1, MAX_BATCH);
}

static size_t band_bytes(const FramePlan *plan)
{
    return (size_t)plan->zoom->columns * (size_t)plan->zoom->band_rows * plan->sample_format.bytes;
}

static bool allocate(Assembler *assembler, Error *error)
{
    const FramePlan *plan = &assembler->plan;
    Queue *queue = &assembler->queue;
    size_t ring_bytes = (size_t)assembler->ring_bands * band_bytes(plan);
    uint64_t memory = platform_physical_memory();
    if (queue->device.ordinal == DEVICE_CPU && memory > 0 && ring_bytes > memory)
        return error_set(error, ERROR_RUNNING, "the video needs %.1f GB of memory: lower its size or samples",
                         (double)ring_bytes / 1e9);
    assembler->ring = queue_allocate(queue, ring_bytes, MEMORY_DEVICE, error);
    if (assembler->ring)
        assembler->pixels = queue_allocate(queue, (size_t)frame_plan_batch(plan) * frame_plan_bytes(plan),
                                           MEMORY_DEVICE, error);
    if (assembler->pixels)
        assembler->table = shading_upload_table(queue, plan->colouring, error);
    return assembler->table != NULL;
}

bool assembler_open(Assembler *assembler, const FramePlan *plan, int first_item, int device, Error *error)
{
    *assembler = (Assembler){.plan = *plan, .next_item = first_item, .ring_bands = 1};
    for (int item = first_item; item < plan->frame_count; item++) {
        BandRange range = zoom_frame_bands(plan->zoom, plan->frames[item]);
        assembler->ring_bands = SDL_max(assembler->ring_bands, range.last - range.first + 1);
    }
    Device opened;
    assembler->has_failed = !device_open(&opened, &(DeviceOptions){.ordinal = device}, error) ||
                            !queue_open(&assembler->queue, &opened, PRIORITY_EXPORT, error) ||
                            !allocate(assembler, error);
    return !assembler->has_failed;
}

void assembler_close(Assembler *assembler)
{
    queue_close(&assembler->queue);
    queue_release(&assembler->queue, assembler->table, MEMORY_DEVICE);
    queue_release(&assembler->queue, assembler->pixels, MEMORY_DEVICE);
    queue_release(&assembler->queue, assembler->ring, MEMORY_DEVICE);
}

static bool assemble(Assembler *assembler, int item, uint8_t *pixels, Error *error)
{
    const FramePlan *plan = &assembler->plan;
    Assembly job = {.table = assembler->table,
                    .ring = assembler->ring,
                    .sample_format = plan->sample_format,
                    .ring_rows = assembler->ring_bands * plan->zoom->band_rows,
                    .format = plan->format};
    job.pixels = pixels;
    zoom_place_frame(plan->zoom, plan->frames[item], &job);
    assembler->colouring = *plan->colouring;
    frame_fits_apply(plan->frame_fits, plan->frames[item], &assembler->colouring);
    colouring_rule(&assembler->colouring, job.width, job.height, &job.rule);
    return queue_run(&assembler->queue, &assemble_kernel, &job, job.width, job.height, error);
}

// Makes the next `count` frames in `buffers`.
static bool fill(Assembler *assembler, HostBuffer *const *buffers, int count, Error *error)
{
    size_t bytes = frame_plan_bytes(&assembler->plan);
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = assemble(assembler, assembler->next_item + i, assembler->pixels + (size_t)i * bytes, error);
    for (int i = 0; ok && i < count; i++)
        ok =
            host_buffer_download(buffers[i], &assembler->queue, assembler->pixels + (size_t)i * bytes, error);
    Error later; // no copy may outlast a failure
    return queue_wait(&assembler->queue, MAKING_PIXELS, ok ? error : &later) && ok;
}

static bool make_frames(Assembler *assembler, int count, Error *error)
{
    OrderedPipeline *pipeline = assembler->plan.pipeline;
    HostBuffer *buffers[MAX_BATCH];
    for (int i = 0; i < count; i++) {
        buffers[i] = pipeline_reserve(pipeline, assembler->next_item + i);
        if (!buffers[i])
            return pipeline_is_sound(pipeline, error);
    }
    assembler->has_failed = !fill(assembler, buffers, count, error);
    for (int i = 0; i < count; i++) {
        if (assembler->has_failed)
            pipeline_abandon(pipeline, 0, assembler->next_item + i, true);
        else
            pipeline_submit(pipeline, assembler->next_item++);
    }
    return !assembler->has_failed;
}

// The CPU gains nothing from batches, and a cancel waits for one.
static int count_ready_frames(const Assembler *assembler, int band)
{
    const FramePlan *plan = &assembler->plan;
    int most = assembler->queue.device.ordinal == DEVICE_CPU ? 1 : frame_plan_batch(plan);
    int count = 0;
    while (count < most && assembler->next_item + count < plan->frame_count &&
           zoom_frame_bands(plan->zoom, plan->frames[assembler->next_item + count]).last <= band)
        count++;
    return count;
}

bool assembler_add(Assembler *assembler, int band, const uint8_t *samples, Error *error)
{
    size_t bytes = band_bytes(&assembler->plan);
    uint8_t *place = assembler->ring + (size_t)(band % assembler->ring_bands) * bytes;
    assembler->has_failed = !queue_copy(&assembler->queue, place, samples, bytes, error);
    bool ok = !assembler->has_failed;
    for (int count; ok && (count = count_ready_frames(assembler, band)) > 0;)
        ok = make_frames(assembler, count, error);
    Error later;
    bool has_arrived = queue_wait(&assembler->queue, MAKING_PIXELS, ok ? error : &later);
    assembler->has_failed = assembler->has_failed || !has_arrived;
    return ok && has_arrived;
}
