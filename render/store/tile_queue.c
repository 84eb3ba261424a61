#include "render/store/tile_queue.h"

enum { LEAST_QUOTA = 4 };

void tile_queue_init(TileQueue *queue, Store *store)
{
    queue->store = store;
    queue->quota = LEAST_QUOTA;
    view_init(&queue->view);
}

void tile_queue_destroy(TileQueue *queue)
{
    reference_release(queue->reference);
    view_clear(&queue->view);
}

WorkerStatus tile_queue_status(const TileQueue *queue)
{
    WorkerStatus status = worker_status(queue->store->worker);
    status.samples_started = queue->samples_started + (queue->reference ? status.samples_started : 0);
    status.steps = queue->iterations + (queue->reference ? status.steps : 0);
    return status;
}

void tile_queue_stop(TileQueue *queue)
{
    if (!queue->reference)
        return;
    WorkerStatus status = tile_queue_status(queue);
    queue->samples_started = status.samples_started;
    queue->iterations = status.steps;
    reference_release(queue->reference);
    queue->reference = NULL;
    Store *store = queue->store;
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        Tile *tile = &store->tiles[slot];
        tile->resumable = false;
        if (tile->state == TILE_QUEUED || tile->state == TILE_RESUMED)
            tile->state = TILE_PARTIAL;
    }
}

static bool raise_limit(TileQueue *queue, uint64_t limit, Error *error)
{
    Store *store = queue->store;
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        Tile *tile = &store->tiles[slot];
        if (tile->resumable && tile->state == TILE_DONE)
            tile->state = TILE_RESUMED;
        else if (!tile->resumable && tile->state == TILE_QUEUED)
            store_recall_tile(store, slot);
    }
    queue->scene.limit = limit;
    return worker_raise_limit(store->worker, limit, error);
}

bool tile_queue_turn_to(TileQueue *queue, const Scene *scene, Reference *reference, Error *error)
{
    bool is_same_picture = queue->reference && scene->width == queue->scene.width &&
                           scene->height == queue->scene.height && scene->limit >= queue->scene.limit &&
                           view_equal(scene->view, &queue->view);
    if (is_same_picture && reference != queue->reference &&
        reference_shared_points(reference, queue->reference) >= 0) {
        if (!worker_extend(queue->store->worker, &queue->scene, queue->reference, reference, error))
            return false;
        reference_release(queue->reference);
        queue->reference = reference_retain(reference);
    }
    if (is_same_picture && reference == queue->reference)
        return scene->limit == queue->scene.limit || raise_limit(queue, scene->limit, error);
    tile_queue_stop(queue);
    queue->scene = scene_copy(scene, &queue->view);
    queue->reference = reference_retain(reference);
    return worker_begin(queue->store->worker, &queue->scene, reference, &queue->store->planes, error);
}

bool tile_queue_assign_slots(TileQueue *queue, TileRequest *tile_requests, size_t count, uint32_t epoch,
                             Error *error)
{
    Store *store = queue->store;
    if (!store_make_room(store, (int32_t)count, epoch, error))
        return false;
    size_t assigned = 0;
    for (size_t i = 0; i < count; i++) {
        if (tile_requests[i].slot != NO_SLOT || (tile_requests[i].slot = store_take_slot(store)) == NO_SLOT)
            continue;
        Tile *tile = &store->tiles[tile_requests[i].slot];
        tile->state = TILE_PARTIAL;
        tile->resumable = false;
        tile->wanted_at = epoch;
        tile->limit = 0;
        queue->keys[assigned] = tile_requests[i].key;
        queue->seeds[assigned++].slot = tile_requests[i].slot;
    }
    tile_plan_seeds(store, queue->keys, queue->seeds, assigned);
    if (!store_seed(store, &store->planes, queue->seeds, assigned, error))
        return false;
    store_list_tiles(store, queue->seeds, queue->keys, assigned);
    return true;
}

void tile_queue_describe(const TileQueue *queue, const TileRequest *tile_requests, size_t count,
                         Patch *patches)
{
    Placement placements[MAX_LATTICES] = {0};
    for (size_t i = 0; i < count; i++) {
        TileKey key = tile_requests[i].key;
        Placement *placement = &placements[key.lattice];
        if (placement->spacing == 0)
            *placement =
                lattice_place(&queue->store->lattices[key.lattice], &queue->view, queue->scene.height);
        patches[i] = (Patch){.step = placement->spacing,
                             .width = TILE_SIZE,
                             .height = TILE_SIZE,
                             .first = (uint32_t)tile_requests[i].slot * TILE_SAMPLES,
                             .pitch = TILE_SIZE,
                             .tag = (uint32_t)tile_requests[i].slot};
        placement_point(placement, (double)key.column * TILE_SIZE, (double)key.row * TILE_SIZE, &patches[i].x,
                        &patches[i].y);
    }
}

size_t count_with_slots(const TileRequest *tile_requests, size_t count)
{
    size_t assigned = 0;
    while (assigned < count && tile_requests[assigned].slot != NO_SLOT)
        assigned++;
    return assigned;
}

static bool add_tiles(TileQueue *queue, TileRequest *tile_requests, size_t count, uint32_t epoch,
                      Error *error)
{
    Store *store = queue->store;
    if (!tile_queue_assign_slots(queue, tile_requests, count, epoch, error))
        return false;
    count = count_with_slots(tile_requests, count);
    tile_queue_describe(queue, tile_requests, count, queue->patches);
    for (size_t i = 0; i < count; i++) {
        Tile *tile = &store->tiles[tile_requests[i].slot];
        store_recall_tile(store, tile_requests[i].slot);
        // Samples that an earlier scene left at this limit are kept, but the worker cannot resume them.
        tile->resumable = tile->limit < queue->scene.limit;
        queue->patches[i].fill = tile->resumable ? FILL_UNDECIDED : FILL_PENDING;
        if (tile->limit == 0 || tile->limit > queue->scene.limit)
            tile->limit = queue->scene.limit;
        tile->state = TILE_QUEUED;
    }
    return count == 0 || worker_add(store->worker, queue->patches, count, error);
}

static void drop_unwanted(Store *store, uint32_t epoch)
{
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        const Tile *tile = &store->tiles[slot];
        if ((tile->state == TILE_QUEUED || tile->state == TILE_RESUMED) && tile->wanted_at != epoch)
            store_recall_tile(store, slot);
    }
}

static void finish_tile(const TileQueue *queue, Tile *tile)
{
    if (tile->state != TILE_QUEUED && tile->state != TILE_RESUMED)
        return;
    tile->state = TILE_DONE;
    tile->limit = queue->scene.limit;
}

static void collect_finished(const TileQueue *queue)
{
    Store *store = queue->store;
    for (uint32_t tag; worker_take_finished(store->worker, &tag);)
        finish_tile(queue, &store->tiles[tag]);
    // A resumed tile with no undecided samples is never reported.
    if (!worker_is_busy(store->worker))
        for (int32_t slot = 0; slot < store->capacity; slot++)
            if (store->tiles[slot].state == TILE_RESUMED)
                finish_tile(queue, &store->tiles[slot]);
}

bool tile_queue_step(TileQueue *queue, TilePlan *plan, bool *worked, Error *error)
{
    Worker *worker = queue->store->worker;
    drop_unwanted(queue->store, plan->epoch);
    size_t backlog = worker_backlog(worker);
    size_t count = SDL_min(plan->request_count, queue->quota - SDL_min(backlog, queue->quota));
    if (count > 0 && !add_tiles(queue, plan->tile_requests, count, plan->epoch, error))
        return false;

    backlog = worker_backlog(worker);
    bool busy = worker_is_busy(worker);
    if (busy && !worker_step(worker, error))
        return false;
    size_t left = worker_backlog(worker), started = backlog - SDL_min(left, backlog);
    if (left > 0 || count < plan->request_count)
        queue->quota = SDL_min(LEAST_QUOTA + (left > 0 ? 2 : 4) * started, (size_t)TILE_QUEUE_MOST_TILES);
    collect_finished(queue);
    *worked = busy;
    return true;
}
