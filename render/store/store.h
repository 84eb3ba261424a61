// The sample store: lattices of tiles in one bounded set of planes, in the memory of the worker that fills
// it.
//
// Only the scheduler changes a store. Any thread may gather from it (gather.h), so the scheduler takes the
// lock to change which tiles and lattices there are, and reuses a slot only after the gathers that saw it.
#pragma once

#include "render/engine/worker.h"
#include "render/store/lattice.h"

#include <SDL_mutex.h>

enum { MAX_LATTICES = 40, NO_LATTICE = -1 };

typedef enum TileState {
    TILE_PARTIAL,  // has pending samples, and nobody works on it
    TILE_QUEUED,   // with the store's worker
    TILE_RESUMED,  // was done, and the worker may be taking its undecided samples to a higher limit
    TILE_ASSIGNED, // with a secondary device
    TILE_DONE,
} TileState;

typedef struct TileKey {
    int32_t lattice, column, row;
} TileKey;

typedef struct Tile {
    TileKey key;  // the lattice is NO_LATTICE in a free slot
    int32_t next; // in its hash chain, or in the list of free or retired slots
    TileState state;
    bool resumable;     // the worker holds the state of all its undecided samples
    uint32_t wanted_at; // the last epoch that wanted it
    uint32_t batch;     // names the secondary device's batch
    uint64_t limit;     // that all its undecided samples have reached; 0 before it has any
} Tile;

typedef struct Store {
    Worker *worker; // borrowed
    Queue queue;
    DeviceBuffer seed_table;
    SamplePlanes planes;
    Tile *tiles; // one for each slot of the planes; a slot is also its patch's tag
    int32_t *chains;
    int32_t capacity;
    int32_t free_slots, free_count, retired_slots, retired_count;
    Lattice lattices[MAX_LATTICES];

    SDL_mutex *lock;
    int readers;
    uint32_t read_epoch;    // how often `readers` has fallen to 0
    uint32_t retired_epoch; // its value when the last slot was retired
} Store;

bool store_init(Store *store, Worker *worker, Error *error);
void store_destroy(Store *store); // accepts one that is zeroed or failed to start

// The store's budget for a picture.
int32_t store_capacity_for(int width, int height);

// Whether the store has at least this many slots, and these features, and no statistics but theirs.
bool store_has_room(const Store *store, int32_t capacity, Features features);

// Makes it so, keeping the tiles and its other features, which cost little. The worker must begin anew
// afterwards.
bool store_grow(Store *store, int32_t capacity, Features features, Error *error);

int32_t store_find(const Store *store, TileKey key); // a slot, or NO_SLOT

// Tries to have `count` free slots, by evicting the tiles that have gone unwanted for longest.
bool store_make_room(Store *store, int32_t count, uint32_t epoch, Error *error);

// Takes a free slot, or returns NO_SLOT. The caller fills it, then lists it under a key.
int32_t store_take_slot(Store *store);
void store_list_tiles(Store *store, const TileSeed *seeds, const TileKey *keys, size_t count);

// Fills the seeds' slots from these planes, which may be the store's own.
bool store_seed(Store *store, const SamplePlanes *from, TileSeed *seeds, size_t count, Error *error);

// Takes the tile from the worker, keeping the samples that it has.
void store_recall_tile(Store *store, int32_t slot);

// Returns the new lattice's index; see lattice_anchor. A backdrop gives way if there is no room.
int store_add_lattice(Store *store, LatticeRole role, int level, const View *view, int height, double x,
                      double y, double spacing);
int store_find_lattice(const Store *store, LatticeRole role); // or NO_LATTICE
int store_find_level(const Store *store, int level);          // or NO_LATTICE
void store_remove_lattice(Store *store, int lattice);
void store_remove_lattices(Store *store, LatticeRole role);
void store_demote_lattices(Store *store, LatticeRole role); // to backdrops
