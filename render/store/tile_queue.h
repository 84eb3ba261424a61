// Keeps the store's own worker supplied with tiles, and follows their progress.
#pragma once

#include "render/store/tile_plan.h"

enum { FEED_MOST_TILES = 2048 }; // in one round

typedef struct Feed {
    Store *store;
    Reference *reference; // NULL while the worker has no scene of ours
    View view;
    Scene scene;
    size_t quota;                         // the backlog that lasts the worker for two steps
    uint64_t samples_started, iterations; // in scenes that have ended

    TileKey keys[FEED_MOST_TILES];
    TileSeed seeds[FEED_MOST_TILES];
    Patch patches[FEED_MOST_TILES];
} Feed;

void feed_init(Feed *feed, Store *store);
void feed_destroy(Feed *feed);

// Takes every tile back from the worker, which may then be used for something else.
void feed_stop(Feed *feed);

// Turns to the scene. Unfinished samples carry on if nothing but a higher limit is new.
bool feed_turn_to(Feed *feed, const Scene *scene, Reference *reference, Error *error);

// Gives the wishes that lack a slot one, seeded from the other levels, as far as there is room.
bool feed_house(Feed *feed, Wish *wishes, size_t count, uint32_t round, Error *error);

size_t wishes_housed(const Wish *wishes, size_t count); // how many, from the first on, have a slot

// Writes a patch for each wish, in the present scene, to the slot of the same number as its tag.
void feed_describe(const Feed *feed, const Wish *wishes, size_t count, Patch *patches);

// Drops the tiles that the plan no longer wants, adds its most urgent wishes and takes a step. `worked` is
// false if there was nothing to do.
bool feed_step(Feed *feed, Plan *plan, bool *worked, Error *error);

// The worker's status, with totals over all scenes.
WorkerStatus feed_status(const Feed *feed);
