#include "render/store/secondary_device.h"

#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/base/task.h"
#include "render/device/peer_copy.h"

#include <stdlib.h>

enum { MOST_TILES = 256, BATCH_SAMPLES = MOST_TILES * TILE_SAMPLES };
#define BATCH_MS 30.0

struct SecondaryDevice {
    Store *store;
    Worker *worker;
    Queue home; // on the store's device
    bool via_host;
    // Samples are computed into `own`, and copied through `pinned` if need be to `inbox`, beside the store.
    SamplePlanes own, pinned, inbox;

    Task task;
    uint32_t batch; // the epoch in which the batch was assigned
    size_t count, next_count;
    View view;
    Scene scene;
    Reference *reference;
    Patch patches[MOST_TILES]; // each tagged with its slot in the store
    TileSeed seeds[MOST_TILES];
};

static void destroy_planes(SecondaryDevice *secondary)
{
    if (secondary->worker)
        planes_destroy(worker_queue(secondary->worker), MEMORY_DEVICE, &secondary->own);
    planes_destroy(&secondary->home, MEMORY_HOST, &secondary->pinned);
    planes_destroy(&secondary->home, MEMORY_DEVICE, &secondary->inbox);
}

// Gives the secondary device the same planes as the store.
static bool match_planes(SecondaryDevice *secondary, Error *error)
{
    Features features = planes_features(&secondary->store->planes);
    if (secondary->inbox.fraction && planes_features(&secondary->inbox) == features)
        return true;
    destroy_planes(secondary);
    return planes_create(worker_queue(secondary->worker), BATCH_SAMPLES, features, MEMORY_DEVICE,
                         &secondary->own, error) &&
           (!secondary->via_host || planes_create(&secondary->home, BATCH_SAMPLES, features, MEMORY_HOST,
                                                  &secondary->pinned, error)) &&
           planes_create(&secondary->home, BATCH_SAMPLES, features, MEMORY_DEVICE, &secondary->inbox, error);
}

static bool check_route(SecondaryDevice *secondary, Error *error)
{
    bool arrives = true;
    if (!secondary->via_host &&
        !peer_copy_check(&secondary->home, worker_queue(secondary->worker), &arrives, error))
        return false;
    if (!arrives) {
        log_notice(
            "copies from card %d to card %d do not arrive, so they go through host memory; turning the "
            "IOMMU off may cure that",
            secondary_ordinal(secondary), secondary->home.device.ordinal);
        secondary->via_host = true;
    }
    return true;
}

SecondaryDevice *secondary_open(Store *store, const WorkerOptions *options, bool via_host, Error *error)
{
    SecondaryDevice *secondary = calloc(1, sizeof *secondary);
    if (!secondary) {
        error_no_memory(error, "a secondary device");
        return NULL;
    }
    int home = worker_device(store->worker);
    secondary->store = store;
    secondary->via_host = via_host || !devices_link(home, options->device);
    secondary->next_count = 2;
    view_init(&secondary->view);
    secondary->worker = worker_open(options, error);
    if (secondary->worker && queue_open(&secondary->home, &store->queue.device, PRIORITY_DISPLAY, error) &&
        check_route(secondary, error))
        return secondary;
    secondary_close(secondary);
    return NULL;
}

static bool is_in_batch(const SecondaryDevice *secondary, int32_t slot)
{
    const Tile *tile = &secondary->store->tiles[slot];
    return tile->state == TILE_ASSIGNED && tile->batch == secondary->batch;
}

static void return_tiles(SecondaryDevice *secondary)
{
    for (size_t i = 0; i < secondary->count; i++)
        if (is_in_batch(secondary, (int32_t)secondary->patches[i].tag))
            store_recall_tile(secondary->store, (int32_t)secondary->patches[i].tag);
}

void secondary_close(SecondaryDevice *secondary)
{
    if (!secondary)
        return;
    task_abandon(&secondary->task);
    return_tiles(secondary);
    queue_close(&secondary->home);
    destroy_planes(secondary);
    worker_close(secondary->worker);
    reference_release(secondary->reference);
    view_clear(&secondary->view);
    free(secondary);
}

int secondary_ordinal(const SecondaryDevice *secondary)
{
    return worker_device(secondary->worker);
}

bool secondary_is_busy(const SecondaryDevice *secondary)
{
    return secondary->task.active;
}

static bool compute_batch(void *context, const Progress *progress, Error *error)
{
    SecondaryDevice *secondary = context;
    Worker *worker = secondary->worker;
    if (!worker_begin(worker, &secondary->scene, secondary->reference, &secondary->own, error) ||
        !worker_add(worker, secondary->patches, secondary->count, error))
        return false;
    while (worker_is_busy(worker))
        if (!progress_report(progress, "Computing", 0, error) || !worker_step(worker, error))
            return false;
    size_t samples = secondary->count * TILE_SAMPLES;
    if (secondary->via_host &&
        (!planes_download(worker_queue(worker), &secondary->own, &secondary->pinned, 0, samples, error) ||
         !queue_wait(worker_queue(worker), "copying samples", error)))
        return false;
    return planes_copy(&secondary->home, secondary->via_host ? &secondary->pinned : &secondary->own,
                       &secondary->inbox, 0, samples, error) &&
           queue_wait(&secondary->home, "copying samples", error);
}

bool secondary_assign(SecondaryDevice *secondary, TileQueue *tile_queue, TilePlan *plan, Error *error)
{
    size_t count = SDL_min(secondary->next_count, plan->request_count / 2);
    if (secondary->task.active || count == 0)
        return true;
    // Just beyond what the store's own worker will take next, so that neither waits for the other.
    size_t first = SDL_min(tile_queue->quota, plan->request_count - count);
    TileRequest *tile_requests = &plan->tile_requests[first];
    if (!match_planes(secondary, error) ||
        !tile_queue_assign_slots(tile_queue, tile_requests, count, plan->epoch, error))
        return false;
    count = count_with_slots(tile_requests, count);
    tile_queue_describe(tile_queue, tile_requests, count, secondary->patches);
    for (size_t i = 0; i < count; i++) {
        secondary->patches[i].first = (uint32_t)i * TILE_SAMPLES;
        store_recall_tile(secondary->store, tile_requests[i].slot);
        secondary->store->tiles[tile_requests[i].slot].state = TILE_ASSIGNED;
        secondary->store->tiles[tile_requests[i].slot].batch = plan->epoch;
    }
    plan->request_count -= count;
    SDL_memmove(tile_requests, tile_requests + count, (plan->request_count - first) * sizeof *tile_requests);

    secondary->count = count;
    secondary->batch = plan->epoch;
    secondary->scene = scene_copy(&tile_queue->scene, &secondary->view);
    reference_release(secondary->reference);
    secondary->reference = reference_retain(tile_queue->reference);
    if (count > 0)
        task_start(&secondary->task, "secondary device", compute_batch, secondary, false);
    return true;
}

bool secondary_collect(SecondaryDevice *secondary, uint64_t *tiles, Error *error)
{
    if (!task_is_done(&secondary->task))
        return true;
    double result = fmin(2, BATCH_MS / (clock_ms() - secondary->task.started_ms));
    secondary->next_count = (size_t)fmax(1, fmin(MOST_TILES, ceil((double)secondary->next_count * result)));
    if (!task_finish(&secondary->task, error))
        return error->kind == ERROR_CANCELLED;

    Store *store = secondary->store;
    size_t count = 0;
    for (size_t i = 0; i < secondary->count; i++) {
        int32_t slot = (int32_t)secondary->patches[i].tag;
        if (is_in_batch(secondary, slot))
            secondary->seeds[count++] =
                (TileSeed){slot, (int32_t)i, NO_SLOT, 0, {NO_SLOT, NO_SLOT, NO_SLOT, NO_SLOT}};
    }
    if (!store_seed(store, &secondary->inbox, secondary->seeds, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        store->tiles[secondary->seeds[i].slot].state = TILE_DONE;
        store->tiles[secondary->seeds[i].slot].limit = secondary->scene.limit;
    }
    *tiles += count;
    secondary->count = 0;
    return true;
}

void secondary_recall(SecondaryDevice *secondary, double older_than_ms)
{
    if (!secondary->task.active || clock_ms() - secondary->task.started_ms < older_than_ms)
        return;
    task_cancel(&secondary->task);
    return_tiles(secondary);
}
