// The tile plan's first half: which lattices the store keeps, and the samples that their tiles share.
#include "render/store/tile_plan.h"

// Lattices outside these spacings, in pixels, are of no more use.
#define FINEST_KEPT 0.1
#define COARSEST_KEPT 8192.0

// In motion, levels are computed until the view has been stretched by this much since they were made.
#define STRETCH_OF_LEVELS 1.4
#define STRETCH_OF_NEW_LEVELS 8.0

static Placement place(const Store *store, int lattice, const RenderRequest *request)
{
    return lattice_place(&store->lattices[lattice], request->scene.view, request->scene.height);
}

// A turn, and perhaps a stretch, but no mirror and no change of scale.
static bool keeps_area(const Placement *placement)
{
    Matrix step = placement->step;
    double area = placement->spacing * placement->spacing;
    return fabs(step.xx * step.yy - step.xy * step.yx - area) < 1e-3 * area;
}

// While the stretch changes, each chain of levels serves for a while and is then the only backdrop. One that
// has yet to cover the picture gets longer, and never takes the place of a backdrop that does.
static void follow_stretch(TilePlan *plan, Store *store, double stretch)
{
    bool covers = plan->blur < fmin(plan->coarsest, TILE_SIZE);
    if (stretch <= (covers ? STRETCH_OF_LEVELS : STRETCH_OF_NEW_LEVELS))
        return;
    store_remove_lattices(store, covers ? LATTICE_BACKDROP : LATTICE_LEVEL);
    store_demote_lattices(store, LATTICE_LEVEL);
    plan->blur = TILE_SIZE;
}

static void review_matrix(TilePlan *plan, Store *store, const RenderRequest *request)
{
    int level = store_find_lattice(store, LATTICE_LEVEL);
    if (level == NO_LATTICE ||
        matrix_equal(store->lattices[level].anchor.matrix, request->scene.view->matrix))
        return;
    Placement placement = place(store, level, request);
    if (request->velocity.at_rest || !keeps_area(&placement))
        store_demote_lattices(store, LATTICE_LEVEL);
    else
        follow_stretch(plan, store, placement_stretch(&placement));
}

static bool is_on_pixel_centres(const Placement *placement, const Scene *scene)
{
    double column = placement->x + (scene->width - 1) / 2.0, row = placement->y + (scene->height - 1) / 2.0;
    return matrix_equal(placement->step, (Matrix){1, 0, 0, 1}) && fabs(column - round(column)) < 1e-6 &&
           fabs(row - round(row)) < 1e-6;
}

// Removes the lattices that the view has left behind, and stops computing those that no longer suit it.
static void review_lattices(Store *store, const RenderRequest *request)
{
    for (int i = 0; i < MAX_LATTICES; i++) {
        const Lattice *lattice = &store->lattices[i];
        if (lattice->role == LATTICE_UNUSED)
            continue;
        Placement placement = place(store, i, request);
        bool in_scale = placement.spacing >= FINEST_KEPT && placement.spacing <= COARSEST_KEPT;
        if (!in_scale || !placement_is_near(&placement)) {
            if (in_scale && lattice->role == LATTICE_LEVEL)
                store_demote_lattices(store, LATTICE_LEVEL); // the chain must have no gaps
            store_remove_lattice(store, i);
        } else if (lattice->role == LATTICE_EXACT && !is_on_pixel_centres(&placement, &request->scene)) {
            store_demote_lattices(store, LATTICE_EXACT);
        }
    }
}

// Adds the level next to `from`, anchored at the corner of one of its tiles so that their grids nest.
static int extend_chain(Store *store, const RenderRequest *request, int from, int direction)
{
    const Lattice *lattice = &store->lattices[from];
    int existing = store_find_level(store, lattice->level + direction);
    if (existing != NO_LATTICE)
        return existing;
    Placement placement = place(store, from, request);
    double u, v;
    placement_locate(&placement, request->velocity.focus_x, request->velocity.focus_y, &u, &v);
    return store_add_lattice(store, LATTICE_LEVEL, lattice->level + direction, &lattice->anchor, 1,
                             round(u / TILE_SIZE) * TILE_SIZE, round(v / TILE_SIZE) * TILE_SIZE,
                             direction > 0 ? 0.5 : 2);
}

static void complete_chain(TilePlan *plan, Store *store, const RenderRequest *request)
{
    int start = store_find_lattice(store, LATTICE_LEVEL);
    if (start == NO_LATTICE)
        start =
            store_add_lattice(store, LATTICE_LEVEL, 0, request->scene.view, request->scene.height, 0, 0, 0.9);
    plan->matrix = store->lattices[start].anchor.matrix;
    for (int lattice = start; place(store, lattice, request).spacing / 2 >= plan->finest;)
        lattice = extend_chain(store, request, lattice, 1);
    for (int lattice = start; place(store, lattice, request).spacing < plan->coarsest;)
        lattice = extend_chain(store, request, lattice, -1);
}

static int add_pixel_lattice(Store *store, LatticeRole role, const RenderRequest *request, double jitter_x,
                             double jitter_y)
{
    Region centres = region_of_picture(request->scene.width, request->scene.height);
    return store_add_lattice(store, role, 0, request->scene.view, request->scene.height,
                             centres.left + jitter_x, centres.top + jitter_y, 1);
}

static void choose_pixel_lattices(TilePlan *plan, Store *store, const RenderRequest *request, bool complete)
{
    plan->exact = store_find_lattice(store, LATTICE_EXACT);
    if (plan->exact == NO_LATTICE && request->velocity.at_rest)
        plan->exact = add_pixel_lattice(store, LATTICE_EXACT, request, 0, 0);

    uint32_t pass = complete ? request->pass : 0;
    if (pass != plan->pass || request->serial != plan->pass_serial)
        store_remove_lattices(store, LATTICE_JITTERED);
    plan->pass = pass;
    plan->pass_serial = request->serial;
    plan->jittered = store_find_lattice(store, LATTICE_JITTERED);
    if (plan->jittered == NO_LATTICE && pass > 0)
        plan->jittered =
            add_pixel_lattice(store, LATTICE_JITTERED, request, request->jitter_x, request->jitter_y);
}

void tile_plan_lattices(TilePlan *plan, Store *store, const RenderRequest *request, bool complete)
{
    if (complete)
        store_remove_lattices(store, LATTICE_BACKDROP);
    review_matrix(plan, store, request);
    review_lattices(store, request);
    choose_pixel_lattices(plan, store, request, complete);
    double soon = velocity_magnification(&request->velocity, PREFETCH_SECONDS);
    double longer_side = SDL_max(request->scene.width, request->scene.height);
    plan->widest_view = fmax(1.0 / 16, fmin(1, soon));
    plan->finest = WIDEST_SPACING / 2 / fmax(1, fmin(soon, 2)); // the store has room for one level ahead
    plan->coarsest = fmin(fmax(4, longer_side / TILE_SIZE) / plan->widest_view, COARSEST_KEPT / 2);
    complete_chain(plan, store, request);
    if (plan->exact != NO_LATTICE)
        plan->finest = 1;
}

// How a level's tile grid lies in the next coarser one: its tile (0, 0) is this many half tiles from theirs.
static void find_shift(const Store *store, int fine, int coarse, int32_t shift[2])
{
    Placement placement = lattice_place(&store->lattices[fine], &store->lattices[coarse].anchor, 1);
    shift[0] = (int32_t)round(placement.x * 2 / TILE_SIZE);
    shift[1] = (int32_t)round(placement.y * 2 / TILE_SIZE);
}

typedef struct Relatives {
    bool known;
    int parent, child; // lattices, or NO_LATTICE
    int32_t parent_shift[2], child_shift[2];
} Relatives;

static Relatives find_relatives(const Store *store, int lattice)
{
    Relatives relatives = {.known = true, .parent = NO_LATTICE, .child = NO_LATTICE};
    if (store->lattices[lattice].role != LATTICE_LEVEL)
        return relatives;
    relatives.parent = store_find_level(store, store->lattices[lattice].level - 1);
    relatives.child = store_find_level(store, store->lattices[lattice].level + 1);
    if (relatives.parent != NO_LATTICE)
        find_shift(store, lattice, relatives.parent, relatives.parent_shift);
    if (relatives.child != NO_LATTICE)
        find_shift(store, relatives.child, lattice, relatives.child_shift);
    return relatives;
}

void tile_plan_seeds(const Store *store, const TileKey *keys, TileSeed *seeds, size_t count)
{
    Relatives of_lattice[MAX_LATTICES] = {0};
    for (size_t i = 0; i < count; i++) {
        TileKey key = keys[i];
        Relatives *relatives = &of_lattice[key.lattice];
        if (!relatives->known)
            *relatives = find_relatives(store, key.lattice);
        int32_t x = key.column + relatives->parent_shift[0], y = key.row + relatives->parent_shift[1];
        seeds[i].copy_of = NO_SLOT;
        seeds[i].quadrant = (y & 1) * 2 + (x & 1);
        seeds[i].parent =
            store_find(store, (TileKey){relatives->parent, (x - (x & 1)) / 2, (y - (y & 1)) / 2});
        for (int quadrant = 0; quadrant < 4; quadrant++)
            seeds[i].children[quadrant] = store_find(
                store, (TileKey){relatives->child, 2 * key.column + quadrant % 2 - relatives->child_shift[0],
                                 2 * key.row + quadrant / 2 - relatives->child_shift[1]});
    }
}
