#include "render/store/secondary_device.h"

#include "render/base/clock.h"
#include "render/base/task.h"

#include <stdlib.h>

enum { MOST_TILES = 256, BATCH_SAMPLES = MOST_TILES * TILE_SAMPLES };
#define BATCH_MS 30.0

struct Helper {
    Store *store;
    Worker *worker;
    Mover *mover; // on the store's device
    bool via_host;
    // Samples are computed into `own`, and copied through `pinned` if need be to `inbox`, beside the store.
    SamplePlanes own, pinned, inbox;

    Task task;
    uint32_t loan; // the round in which the batch was lent
    size_t count, next_count;
    View view;
    Scene scene;
    Reference *reference;
    Patch patches[MOST_TILES]; // each tagged with its slot in the store
    TileSeed seeds[MOST_TILES];
};

static void destroy_planes(Helper *helper)
{
    if (helper->own.count)
        worker_destroy_planes(helper->worker, &helper->own);
    if (helper->pinned.count)
        worker_destroy_host_planes(helper->store->worker, &helper->pinned);
    if (helper->inbox.count)
        worker_destroy_planes(helper->store->worker, &helper->inbox);
    helper->own = helper->pinned = helper->inbox = (SamplePlanes){0};
}

// Gives the helper the same planes as the store.
static bool match_planes(Helper *helper, Error *error)
{
    Store *store = helper->store;
    PlaneOptions options = {store->pool.count_high != NULL, store->pool.distance != NULL};
    if (helper->inbox.count && options.count_high == (helper->inbox.count_high != NULL) &&
        options.distance == (helper->inbox.distance != NULL))
        return true;
    destroy_planes(helper);
    return worker_create_planes(helper->worker, BATCH_SAMPLES, options, &helper->own, error) &&
           (!helper->via_host ||
            worker_create_host_planes(store->worker, BATCH_SAMPLES, options, &helper->pinned, error)) &&
           worker_create_planes(store->worker, BATCH_SAMPLES, options, &helper->inbox, error);
}

Helper *helper_open(Store *store, const WorkerOptions *options, bool via_host, Error *error)
{
    Helper *helper = calloc(1, sizeof *helper);
    if (!helper) {
        error_no_memory(error, "a further device");
        return NULL;
    }
    int home = worker_device(store->worker);
    helper->store = store;
    helper->via_host = via_host || !devices_link(home, options->device);
    helper->next_count = 2;
    view_init(&helper->view);
    helper->worker = worker_open(options, error);
    helper->mover = helper->worker ? mover_open(home, error) : NULL;
    if (helper->mover)
        return helper;
    helper_close(helper);
    return NULL;
}

static bool is_on_loan(const Helper *helper, int32_t slot)
{
    const Tile *tile = &helper->store->tiles[slot];
    return tile->state == TILE_LENT && tile->loan == helper->loan;
}

static void return_tiles(Helper *helper)
{
    for (size_t i = 0; i < helper->count; i++)
        if (is_on_loan(helper, (int32_t)helper->patches[i].tag))
            store_recall_tile(helper->store, (int32_t)helper->patches[i].tag);
}

void helper_close(Helper *helper)
{
    if (!helper)
        return;
    task_abandon(&helper->task);
    return_tiles(helper);
    destroy_planes(helper);
    mover_close(helper->mover);
    worker_close(helper->worker);
    reference_release(helper->reference);
    view_clear(&helper->view);
    free(helper);
}

int helper_device(const Helper *helper)
{
    return worker_device(helper->worker);
}

bool helper_is_busy(const Helper *helper)
{
    return helper->task.active;
}

static bool compute_batch(void *context, const Progress *progress, Error *error)
{
    Helper *helper = context;
    Worker *worker = helper->worker;
    if (!worker_begin(worker, &helper->scene, helper->reference, &helper->own, error) ||
        !worker_add(worker, helper->patches, helper->count, error))
        return false;
    while (worker_is_busy(worker))
        if (!progress_report(progress, "Computing", 0, error) || !worker_step(worker, error))
            return false;
    size_t samples = helper->count * TILE_SAMPLES;
    if (helper->via_host && (!worker_copy_out(worker, &helper->own, &helper->pinned, 0, samples, error) ||
                             !worker_wait_for_copies(worker, error)))
        return false;
    return mover_copy_planes(helper->mover, helper->via_host ? &helper->pinned : &helper->own, &helper->inbox,
                             samples, error);
}

bool helper_lend(Helper *helper, Feed *feed, Plan *plan, Error *error)
{
    size_t count = SDL_min(helper->next_count, plan->wish_count / 2);
    if (helper->task.active || count == 0)
        return true;
    // Just beyond what the store's own worker will take next, so that neither waits for the other.
    size_t first = SDL_min(feed->quota, plan->wish_count - count);
    Wish *wishes = &plan->wishes[first];
    if (!match_planes(helper, error) || !feed_house(feed, wishes, count, plan->round, error))
        return false;
    count = wishes_housed(wishes, count);
    feed_describe(feed, wishes, count, helper->patches);
    for (size_t i = 0; i < count; i++) {
        helper->patches[i].first = (uint32_t)i * TILE_SAMPLES;
        store_recall_tile(helper->store, wishes[i].slot);
        helper->store->tiles[wishes[i].slot].state = TILE_LENT;
        helper->store->tiles[wishes[i].slot].loan = plan->round;
    }
    plan->wish_count -= count;
    SDL_memmove(wishes, wishes + count, (plan->wish_count - first) * sizeof *wishes);

    helper->count = count;
    helper->loan = plan->round;
    view_copy(&helper->view, &feed->view);
    helper->scene = feed->scene;
    helper->scene.view = &helper->view;
    reference_release(helper->reference);
    helper->reference = reference_retain(feed->reference);
    if (count > 0)
        task_start(&helper->task, "further device", compute_batch, helper, false);
    return true;
}

bool helper_collect(Helper *helper, uint64_t *tiles, Error *error)
{
    if (!task_is_done(&helper->task))
        return true;
    double pace = fmin(2, BATCH_MS / (clock_ms() - helper->task.started_ms));
    helper->next_count = (size_t)fmax(1, fmin(MOST_TILES, ceil((double)helper->next_count * pace)));
    if (!task_finish(&helper->task, error))
        return error->kind == ERROR_CANCELLED;

    Store *store = helper->store;
    size_t count = 0;
    for (size_t i = 0; i < helper->count; i++) {
        int32_t slot = (int32_t)helper->patches[i].tag;
        if (is_on_loan(helper, slot))
            helper->seeds[count++] =
                (TileSeed){slot, (int32_t)i, NO_SLOT, 0, {NO_SLOT, NO_SLOT, NO_SLOT, NO_SLOT}};
    }
    if (!store->mover->methods->seed(store->mover, &helper->inbox, &store->pool, helper->seeds, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        store->tiles[helper->seeds[i].slot].state = TILE_DONE;
        store->tiles[helper->seeds[i].slot].limit = helper->scene.limit;
    }
    *tiles += count;
    helper->count = 0;
    return true;
}

void helper_recall(Helper *helper, double older_than_ms)
{
    if (!helper->task.active || clock_ms() - helper->task.started_ms < older_than_ms)
        return;
    task_cancel(&helper->task);
    return_tiles(helper);
}
