// Keeps the store's own worker supplied with tiles, and follows their progress.
#pragma once

#include "render/store/tile_plan.h"

enum { TILE_QUEUE_MOST_TILES = 2048 }; // in one step of the scheduler

typedef struct TileQueue {
    Store *store;
    Reference *reference; // NULL while the worker has no scene of ours
    View view;
    Scene scene;
    size_t quota;                         // the backlog that lasts the worker for two steps
    uint64_t samples_started, iterations; // in scenes that have ended

    TileKey keys[TILE_QUEUE_MOST_TILES];
    TileSeed seeds[TILE_QUEUE_MOST_TILES];
    Patch patches[TILE_QUEUE_MOST_TILES];
} TileQueue;

void tile_queue_init(TileQueue *queue, Store *store);
void tile_queue_destroy(TileQueue *queue);

// Takes every tile back from the worker, which may then be used for something else.
void tile_queue_stop(TileQueue *queue);

// Turns to the scene. Unfinished samples carry on if nothing is new but a higher limit, or an extension of
// the reference.
bool tile_queue_turn_to(TileQueue *queue, const Scene *scene, Reference *reference, Error *error);

// Gives the tile requests that lack a slot one, seeded from the other levels, as far as there is room.
bool tile_queue_assign_slots(TileQueue *queue, TileRequest *tile_requests, size_t count, uint32_t epoch,
                             Error *error);

size_t count_with_slots(const TileRequest *tile_requests,
                        size_t count); // how many, from the first on, have a slot

// Writes a patch for each tile request, in the present scene, to the slot of the same number as its tag.
void tile_queue_describe(const TileQueue *queue, const TileRequest *tile_requests, size_t count,
                         Patch *patches);

// Drops the tiles that the plan no longer wants, adds its most urgent tile requests and takes a step.
// `worked` is false if there was nothing to do.
bool tile_queue_step(TileQueue *queue, TilePlan *plan, bool *worked, Error *error);

// The worker's status, with totals over all scenes.
WorkerStatus tile_queue_status(const TileQueue *queue);
