// Decides which layers the store should have for an aim, and which of their tiles to compute next.
#pragma once

#include "render/store/render_request.h"
#include "render/store/store.h"

// A level serves from half this spacing, in pixels, up to it. A doubling then costs 3 / 1.15^2 = 2.3
// pictures of new samples, and 97 % of pixels hold a sample on average.
#define WIDEST_SPACING 1.15
#define PREFETCH_SECONDS 0.3

typedef struct Wish {
    TileKey key;
    int32_t slot; // or NO_SLOT
    float urgency;
} Wish;

typedef struct Plan {
    uint32_t round;
    Wish *wishes; // the wanted tiles that need a worker, the most urgent first
    size_t wish_count, wish_capacity;

    int exact, jittered; // the layers wanted, or NO_LAYER
    uint32_t pass;       // that the jittered layer is for, under the aim with this serial
    uint32_t pass_serial;
    Matrix matrix;      // of every layer that is computed
    double finest;      // the finest spacing wanted, in pixels
    double coarsest;    // the first level from this spacing up covers the picture with a few tiles
    double widest_view; // the least magnification, up to 1, to prefetch for
    int tiles, done;    // of the jittered layer if there is one, or else of the exact one
    double blur;        // as in SamplerStatus
} Plan;

// Adds and removes layers. A jittered layer is added only if `complete`.
void plan_layers(Plan *plan, Store *store, const Aim *aim, bool complete);

// Starts a round: stamps the tiles that are wanted, and lists those that are not final at this limit.
bool plan_tiles(Plan *plan, Store *store, const Aim *aim, uint64_t limit, Error *error);

// Where a new tile of the store finds samples that it shares with the levels above and below it.
void plan_seeds(const Store *store, const TileKey *keys, TileSeed *seeds, size_t count);

void plan_free(Plan *plan);
