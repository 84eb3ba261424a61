#include "render/store/store.h"

#include "render/device/shade_kernels.h"
#include "render/engine/patch_grid.h"

#include <SDL_timer.h>
#include <stdlib.h>

_Static_assert((int)TILE_SIZE == (int)PATCH_SIZE, "a tile is computed as one patch");

// A flight wants at most 4 pictures' worth for its levels, and 3 more for the level that comes next.
enum { PICTURES_HELD = 8, SPARE_TILES = 256 };

bool store_init(Store *store, Worker *worker, Error *error)
{
    *store = (Store){.worker = worker, .free_slots = NO_SLOT, .retired_slots = NO_SLOT};
    for (int i = 0; i < MAX_LATTICES; i++)
        view_init(&store->lattices[i].anchor);
    store->lock = SDL_CreateMutex();
    if (!store->lock)
        return error_no_memory(error, "the store's lock");
    return queue_open(&store->queue, &worker_queue(worker)->device, PRIORITY_DISPLAY, error);
}

void store_destroy(Store *store)
{
    if (!store->worker)
        return;
    for (int i = 0; i < MAX_LATTICES; i++)
        view_clear(&store->lattices[i].anchor);
    queue_close(&store->queue);
    planes_destroy(&store->queue, MEMORY_DEVICE, &store->planes);
    device_buffer_release(&store->seed_table, &store->queue);
    SDL_DestroyMutex(store->lock);
    free(store->tiles);
    free(store->chains);
    *store = (Store){0};
}

int32_t store_capacity_for(int width, int height)
{
    return PICTURES_HELD * (patches_across(width) + 1) * (patches_across(height) + 1) + SPARE_TILES;
}

static int32_t *chain_of(const Store *store, TileKey key)
{
    uint32_t hash = (uint32_t)key.column * 0x9e3779b1u + (uint32_t)key.row * 0x85ebca77u +
                    (uint32_t)key.lattice * 0xc2b2ae3du;
    return &store->chains[(uint64_t)hash * (uint32_t)store->capacity >> 32];
}

static void push_slot(Store *store, int32_t *list, int32_t slot)
{
    store->tiles[slot].next = *list;
    *list = slot;
}

int32_t store_find(const Store *store, TileKey key)
{
    int32_t slot = *chain_of(store, key);
    for (; slot != NO_SLOT; slot = store->tiles[slot].next) {
        TileKey found = store->tiles[slot].key;
        if (found.column == key.column && found.row == key.row && found.lattice == key.lattice)
            break;
    }
    return slot;
}

// Growing

bool store_has_room(const Store *store, int32_t capacity, Features features)
{
    Features held = planes_features(&store->planes);
    return store->capacity >= capacity && features_include(held, features) &&
           features_include(features, held & FEATURE_STATISTICS);
}

static void relink(Store *store, const Tile *old_tiles, int32_t old_capacity)
{
    store->free_slots = store->retired_slots = NO_SLOT;
    store->free_count = store->retired_count = 0;
    for (int32_t i = 0; i < store->capacity; i++)
        store->chains[i] = NO_SLOT;
    for (int32_t slot = store->capacity - 1; slot >= 0; slot--) {
        store->tiles[slot] = slot < old_capacity ? old_tiles[slot] : (Tile){.key.lattice = NO_LATTICE};
        bool is_free = store->tiles[slot].key.lattice == NO_LATTICE;
        push_slot(store, is_free ? &store->free_slots : chain_of(store, store->tiles[slot].key), slot);
        store->free_count += is_free;
    }
}

// Whether every gather that was under way at that lull has ended.
static bool gathers_have_passed(Store *store, uint32_t epoch)
{
    SDL_LockMutex(store->lock);
    bool passed = store->readers == 0 || store->read_epoch != epoch;
    SDL_UnlockMutex(store->lock);
    return passed;
}

static void swap_planes(Store *store, SamplePlanes planes, Tile *tiles, int32_t *chains, int32_t capacity)
{
    SamplePlanes old_planes = store->planes;
    Tile *old_tiles = store->tiles;
    int32_t old_capacity = store->capacity;
    free(store->chains);

    SDL_LockMutex(store->lock);
    store->planes = planes;
    store->tiles = tiles;
    store->chains = chains;
    store->capacity = capacity;
    relink(store, old_tiles, old_capacity);
    uint32_t epoch = store->read_epoch;
    SDL_UnlockMutex(store->lock);

    while (!gathers_have_passed(store, epoch))
        SDL_Delay(1);
    planes_destroy(&store->queue, MEMORY_DEVICE, &old_planes);
    free(old_tiles);
}

bool store_grow(Store *store, int32_t capacity, Features features, Error *error)
{
    // Grows by half at least, since a window that is dragged larger asks again and again.
    if (capacity > store->capacity)
        capacity = SDL_max(capacity, store->capacity + store->capacity / 2);
    capacity = SDL_max(capacity, store->capacity);
    features |= planes_features(&store->planes) & ~FEATURE_STATISTICS;
    SamplePlanes planes;
    if (!planes_create(&store->queue, (size_t)capacity * TILE_SAMPLES, features, MEMORY_DEVICE, &planes,
                       error))
        return false;
    Tile *tiles = malloc((size_t)capacity * sizeof *tiles);
    int32_t *chains = malloc((size_t)capacity * sizeof *chains);
    if (!tiles || !chains) {
        error_no_memory(error, "the store's tables");
    } else if (planes_copy(&store->queue, &store->planes, &planes, 0, (size_t)store->capacity * TILE_SAMPLES,
                           error) &&
               planes_clear(&store->queue, &planes, planes_features(&store->planes),
                            (size_t)store->capacity * TILE_SAMPLES, error) &&
               queue_wait(&store->queue, "copying samples", error)) {
        swap_planes(store, planes, tiles, chains, capacity);
        return true;
    }
    free(tiles);
    free(chains);
    planes_destroy(&store->queue, MEMORY_DEVICE, &planes);
    return false;
}

// Tiles

void store_recall_tile(Store *store, int32_t slot)
{
    Tile *tile = &store->tiles[slot];
    if (tile->state == TILE_QUEUED || tile->resumable)
        worker_drop(store->worker, (uint32_t)slot);
    tile->resumable = false;
    if (tile->state != TILE_DONE)
        tile->state = TILE_PARTIAL;
}

// The caller has recalled the tile, and holds the lock.
static void retire_tile(Store *store, int32_t slot)
{
    int32_t *link = chain_of(store, store->tiles[slot].key);
    while (*link != slot)
        link = &store->tiles[*link].next;
    *link = store->tiles[slot].next;
    store->tiles[slot].key.lattice = NO_LATTICE;
    push_slot(store, &store->retired_slots, slot);
    store->retired_count++;
    store->retired_epoch = store->read_epoch;
}

static void reclaim_slots(Store *store)
{
    if (store->retired_count == 0 || !gathers_have_passed(store, store->retired_epoch))
        return;
    while (store->retired_slots != NO_SLOT) {
        int32_t slot = store->retired_slots;
        store->retired_slots = store->tiles[slot].next;
        push_slot(store, &store->free_slots, slot);
    }
    store->free_count += store->retired_count;
    store->retired_count = 0;
}

static int compare_descending(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first < second) - (first > second);
}

static bool evict_stalest(Store *store, int32_t count, uint32_t epoch, Error *error)
{
    uint64_t *stale = malloc((size_t)store->capacity * sizeof *stale); // the age above the slot
    if (!stale)
        return error_no_memory(error, "the list of stale tiles");
    size_t found = 0;
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        const Tile *tile = &store->tiles[slot];
        if (tile->key.lattice != NO_LATTICE && tile->wanted_at != epoch)
            stale[found++] = (uint64_t)(epoch - tile->wanted_at) << 32 | (uint32_t)slot;
    }
    qsort(stale, found, sizeof *stale, compare_descending);
    found = SDL_min(found, (size_t)count);
    for (size_t i = 0; i < found; i++)
        store_recall_tile(store, (int32_t)(stale[i] & INT32_MAX));
    SDL_LockMutex(store->lock);
    for (size_t i = 0; i < found; i++)
        retire_tile(store, (int32_t)(stale[i] & INT32_MAX));
    SDL_UnlockMutex(store->lock);
    free(stale);
    return true;
}

bool store_make_room(Store *store, int32_t count, uint32_t epoch, Error *error)
{
    reclaim_slots(store);
    int32_t lacking = count - store->free_count - store->retired_count;
    if (lacking > 0 && !evict_stalest(store, lacking + store->capacity / 16, epoch, error))
        return false;
    reclaim_slots(store);
    return true;
}

int32_t store_take_slot(Store *store)
{
    int32_t slot = store->free_slots;
    if (slot != NO_SLOT) {
        store->free_slots = store->tiles[slot].next;
        store->free_count--;
    }
    return slot;
}

bool store_seed(Store *store, const SamplePlanes *from, TileSeed *seeds, size_t count, Error *error)
{
    if (count == 0)
        return true;
    SeedJob job = {
        *from, store->planes,
        device_buffer_upload(&store->seed_table, &store->queue, seeds, count * sizeof *seeds, error),
        (uint32_t)count};
    return job.seeds && queue_run(&store->queue, &seed_kernel, &job, TILE_SAMPLES, (int)count, error) &&
           queue_wait(&store->queue, seed_kernel.doing, error);
}

void store_list_tiles(Store *store, const TileSeed *seeds, const TileKey *keys, size_t count)
{
    SDL_LockMutex(store->lock);
    for (size_t i = 0; i < count; i++) {
        store->tiles[seeds[i].slot].key = keys[i];
        push_slot(store, chain_of(store, keys[i]), seeds[i].slot);
    }
    SDL_UnlockMutex(store->lock);
}

// Lattices

int store_find_lattice(const Store *store, LatticeRole role)
{
    for (int i = 0; i < MAX_LATTICES; i++)
        if (store->lattices[i].role == role)
            return i;
    return NO_LATTICE;
}

int store_find_level(const Store *store, int level)
{
    for (int i = 0; i < MAX_LATTICES; i++)
        if (store->lattices[i].role == LATTICE_LEVEL && store->lattices[i].level == level)
            return i;
    return NO_LATTICE;
}

int store_add_lattice(Store *store, LatticeRole role, int level, const View *view, int height, double x,
                      double y, double spacing)
{
    if (store_find_lattice(store, LATTICE_UNUSED) == NO_LATTICE)
        store_remove_lattice(store, store_find_lattice(store, LATTICE_BACKDROP));
    int index = store_find_lattice(store, LATTICE_UNUSED);
    Lattice *lattice = &store->lattices[index];
    lattice_anchor(lattice, view, height, x, y, spacing);
    SDL_LockMutex(store->lock);
    lattice->role = role;
    lattice->level = level;
    SDL_UnlockMutex(store->lock);
    return index;
}

void store_remove_lattice(Store *store, int lattice)
{
    for (int32_t slot = 0; slot < store->capacity; slot++)
        if (store->tiles[slot].key.lattice == lattice)
            store_recall_tile(store, slot);
    SDL_LockMutex(store->lock);
    for (int32_t slot = 0; slot < store->capacity; slot++)
        if (store->tiles[slot].key.lattice == lattice)
            retire_tile(store, slot);
    store->lattices[lattice].role = LATTICE_UNUSED;
    SDL_UnlockMutex(store->lock);
}

void store_remove_lattices(Store *store, LatticeRole role)
{
    for (int i = 0; i < MAX_LATTICES; i++)
        if (store->lattices[i].role == role)
            store_remove_lattice(store, i);
}

void store_demote_lattices(Store *store, LatticeRole role)
{
    SDL_LockMutex(store->lock);
    for (int i = 0; i < MAX_LATTICES; i++)
        if (store->lattices[i].role == role)
            store->lattices[i].role = LATTICE_BACKDROP;
    SDL_UnlockMutex(store->lock);
}
