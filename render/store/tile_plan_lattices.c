#include "render/store/tile_plan.h"

// Layers outside these spacings, in pixels, are of no more use.
#define FINEST_KEPT 0.1
#define COARSEST_KEPT 8192.0

static Placement place(const Store *store, int layer, const Aim *aim)
{
    return layer_place(&store->layers[layer], aim->view, aim->picture.height);
}

static bool is_rotation(const Placement *placement)
{
    Matrix step = placement->step;
    return fabs(step.xx - step.yy) + fabs(step.xy + step.yx) < 1e-6 * placement->spacing;
}

static bool is_on_pixel_centres(const Placement *placement, const Picture *picture)
{
    double column = placement->x + (picture->width - 1) / 2.0,
           row = placement->y + (picture->height - 1) / 2.0;
    return matrix_equal(placement->step, (Matrix){1, 0, 0, 1}) && fabs(column - round(column)) < 1e-6 &&
           fabs(row - round(row)) < 1e-6;
}

// Removes the layers that the view has left behind, and stops computing those that no longer suit it.
static void review_layers(Store *store, const Aim *aim)
{
    for (int i = 0; i < MAX_LAYERS; i++) {
        const Layer *layer = &store->layers[i];
        if (layer->role == LAYER_UNUSED)
            continue;
        Placement placement = place(store, i, aim);
        bool in_scale = placement.spacing >= FINEST_KEPT && placement.spacing <= COARSEST_KEPT;
        if (!in_scale || !placement_is_near(&placement)) {
            if (in_scale && layer->role == LAYER_LEVEL)
                store_demote_layers(store, LAYER_LEVEL); // the chain must have no gaps
            store_remove_layer(store, i);
        } else if (layer->role == LAYER_EXACT && !is_on_pixel_centres(&placement, &aim->picture)) {
            store_demote_layers(store, LAYER_EXACT);
        } else if (layer->role == LAYER_LEVEL && !matrix_equal(layer->anchor.matrix, aim->view->matrix) &&
                   (aim->course.at_rest || !is_rotation(&placement))) {
            store_demote_layers(store, LAYER_LEVEL);
        }
    }
}

// Adds the level next to `from`, anchored at the corner of one of its tiles so that their grids nest.
static int extend_chain(Store *store, const Aim *aim, int from, int direction)
{
    const Layer *layer = &store->layers[from];
    int existing = store_find_level(store, layer->level + direction);
    if (existing != NO_LAYER)
        return existing;
    Placement placement = place(store, from, aim);
    double u, v;
    placement_locate(&placement, aim->course.focus_x, aim->course.focus_y, &u, &v);
    return store_add_layer(store, LAYER_LEVEL, layer->level + direction, &layer->anchor, 1,
                           round(u / TILE_SIZE) * TILE_SIZE, round(v / TILE_SIZE) * TILE_SIZE,
                           direction > 0 ? 0.5 : 2);
}

static void complete_chain(Plan *plan, Store *store, const Aim *aim)
{
    int start = store_find_layer(store, LAYER_LEVEL);
    if (start == NO_LAYER)
        start = store_add_layer(store, LAYER_LEVEL, 0, aim->view, aim->picture.height, 0, 0, 0.9);
    plan->matrix = store->layers[start].anchor.matrix;
    for (int layer = start; place(store, layer, aim).spacing / 2 >= plan->finest;)
        layer = extend_chain(store, aim, layer, 1);
    for (int layer = start; place(store, layer, aim).spacing < plan->coarsest;)
        layer = extend_chain(store, aim, layer, -1);
}

static int add_pixel_layer(Store *store, LayerRole role, const Aim *aim, double jitter_x, double jitter_y)
{
    Region centres = region_of_picture(aim->picture.width, aim->picture.height);
    return store_add_layer(store, role, 0, aim->view, aim->picture.height, centres.left + jitter_x,
                           centres.top + jitter_y, 1);
}

static void choose_pixel_layers(Plan *plan, Store *store, const Aim *aim, bool complete)
{
    plan->exact = store_find_layer(store, LAYER_EXACT);
    if (plan->exact == NO_LAYER && aim->course.at_rest)
        plan->exact = add_pixel_layer(store, LAYER_EXACT, aim, 0, 0);

    uint32_t pass = complete ? aim->pass : 0;
    if (pass != plan->pass || aim->serial != plan->pass_serial)
        store_remove_layers(store, LAYER_JITTERED);
    plan->pass = pass;
    plan->pass_serial = aim->serial;
    plan->jittered = store_find_layer(store, LAYER_JITTERED);
    if (plan->jittered == NO_LAYER && pass > 0)
        plan->jittered = add_pixel_layer(store, LAYER_JITTERED, aim, aim->jitter_x, aim->jitter_y);
}

void plan_layers(Plan *plan, Store *store, const Aim *aim, bool complete)
{
    if (complete)
        store_remove_layers(store, LAYER_BACKDROP);
    review_layers(store, aim);
    choose_pixel_layers(plan, store, aim, complete);
    double soon = course_magnification(&aim->course, PREFETCH_SECONDS);
    double longer_side = SDL_max(aim->picture.width, aim->picture.height);
    plan->widest_view = fmax(1.0 / 16, fmin(1, soon));
    plan->finest = WIDEST_SPACING / 2 / fmax(1, fmin(soon, 2)); // the store has room for one level ahead
    plan->coarsest = fmin(fmax(4, longer_side / TILE_SIZE) / plan->widest_view, COARSEST_KEPT / 2);
    complete_chain(plan, store, aim);
    if (plan->exact != NO_LAYER)
        plan->finest = 1;
}

// How a level's tile grid lies in the next coarser one: its tile (0, 0) is this many half tiles from theirs.
static void find_shift(const Store *store, int fine, int coarse, int32_t shift[2])
{
    Placement placement = layer_place(&store->layers[fine], &store->layers[coarse].anchor, 1);
    shift[0] = (int32_t)round(placement.x * 2 / TILE_SIZE);
    shift[1] = (int32_t)round(placement.y * 2 / TILE_SIZE);
}

typedef struct Relatives {
    bool known;
    int parent, child; // layers, or NO_LAYER
    int32_t parent_shift[2], child_shift[2];
} Relatives;

static Relatives find_relatives(const Store *store, int layer)
{
    Relatives relatives = {.known = true, .parent = NO_LAYER, .child = NO_LAYER};
    if (store->layers[layer].role != LAYER_LEVEL)
        return relatives;
    relatives.parent = store_find_level(store, store->layers[layer].level - 1);
    relatives.child = store_find_level(store, store->layers[layer].level + 1);
    if (relatives.parent != NO_LAYER)
        find_shift(store, layer, relatives.parent, relatives.parent_shift);
    if (relatives.child != NO_LAYER)
        find_shift(store, relatives.child, layer, relatives.child_shift);
    return relatives;
}

void plan_seeds(const Store *store, const TileKey *keys, TileSeed *seeds, size_t count)
{
    Relatives of_layer[MAX_LAYERS] = {0};
    for (size_t i = 0; i < count; i++) {
        TileKey key = keys[i];
        Relatives *relatives = &of_layer[key.layer];
        if (!relatives->known)
            *relatives = find_relatives(store, key.layer);
        int32_t x = key.column + relatives->parent_shift[0], y = key.row + relatives->parent_shift[1];
        seeds[i].twin = NO_SLOT;
        seeds[i].quadrant = (y & 1) * 2 + (x & 1);
        seeds[i].parent =
            store_find(store, (TileKey){relatives->parent, (x - (x & 1)) / 2, (y - (y & 1)) / 2});
        for (int quadrant = 0; quadrant < 4; quadrant++)
            seeds[i].children[quadrant] = store_find(
                store, (TileKey){relatives->child, 2 * key.column + quadrant % 2 - relatives->child_shift[0],
                                 2 * key.row + quadrant / 2 - relatives->child_shift[1]});
    }
}
