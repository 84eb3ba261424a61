#include "render/store/gather.h"

#include <stdlib.h>

// A layer that the picture can see.
typedef struct Visible {
    int layer;
    Placement placement;
    TileRange range; // what is on the screen at first, and then the part of it that has tiles
    double rank;     // the lowest is the best
} Visible;

enum { MOST_PAGES = 1 << 18 }; // for one layer

// The pixels' own samples, then the coarsest layers that still resolve a pixel, then the finest of the rest.
static double rank_of(const Layer *layer, const Placement *placement)
{
    if (placement->spacing == 1 && layer->role == LAYER_EXACT && placement->step.xx == 1)
        return -2;
    return placement->spacing <= 1 ? -placement->spacing : placement->spacing;
}

static int compare_ranks(const void *a, const void *b)
{
    double first = ((const Visible *)a)->rank, second = ((const Visible *)b)->rank;
    return (first > second) - (first < second);
}

static bool range_holds(TileRange range, TileKey key)
{
    return key.column >= range.left && key.column <= range.right && key.row >= range.top &&
           key.row <= range.bottom;
}

static int64_t range_area(TileRange range)
{
    return ((int64_t)range.right - range.left + 1) * ((int64_t)range.bottom - range.top + 1);
}

// Lists the layers that have tiles on the screen, the best first.
static int find_visible(const Store *store, const GatherRequest *request, Visible visible[MAX_LAYERS])
{
    const TileRange none = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    TileRange used[MAX_LAYERS];
    for (int i = 0; i < MAX_LAYERS; i++) {
        const Layer *layer = &store->layers[i];
        used[i] = visible[i].range = none;
        if (layer->role == LAYER_UNUSED || (layer->role == LAYER_JITTERED) != request->jittered)
            continue;
        Placement placement = layer_place(layer, request->view, request->height);
        if (placement_is_near(&placement))
            visible[i] = (Visible){
                i, placement, placement_range(&placement, region_of_picture(request->width, request->height)),
                rank_of(layer, &placement)};
    }
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        TileKey key = store->tiles[slot].key;
        if (key.layer == NO_LAYER || !range_holds(visible[key.layer].range, key))
            continue;
        TileRange *range = &used[key.layer];
        *range = (TileRange){SDL_min(range->left, key.column), SDL_min(range->top, key.row),
                             SDL_max(range->right, key.column), SDL_max(range->bottom, key.row)};
    }
    int count = 0;
    for (int i = 0; i < MAX_LAYERS; i++)
        if (used[i].left <= used[i].right && range_area(used[i]) <= MOST_PAGES) {
            visible[count] = visible[i];
            visible[count++].range = used[i];
        }
    qsort(visible, (size_t)count, sizeof *visible, compare_ranks);
    return SDL_min(count, GATHER_MAX_LAYERS);
}

static GatherLayer describe_layer(const Visible *visible, const GatherRequest *request, size_t first_page)
{
    double across = (double)request->width / request->columns, down = (double)request->height / request->rows;
    double u, v;
    placement_locate(&visible->placement, (across - request->width) / 2, (down - request->height) / 2, &u,
                     &v);
    Matrix step = visible->placement.step, inverse = matrix_inverse(step);
    TileRange range = visible->range;
    return (GatherLayer){.u_x = (float)(inverse.xx * across),
                         .u_y = (float)(inverse.xy * down),
                         .u_0 = (float)(u - (double)range.left * TILE_SIZE),
                         .v_x = (float)(inverse.yx * across),
                         .v_y = (float)(inverse.yy * down),
                         .v_0 = (float)(v - (double)range.top * TILE_SIZE),
                         .x_u = (float)step.xx,
                         .x_v = (float)step.xy,
                         .y_u = (float)step.yx,
                         .y_v = (float)step.yy,
                         .columns = range.right - range.left + 1,
                         .rows = range.bottom - range.top + 1,
                         .first_page = (uint32_t)first_page};
}

static bool reserve_pages(Gatherer *gatherer, size_t count, Error *error)
{
    if (count <= gatherer->page_capacity)
        return true;
    int32_t *pages = realloc(gatherer->pages, 2 * count * sizeof *pages);
    if (!pages)
        return error_no_memory(error, "page tables");
    gatherer->pages = pages;
    gatherer->page_capacity = 2 * count;
    return true;
}

// Copies what a gather needs of the store, whose lock the caller holds.
static bool take_snapshot(const Store *store, Gatherer *gatherer, const GatherRequest *request,
                          GatherJob *job, size_t *page_count, Error *error)
{
    Visible visible[MAX_LAYERS];
    job->pool = store->pool;
    job->layer_count = find_visible(store, request, visible);
    int place_of_layer[MAX_LAYERS];
    for (int i = 0; i < MAX_LAYERS; i++)
        place_of_layer[i] = NO_LAYER;
    for (int i = 0; i < job->layer_count; i++) {
        place_of_layer[visible[i].layer] = i;
        job->layers[i] = describe_layer(&visible[i], request, *page_count);
        *page_count += (size_t)range_area(visible[i].range);
    }
    if (!reserve_pages(gatherer, *page_count, error))
        return false;
    for (size_t i = 0; i < *page_count; i++)
        gatherer->pages[i] = NO_SLOT;
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        TileKey key = store->tiles[slot].key;
        int place = key.layer == NO_LAYER ? NO_LAYER : place_of_layer[key.layer];
        if (place == NO_LAYER || !range_holds(visible[place].range, key))
            continue;
        TileRange range = visible[place].range;
        int32_t page = (key.row - range.top) * job->layers[place].columns + key.column - range.left;
        gatherer->pages[job->layers[place].first_page + (uint32_t)page] = slot;
    }
    return true;
}

bool store_gather(Store *store, Gatherer *gatherer, const GatherRequest *request, Error *error)
{
    GatherJob job = {.output = request->output,
                     .limit = request->limit,
                     .width = request->columns,
                     .height = request->rows};
    size_t page_count = 0;
    SDL_LockMutex(store->lock);
    store->readers++;
    bool ok = take_snapshot(store, gatherer, request, &job, &page_count, error);
    SDL_UnlockMutex(store->lock);

    Mover *mover = gatherer->mover;
    ok = ok && mover->methods->gather(mover, &job, gatherer->pages, page_count, request->sharp, error);

    SDL_LockMutex(store->lock);
    if (--store->readers == 0)
        store->lulls++;
    SDL_UnlockMutex(store->lock);
    return ok;
}

void gatherer_free(Gatherer *gatherer)
{
    free(gatherer->pages);
    gatherer->pages = NULL;
    gatherer->page_capacity = 0;
}
