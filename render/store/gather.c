#include "render/store/gather.h"

#include "render/device/shade_kernels.h"

#include <stdlib.h>

// A lattice that the picture can see.
typedef struct Visible {
    int lattice;
    Placement placement;
    TileRange range; // what is on the screen at first, and then the part of it that has tiles
    double rank;     // the lowest is the best
} Visible;

enum { MOST_PAGES = 1 << 18 }; // for one lattice

// The pixels' own samples, then the coarsest lattices that still resolve a pixel, then the finest of the
// rest.
static double rank_of(const Lattice *lattice, const Placement *placement)
{
    if (placement->spacing == 1 && lattice->role == LATTICE_EXACT && placement->step.xx == 1)
        return -2;
    double stretch = placement_stretch(placement);
    double spacing = placement->spacing * (stretch > 1.001 ? sqrt(stretch) : 1); // the longer way
    return spacing <= 1 ? -spacing : spacing;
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

// Lists the lattices that have tiles on the screen, the best first.
static int find_visible(const Store *store, const GatherParams *params, Visible visible[MAX_LATTICES])
{
    const TileRange none = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    TileRange used[MAX_LATTICES];
    for (int i = 0; i < MAX_LATTICES; i++) {
        const Lattice *lattice = &store->lattices[i];
        used[i] = visible[i].range = none;
        if (lattice->role == LATTICE_UNUSED || (lattice->role == LATTICE_JITTERED) != params->jittered)
            continue;
        Placement placement = lattice_place(lattice, params->scene.view, params->scene.height);
        if (placement_is_near(&placement))
            visible[i] = (Visible){
                i, placement,
                placement_range(&placement, region_of_picture(params->scene.width, params->scene.height)),
                rank_of(lattice, &placement)};
    }
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        TileKey key = store->tiles[slot].key;
        if (key.lattice == NO_LATTICE || !range_holds(visible[key.lattice].range, key))
            continue;
        TileRange *range = &used[key.lattice];
        *range = (TileRange){SDL_min(range->left, key.column), SDL_min(range->top, key.row),
                             SDL_max(range->right, key.column), SDL_max(range->bottom, key.row)};
    }
    int count = 0;
    for (int i = 0; i < MAX_LATTICES; i++)
        if (used[i].left <= used[i].right && range_area(used[i]) <= MOST_PAGES) {
            visible[count] = visible[i];
            visible[count++].range = used[i];
        }
    qsort(visible, (size_t)count, sizeof *visible, compare_ranks);
    return SDL_min(count, GATHER_MAX_LATTICES);
}

static GatherLattice describe_lattice(const Visible *visible, const GatherParams *params, size_t first_page)
{
    double across = (double)params->scene.width / params->columns,
           down = (double)params->scene.height / params->rows;
    double u, v;
    placement_locate(&visible->placement, (across - params->scene.width) / 2,
                     (down - params->scene.height) / 2, &u, &v);
    Matrix step = visible->placement.step, inverse = matrix_inverse(step);
    // A distance stays across the contours, which under a stretch is not where `step` would take it.
    double sign = step.xx * step.yy < step.xy * step.yx ? -1 : 1;
    step = (Matrix){sign * step.yy, -sign * step.yx, -sign * step.xy, sign * step.xx};
    TileRange range = visible->range;
    return (GatherLattice){.u_x = (float)(inverse.xx * across),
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

// A level comes into use at a spacing of half a pixel, when it shows as the one above, and is itself at a
// whole.
static void pair_levels(const Store *store, const Visible *visible, GatherJob *job)
{
    for (int i = 0; i < job->lattice_count; i++) {
        const Lattice *fine = &store->lattices[visible[i].lattice];
        for (int j = 0; fine->role == LATTICE_LEVEL && j < job->lattice_count; j++) {
            const Lattice *coarse = &store->lattices[visible[j].lattice];
            if (coarse->role != LATTICE_LEVEL || coarse->level != fine->level - 1)
                continue;
            job->lattices[i].coarser = j;
            job->lattices[i].coarser_share = (float)fmin(-log2(visible[i].placement.spacing), 1);
        }
    }
}

// Copies what a gather needs of the store, whose lock the caller holds.
static bool take_snapshot(const Store *store, Gatherer *gatherer, const GatherParams *params, GatherJob *job,
                          size_t *page_count, Error *error)
{
    Visible visible[MAX_LATTICES];
    job->planes = store->planes;
    job->lattice_count = find_visible(store, params, visible);
    int place_of_lattice[MAX_LATTICES];
    for (int i = 0; i < MAX_LATTICES; i++)
        place_of_lattice[i] = NO_LATTICE;
    for (int i = 0; i < job->lattice_count; i++) {
        place_of_lattice[visible[i].lattice] = i;
        job->lattices[i] = describe_lattice(&visible[i], params, *page_count);
        *page_count += (size_t)range_area(visible[i].range);
    }
    if (planes_features(&job->output) & FEATURE_FADED)
        pair_levels(store, visible, job);
    if (!reserve_pages(gatherer, *page_count + 1, error))
        return false;
    for (size_t i = 0; i < *page_count; i++)
        gatherer->pages[i] = NO_SLOT;
    for (int32_t slot = 0; slot < store->capacity; slot++) {
        TileKey key = store->tiles[slot].key;
        int place = key.lattice == NO_LATTICE ? NO_LATTICE : place_of_lattice[key.lattice];
        if (place == NO_LATTICE || !range_holds(visible[place].range, key))
            continue;
        TileRange range = visible[place].range;
        int32_t page = (key.row - range.top) * job->lattices[place].columns + key.column - range.left;
        gatherer->pages[job->lattices[place].first_page + (uint32_t)page] = slot;
    }
    return true;
}

// The count of sharp pixels travels as the page table's last entry.
static bool run_gather(Gatherer *gatherer, GatherJob *job, size_t page_count, uint32_t *sharp, Error *error)
{
    Queue *queue = &gatherer->queue;
    gatherer->pages[page_count] = 0;
    int32_t *pages = device_buffer_upload(&gatherer->page_table, queue, gatherer->pages,
                                          (page_count + 1) * sizeof *pages, error);
    if (!pages)
        return false;
    job->pages = pages;
    job->sharp = sharp ? (uint32_t *)pages + page_count : NULL;
    return queue_run(queue, &gather_kernel, job, job->width, job->height, error) &&
           (!sharp || queue_copy(queue, sharp, job->sharp, sizeof *sharp, error)) &&
           queue_wait(queue, gather_kernel.doing, error);
}

bool store_gather(Store *store, Gatherer *gatherer, const GatherParams *params, Error *error)
{
    GatherJob job = {.output = params->output,
                     .limit = params->scene.limit,
                     .width = params->columns,
                     .height = params->rows,
                     .has_other_channels = (planes_features(&params->output) & ~HELD_FEATURES) != 0};
    size_t page_count = 0;
    SDL_LockMutex(store->lock);
    store->readers++;
    bool ok = take_snapshot(store, gatherer, params, &job, &page_count, error);
    SDL_UnlockMutex(store->lock);

    ok = ok && run_gather(gatherer, &job, page_count, params->sharp, error);

    SDL_LockMutex(store->lock);
    if (--store->readers == 0)
        store->read_epoch++;
    SDL_UnlockMutex(store->lock);
    return ok;
}

bool gatherer_open(Gatherer *gatherer, const Device *device, Error *error)
{
    *gatherer = (Gatherer){0};
    return queue_open(&gatherer->queue, device, PRIORITY_DISPLAY, error);
}

void gatherer_close(Gatherer *gatherer)
{
    queue_close(&gatherer->queue);
    device_buffer_release(&gatherer->page_table, &gatherer->queue);
    free(gatherer->pages);
    *gatherer = (Gatherer){0};
}
