#include "render/export/video/frame_assembler.h"

// Each wait for the card may sit out one of the engine's launches, so frames are made several at a time.
enum { BATCH_BYTES = 96 << 20, MAX_BATCH = 16 };

size_t frame_plan_bytes(const FramePlan *plan)
{
    const MapExtent *extent = &plan->geometry.extent;
    return (size_t)extent->width * (size_t)extent->height * plan->run->format.bytes;
}

int frame_plan_batch(const FramePlan *plan)
{
    size_t frames = BATCH_BYTES / frame_plan_bytes(plan);
    return (int)SDL_clamp(frames, 1, MAX_BATCH);
}

static size_t band_bytes(const FramePlan *plan, int map)
{
    const MapLattice *lattice = &plan->geometry.maps[map];
    return (size_t)lattice->columns * (size_t)lattice->band_rows * plan->sample_format.bytes;
}

static BandRange item_bands(const FramePlan *plan, int map, int item)
{
    MapFrame frame = film_map_frame(plan->run->frame_fits->film, plan->run->frames[item]);
    return map_frame_bands(&plan->geometry, map, &frame);
}

// Adds the bands that an item needs to the range that a ring holds, from whose far end they push others out.
static void hold_bands(BandRange *held, BandRange needed, int ring_bands)
{
    if (needed.first > held->last + 1 || needed.last < held->first - 1)
        *held = needed;
    if (needed.last > held->last)
        *held = (BandRange){SDL_max(held->first, needed.last - ring_bands + 1), needed.last};
    if (needed.first < held->first)
        *held = (BandRange){needed.first, SDL_min(held->last, needed.first + ring_bands - 1)};
}

// Counts the loads, and lists them unless `loads` is NULL.
static int list_loads(const Assembler *assembler, BandLoad *loads)
{
    BandRange held[MAP_COUNT] = {{-2, -2}, {-2, -2}};
    int count = 0;
    for (int item = assembler->next_item; item < assembler->plan->run->frame_count; item++) {
        for (int map = 0; map < MAP_COUNT; map++) {
            BandRange needed = item_bands(assembler->plan, map, item);
            for (int band = needed.first; band <= needed.last; band++) {
                bool is_new = band < held[map].first || band > held[map].last;
                if (is_new && loads)
                    loads[count] = (BandLoad){map, band, item};
                count += is_new;
            }
            hold_bands(&held[map], needed, assembler->ring_bands[map]);
        }
    }
    return count;
}

static bool plan_loads(Assembler *assembler, Error *error)
{
    for (int item = assembler->next_item; item < assembler->plan->run->frame_count; item++) {
        for (int map = 0; map < MAP_COUNT; map++) {
            BandRange range = item_bands(assembler->plan, map, item);
            assembler->ring_bands[map] = SDL_max(assembler->ring_bands[map], range.last - range.first + 1);
        }
    }
    assembler->loads = malloc(((size_t)list_loads(assembler, NULL) + 1) * sizeof *assembler->loads);
    if (!assembler->loads)
        return error_no_memory(error, "the list of bands");
    assembler->load_count = list_loads(assembler, assembler->loads);
    return true;
}

static bool allocate(Assembler *assembler, Error *error)
{
    const FramePlan *plan = assembler->plan;
    Queue *queue = &assembler->queue;
    size_t bytes[MAP_COUNT];
    for (int map = 0; map < MAP_COUNT; map++)
        bytes[map] = (size_t)assembler->ring_bands[map] * band_bytes(plan, map);
    uint64_t memory = platform_physical_memory();
    if (queue->device.ordinal == DEVICE_CPU && memory > 0 && bytes[MAP_FINE] + bytes[MAP_COARSE] > memory)
        return error_set(error, ERROR_RUNNING, "the video needs %.1f GB of memory: lower its size or samples",
                         (double)(bytes[MAP_FINE] + bytes[MAP_COARSE]) / 1e9);
    for (int map = 0; map < MAP_COUNT; map++) {
        assembler->rings[map] = queue_allocate(queue, bytes[map], MEMORY_DEVICE, error);
        if (!assembler->rings[map])
            return false;
    }
    assembler->pixels =
        queue_allocate(queue, (size_t)frame_plan_batch(plan) * frame_plan_bytes(plan), MEMORY_DEVICE, error);
    return assembler->pixels != NULL;
}

bool assembler_open(Assembler *assembler, const FramePlan *plan, int first_item, int device, Error *error)
{
    *assembler = (Assembler){.plan = plan, .next_item = first_item, .ring_bands = {1, 1}};
    location_init(&assembler->location);
    if (!plan_loads(assembler, error))
        return false;
    Device opened;
    assembler->has_failed = !device_open(&opened, &(DeviceOptions){.ordinal = device}, error) ||
                            !queue_open(&assembler->queue, &opened, PRIORITY_EXPORT, error) ||
                            !allocate(assembler, error);
    return !assembler->has_failed;
}

void assembler_close(Assembler *assembler)
{
    queue_close(&assembler->queue);
    changing_table_release(&assembler->table, &assembler->queue);
    queue_release(&assembler->queue, assembler->pixels, MEMORY_DEVICE);
    for (int map = 0; map < MAP_COUNT; map++)
        queue_release(&assembler->queue, assembler->rings[map], MEMORY_DEVICE);
    location_clear(&assembler->location);
    free(assembler->loads);
}

static bool assemble(Assembler *assembler, int item, uint8_t *pixels, Error *error)
{
    const FramePlan *plan = assembler->plan;
    const Film *film = plan->run->frame_fits->film;
    const Colouring *colouring = &assembler->location.colouring;
    int frame = plan->run->frames[item];
    frame_fits_location(plan->run->frame_fits, frame, &assembler->location);
    Assembly job = {.table = changing_table_update(&assembler->table, &assembler->queue, colouring, error),
                    .sample_format = plan->sample_format,
                    .dimming = film_dimming(film, frame),
                    .format = plan->run->format};
    job.pixels = pixels;
    for (int map = 0; map < MAP_COUNT; map++)
        job.maps[map] =
            (MapRows){.ring = assembler->rings[map],
                      .ring_rows = assembler->ring_bands[map] * plan->geometry.maps[map].band_rows};
    MapFrame map_frame = film_map_frame(film, frame);
    map_place_frame(&plan->geometry, &map_frame, &job);
    colouring_rule(colouring, job.width, job.height, &job.rule);
    return job.table && queue_run(&assembler->queue, &assemble_kernel, &job, job.width, job.height, error);
}

// Makes the next `count` frames in `buffers`.
static bool fill(Assembler *assembler, HostBuffer *const *buffers, int count, Error *error)
{
    size_t bytes = frame_plan_bytes(assembler->plan);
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
    OrderedPipeline *pipeline = assembler->plan->pipeline;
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

bool assembler_add(Assembler *assembler, int load, const uint8_t *samples, Error *error)
{
    const FramePlan *plan = assembler->plan;
    int map = assembler->loads[load].map;
    size_t bytes = band_bytes(plan, map);
    uint8_t *place =
        assembler->rings[map] + (size_t)(assembler->loads[load].band % assembler->ring_bands[map]) * bytes;
    assembler->has_failed = !queue_copy(&assembler->queue, place, samples, bytes, error);
    bool ok = !assembler->has_failed;
    int end = load + 1 < assembler->load_count ? assembler->loads[load + 1].item : plan->run->frame_count;
    // The CPU gains nothing from batches, and a cancel waits for one.
    int batch = assembler->queue.device.ordinal == DEVICE_CPU ? 1 : frame_plan_batch(plan);
    while (ok && assembler->next_item < end)
        ok = make_frames(assembler, SDL_min(batch, end - assembler->next_item), error);
    Error later;
    bool has_arrived = queue_wait(&assembler->queue, MAKING_PIXELS, ok ? error : &later);
    assembler->has_failed = assembler->has_failed || !has_arrived;
    return ok && has_arrived;
}
