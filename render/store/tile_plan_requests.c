#include "render/store/tile_plan.h"

#include <stdlib.h>

#define FINEST_PREVIEW 2.5 // the finest level, in pixels, that is worth computing before the exact layer
#define PREVIEW_COARSENESS 4
#define OFF_SCREEN_DELAY 8 // how much less urgent a tile is when it is only there in case of a pan

// One layer's part in a round.
typedef struct Sweep {
    Plan *plan;
    Store *store;
    const Aim *aim;
    uint64_t limit;
    int layer;
    Placement placement;
    Region region; // that is or soon will be on the screen
    bool bordered; // also wants the tiles around those
    int tiles, done;
} Sweep;

static bool add_wish(Plan *plan, Wish wish, Error *error)
{
    if (plan->wish_count == plan->wish_capacity) {
        size_t capacity = 2 * plan->wish_capacity + 1024;
        Wish *wishes = realloc(plan->wishes, capacity * sizeof *wishes);
        if (!wishes)
            return error_no_memory(error, "the list of wanted tiles");
        plan->wishes = wishes;
        plan->wish_capacity = capacity;
    }
    plan->wishes[plan->wish_count++] = wish;
    return true;
}

static bool want_tile(Sweep *sweep, TileKey key, double x, double y, bool on_screen, Error *error)
{
    int32_t slot = store_find(sweep->store, key);
    sweep->tiles += on_screen;
    if (slot != NO_SLOT) {
        Tile *tile = &sweep->store->tiles[slot];
        tile->wanted_at = sweep->plan->round;
        bool is_final = tile->state == TILE_DONE && tile->limit >= sweep->limit;
        sweep->done += is_final && on_screen;
        if (is_final || (tile->state != TILE_PARTIAL && tile->state != TILE_DONE))
            return true;
    }
    // Inverse distance from the focus, in tiles: coarse levels lead, and so does what the user looks at.
    const Aim *aim = sweep->aim;
    double dx = x - aim->course.focus_x, dy = y - aim->course.focus_y;
    double reach = sqrt(dx * dx + dy * dy) + aim->picture.height / 4.0;
    double urgency = sweep->placement.spacing / reach / (on_screen ? 1 : OFF_SCREEN_DELAY);
    return add_wish(sweep->plan, (Wish){key, slot, (float)urgency}, error);
}

static bool sweep_layer(Sweep *sweep, Error *error)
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
                !want_tile(sweep, (TileKey){sweep->layer, column, row}, x, y, on_screen, error))
                return false;
        }
    return true;
}

// What the screen will show, in today's offsets, after zooming about the focus.
static Region region_after(const Aim *aim, double magnification)
{
    Region now = region_of_picture(aim->picture.width, aim->picture.height);
    double x = aim->course.focus_x, y = aim->course.focus_y;
    return (Region){x + (now.left - x) / magnification, y + (now.top - y) / magnification,
                    x + (now.right - x) / magnification, y + (now.bottom - y) / magnification};
}

// A level is wanted over the widest view, from now to the prefetch horizon, in which it is not too fine.
static bool sweep_level(Sweep *sweep, Error *error)
{
    Plan *plan = sweep->plan;
    const Aim *aim = sweep->aim;
    double spacing = sweep->placement.spacing;
    if (spacing < (plan->exact == NO_LAYER ? plan->finest : FINEST_PREVIEW) || spacing >= 2 * plan->coarsest)
        return true;
    // More than a doubling further out, there is room only for a preview.
    double magnification = WIDEST_SPACING / 2 / spacing;
    if (magnification < 0.5)
        magnification = fmin(0.5, PREVIEW_COARSENESS * magnification);
    sweep->region = region_after(aim, fmax(plan->widest_view, magnification));
    sweep->bordered = spacing >= plan->coarsest;
    if (!sweep_layer(sweep, error))
        return false;
    if (2 * sweep->done >= sweep->tiles)
        plan->blur = fmin(plan->blur, spacing);
    return true;
}

static int compare_wishes(const void *a, const void *b)
{
    float first = ((const Wish *)a)->urgency, second = ((const Wish *)b)->urgency;
    return (first < second) - (first > second);
}

bool plan_tiles(Plan *plan, Store *store, const Aim *aim, uint64_t limit, Error *error)
{
    plan->round++;
    plan->wish_count = 0;
    plan->tiles = plan->done = 0;
    plan->blur = TILE_SIZE;
    for (int i = 0; i < MAX_LAYERS; i++) {
        LayerRole role = store->layers[i].role;
        if (role == LAYER_UNUSED || role == LAYER_BACKDROP)
            continue;
        Sweep sweep = {.plan = plan,
                       .store = store,
                       .aim = aim,
                       .limit = limit,
                       .layer = i,
                       .placement = layer_place(&store->layers[i], aim->view, aim->picture.height),
                       .region = region_of_picture(aim->picture.width, aim->picture.height)};
        if (!(role == LAYER_LEVEL ? sweep_level(&sweep, error) : sweep_layer(&sweep, error)))
            return false;
        if (i == (plan->jittered != NO_LAYER ? plan->jittered : plan->exact)) {
            plan->tiles = sweep.tiles;
            plan->done = sweep.done;
        }
    }
    if (plan->wish_count > 1)
        qsort(plan->wishes, plan->wish_count, sizeof *plan->wishes, compare_wishes);
    return true;
}

void plan_free(Plan *plan)
{
    free(plan->wishes);
    *plan = (Plan){0};
}
