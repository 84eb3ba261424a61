// Decides which lattices the store should have for a request, and which of their tiles to compute next.
#pragma once

#include "render/store/render_request.h"
#include "render/store/store.h"

// A level serves from half this spacing, in pixels, up to it. A doubling then costs 3 / 1.15^2 = 2.3
// pictures of new samples, and 97 % of pixels hold a sample on average.
#define WIDEST_SPACING 1.15
#define PREFETCH_SECONDS 0.3

typedef struct TileRequest {
    TileKey key;
    int32_t slot; // or NO_SLOT
    float urgency;
} TileRequest;

typedef struct TilePlan {
    uint32_t epoch;             // counts the calls of tile_plan_requests
    TileRequest *tile_requests; // the wanted tiles that need a worker, the most urgent first
    size_t request_count, request_capacity;

    int exact, jittered; // the lattices wanted, or NO_LATTICE
    uint32_t pass;       // that the jittered lattice is for, under the request with this serial
    uint32_t pass_serial;
    Matrix matrix;      // of every lattice that is computed
    double finest;      // the finest spacing wanted, in pixels
    double coarsest;    // the first level from this spacing up covers the picture with a few tiles
    double widest_view; // the least magnification, up to 1, to prefetch for
    int tiles, done;    // of the jittered lattice if there is one, or else of the exact one
    double blur;        // as in SchedulerStatus
} TilePlan;

// Adds and removes lattices. A jittered lattice is added only if `complete`.
void tile_plan_lattices(TilePlan *plan, Store *store, const RenderRequest *request, bool complete);

// Starts an epoch: stamps the tiles that are wanted, and lists those that are not final at this limit.
bool tile_plan_requests(TilePlan *plan, Store *store, const RenderRequest *request, uint64_t limit,
                        Error *error);

// Where a new tile of the store finds samples that it shares with the levels above and below it.
void tile_plan_seeds(const Store *store, const TileKey *keys, TileSeed *seeds, size_t count);

void tile_plan_free(TilePlan *plan);
