#include "render/store/tile_queue.h"

enum { LEAST_QUOTA = 4 };

void feed_init(Feed *feed, Store *store)
{
    feed->store = store;
    feed->quota = LEAST_QUOTA;
    view_init(&feed->view);
}

void feed_destroy(Feed *feed)
{
    reference_release(feed->reference);
    view_clear(&feed->view);
}

WorkerStatus feed_status(const Feed *feed)
{
    WorkerStatus status = worker_status(feed->store->worker);
    status.samples_started = feed->samples_started + (feed->reference ? status.samples_started : 0);
    status.steps = feed->iterations + (feed->reference ? status.steps : 0);
    return status;
}

void feed_stop(Feed *feed)
{
    if (!feed->reference)
        return;
    WorkerStatus status = feed_status(feed);
    feed->samples_started = status.samples_started;
    feed->iterations = status.steps;
    reference_release(feed->reference);
    feed->reference = NULL;
    Store *store = feed->store;
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        Tile *tile = &store->tiles[slot];
        tile->resumable = false;
        if (tile->state == TILE_QUEUED || tile->state == TILE_RESUMED)
            tile->state = TILE_PARTIAL;
    }
}

static bool raise_limit(Feed *feed, uint64_t limit, Error *error)
{
    Store *store = feed->store;
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        Tile *tile = &store->tiles[slot];
        if (tile->resumable && tile->state == TILE_DONE)
            tile->state = TILE_RESUMED;
        else if (!tile->resumable && tile->state == TILE_QUEUED)
            store_recall_tile(store, slot);
    }
    feed->scene.limit = limit;
    return worker_raise_limit(store->worker, limit, error);
}

bool feed_turn_to(Feed *feed, const Scene *scene, Reference *reference, Error *error)
{
    if (reference == feed->reference && scene->width == feed->scene.width &&
        scene->height == feed->scene.height && scene->limit >= feed->scene.limit &&
        view_equal(scene->view, &feed->view))
        return scene->limit == feed->scene.limit || raise_limit(feed, scene->limit, error);
    feed_stop(feed);
    view_copy(&feed->view, scene->view);
    feed->scene = *scene;
    feed->scene.view = &feed->view;
    feed->reference = reference_retain(reference);
    return worker_begin(feed->store->worker, &feed->scene, reference, &feed->store->pool, error);
}

bool feed_house(Feed *feed, Wish *wishes, size_t count, uint32_t round, Error *error)
{
    Store *store = feed->store;
    if (!store_make_room(store, (int32_t)count, round, error))
        return false;
    size_t housed = 0;
    for (size_t i = 0; i < count; i++) {
        if (wishes[i].slot != NO_SLOT || (wishes[i].slot = store_take_slot(store)) == NO_SLOT)
            continue;
        Tile *tile = &store->tiles[wishes[i].slot];
        tile->state = TILE_PARTIAL;
        tile->resumable = false;
        tile->wanted_at = round;
        tile->limit = 0;
        feed->keys[housed] = wishes[i].key;
        feed->seeds[housed++].slot = wishes[i].slot;
    }
    plan_seeds(store, feed->keys, feed->seeds, housed);
    if (!store->mover->methods->seed(store->mover, &store->pool, &store->pool, feed->seeds, housed, error))
        return false;
    store_list_tiles(store, feed->seeds, feed->keys, housed);
    return true;
}

void feed_describe(const Feed *feed, const Wish *wishes, size_t count, Patch *patches)
{
    Placement placements[MAX_LAYERS] = {0};
    for (size_t i = 0; i < count; i++) {
        TileKey key = wishes[i].key;
        Placement *placement = &placements[key.layer];
        if (placement->spacing == 0)
            *placement = layer_place(&feed->store->layers[key.layer], &feed->view, feed->scene.height);
        patches[i] = (Patch){.step = placement->spacing,
                             .width = TILE_SIZE,
                             .height = TILE_SIZE,
                             .first = (uint32_t)wishes[i].slot * TILE_SAMPLES,
                             .pitch = TILE_SIZE,
                             .tag = (uint32_t)wishes[i].slot};
        placement_point(placement, (double)key.column * TILE_SIZE, (double)key.row * TILE_SIZE, &patches[i].x,
                        &patches[i].y);
    }
}

size_t wishes_housed(const Wish *wishes, size_t count)
{
    size_t housed = 0;
    while (housed < count && wishes[housed].slot != NO_SLOT)
        housed++;
    return housed;
}

static bool add_tiles(Feed *feed, Wish *wishes, size_t count, uint32_t round, Error *error)
{
    Store *store = feed->store;
    if (!feed_house(feed, wishes, count, round, error))
        return false;
    count = wishes_housed(wishes, count);
    feed_describe(feed, wishes, count, feed->patches);
    for (size_t i = 0; i < count; i++) {
        Tile *tile = &store->tiles[wishes[i].slot];
        store_recall_tile(store, wishes[i].slot);
        // Samples that an earlier scene left at this limit are kept, but the worker cannot resume them.
        tile->resumable = tile->limit < feed->scene.limit;
        feed->patches[i].fill = tile->resumable ? FILL_UNDECIDED : FILL_PENDING;
        if (tile->limit == 0 || tile->limit > feed->scene.limit)
            tile->limit = feed->scene.limit;
        tile->state = TILE_QUEUED;
    }
    return count == 0 || worker_add(store->worker, feed->patches, count, error);
}

static void drop_unwanted(Store *store, uint32_t round)
{
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        const Tile *tile = &store->tiles[slot];
        if ((tile->state == TILE_QUEUED || tile->state == TILE_RESUMED) && tile->wanted_at != round)
            store_recall_tile(store, slot);
    }
}

static void finish_tile(const Feed *feed, Tile *tile)
{
    if (tile->state != TILE_QUEUED && tile->state != TILE_RESUMED)
        return;
    tile->state = TILE_DONE;
    tile->limit = feed->scene.limit;
}

static void collect_finished(const Feed *feed)
{
    Store *store = feed->store;
    for (uint32_t tag; worker_take_finished(store->worker, &tag);)
        finish_tile(feed, &store->tiles[tag]);
    // A resumed tile with no undecided samples is never reported.
    if (!worker_is_busy(store->worker))
        for (int32_t slot = 0; slot < store->capacity; slot++)
            if (store->tiles[slot].state == TILE_RESUMED)
                finish_tile(feed, &store->tiles[slot]);
}

bool feed_step(Feed *feed, Plan *plan, bool *worked, Error *error)
{
    Worker *worker = feed->store->worker;
    drop_unwanted(feed->store, plan->round);
    size_t backlog = worker_backlog(worker);
    size_t count = SDL_min(plan->wish_count, feed->quota - SDL_min(backlog, feed->quota));
    if (count > 0 && !add_tiles(feed, plan->wishes, count, plan->round, error))
        return false;

    backlog = worker_backlog(worker);
    bool busy = worker_is_busy(worker);
    if (busy && !worker_step(worker, error))
        return false;
    size_t left = worker_backlog(worker), started = backlog - SDL_min(left, backlog);
    if (left > 0 || count < plan->wish_count)
        feed->quota = SDL_min(LEAST_QUOTA + (left > 0 ? 2 : 4) * started, (size_t)FEED_MOST_TILES);
    collect_finished(feed);
    *worked = busy;
    return true;
}
