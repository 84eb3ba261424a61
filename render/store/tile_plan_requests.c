// The tile plan's second half: which tiles of its lattices to compute, the most urgent first.
#include "render/store/tile_plan.h"

#include <stdlib.h>

#define FINEST_PREVIEW 2.5 // the finest level, in pixels, that is worth computing before the exact lattice
#define PREVIEW_COARSENESS 4
#define OFF_SCREEN_DELAY 8 // how much less urgent a tile is when it is only there in case of a pan

// One lattice's part in an epoch.
typedef struct TileSweep {
    TilePlan *plan;
    Store *store;
    const RenderRequest *request;
    uint64_t limit;
    int lattice;
    Placement placement;
    Region region; // that is or soon will be on the screen
    bool bordered; // also wants the tiles around those
    int tiles, done;
} TileSweep;

static bool add_tile_request(TilePlan *plan, TileRequest tile_request, Error *error)
{
    if (plan->request_count == plan->request_capacity) {
        size_t capacity = 2 * plan->request_capacity + 1024;
        TileRequest *tile_requests = realloc(plan->tile_requests, capacity * sizeof *tile_requests);
        if (!tile_requests)
            return error_no_memory(error, "the list of wanted tiles");
        plan->tile_requests = tile_requests;
        plan->request_capacity = capacity;
    }
    plan->tile_requests[plan->request_count++] = tile_request;
    return true;
}

static bool want_tile(TileSweep *sweep, TileKey key, double x, double y, bool on_screen, Error *error)
{
    int32_t slot = store_find(sweep->store, key);
    sweep->tiles += on_screen;
    if (slot != NO_SLOT) {
        Tile *tile = &sweep->store->tiles[slot];
        tile->wanted_at = sweep->plan->epoch;
        bool is_final = tile->state == TILE_DONE && tile->limit >= sweep->limit;
        sweep->done += is_final && on_screen;
        if (is_final || (tile->state != TILE_PARTIAL && tile->state != TILE_DONE))
            return true;
    }
    // Inverse distance from the focus, in tiles: coarse levels lead, and so does what the user looks at.
    const RenderRequest *request = sweep->request;
    double dx = x - request->velocity.focus_x, dy = y - request->velocity.focus_y;
    double reach = sqrt(dx * dx + dy * dy) + request->scene.height / 4.0;
    double urgency = sweep->placement.spacing / reach / (on_screen ? 1 : OFF_SCREEN_DELAY);
    return add_tile_request(sweep->plan, (TileRequest){key, slot, (float)urgency}, error);
}

static bool sweep_lattice(TileSweep *sweep, Error *error)
{
    Matrix step = sweep->placement.step;
    Region region = sweep->region;
    double half_width = (fabs(step.xx) + fabs(step.xy)) * TILE_SIZE / 2;
    double half_height = (fabs(step.yx) + fabs(step.yy)) * TILE_SIZE / 2;
    TileRange range = placement_range(&sweep->placement, region);
    int border = sweep->bordered;
    for (int32_t row = range.top - border; row <= range.bottom + border; row++)
        for (int32_t column = range.left - border; column <= range.right + border; column++) {
            double x, y;
            placement_point(&sweep->placement, (column + 0.5) * TILE_SIZE - 0.5,
                            (row + 0.5) * TILE_SIZE - 0.5, &x, &y);
            bool on_screen = x + half_width >= region.left && x - half_width <= region.right &&
                             y + half_height >= region.top && y - half_height <= region.bottom;
            if ((on_screen || border) &&
                !want_tile(sweep, (TileKey){sweep->lattice, column, row}, x, y, on_screen, error))
                return false;
        }
    return true;
}

// What the screen will show, in today's offsets, after zooming about the focus.
static Region region_after(const RenderRequest *request, double magnification)
{
    Region now = region_of_picture(request->scene.width, request->scene.height);
    double x = request->velocity.focus_x, y = request->velocity.focus_y;
    return (Region){x + (now.left - x) / magnification, y + (now.top - y) / magnification,
                    x + (now.right - x) / magnification, y + (now.bottom - y) / magnification};
}

// A level is wanted over the widest view, from now to the prefetch horizon, in which it is not too fine.
static bool sweep_level(TileSweep *sweep, Error *error)
{
    TilePlan *plan = sweep->plan;
    const RenderRequest *request = sweep->request;
    double spacing = sweep->placement.spacing;
    if (spacing < (plan->exact == NO_LATTICE ? plan->finest : FINEST_PREVIEW) ||
        spacing >= 2 * plan->coarsest)
        return true;
    // More than a doubling further out, there is room only for a preview.
    double magnification = WIDEST_SPACING / 2 / spacing;
    if (magnification < 0.5)
        magnification = fmin(0.5, PREVIEW_COARSENESS * magnification);
    sweep->region = region_after(request, fmax(plan->widest_view, magnification));
    sweep->bordered = spacing >= plan->coarsest;
    if (!sweep_lattice(sweep, error))
        return false;
    if (2 * sweep->done >= sweep->tiles)
        plan->blur = fmin(plan->blur, spacing);
    return true;
}

static int compare_tile_requests(const void *a, const void *b)
{
    float first = ((const TileRequest *)a)->urgency, second = ((const TileRequest *)b)->urgency;
    return (first < second) - (first > second);
}

bool tile_plan_requests(TilePlan *plan, Store *store, const RenderRequest *request, uint64_t limit,
                        Error *error)
{
    plan->epoch++;
    plan->request_count = 0;
    plan->tiles = plan->done = 0;
    plan->blur = TILE_SIZE;
    for (int i = 0; i < MAX_LATTICES; i++) {
        LatticeRole role = store->lattices[i].role;
        if (role == LATTICE_UNUSED || role == LATTICE_BACKDROP)
            continue;
        TileSweep sweep = {.plan = plan,
                           .store = store,
                           .request = request,
                           .limit = limit,
                           .lattice = i,
                           .placement =
                               lattice_place(&store->lattices[i], request->scene.view, request->scene.height),
                           .region = region_of_picture(request->scene.width, request->scene.height)};
        if (!(role == LATTICE_LEVEL ? sweep_level(&sweep, error) : sweep_lattice(&sweep, error)))
            return false;
        if (i == (plan->jittered != NO_LATTICE ? plan->jittered : plan->exact)) {
            plan->tiles = sweep.tiles;
            plan->done = sweep.done;
        }
    }
    if (plan->request_count > 1)
        qsort(plan->tile_requests, plan->request_count, sizeof *plan->tile_requests, compare_tile_requests);
    return true;
}

void tile_plan_free(TilePlan *plan)
{
    free(plan->tile_requests);
    *plan = (TilePlan){0};
}
