// A disc of the plane first covers 0 at the period of the simplest nucleus in it, to first order. That is
// often the answer. When it is a bulb, lies outside the rectangle or cannot be homed in on, the rectangle is
// quartered, and the quarter with the lowest period is tried next. Where orbits are short, a grid of
// cells then looks for a lower period that the first order missed.
#include "render/find/minibrot.h"

#include "render/find/family_nucleus.h"
#include "render/find/perturbed_orbit.h"
#include "render/find/point_orbit.h"
#include "render/reference/reference_contents.h"

#include <stdlib.h>

#define LEAST_PERIOD_BOUND 10000000
#define POINTS_PER_PERIOD_BOUND 32 // bounds the whole search
#define PATIENCE_FACTOR 4
#define LEAST_PATIENCE 256
#define DISC_MARGIN_LOG2 1 // makes up for what the first order leaves out
#define MAX_CELLS 4096
#define MAX_DEPTH 10
#define MAX_BLIND_DEPTH 3 // to which a cell with no period is quartered, in case a corner holds one
#define CENTRE_GUARD_BITS 96
#define BREADTH_WORK 1e8 // in stored points times bits, as is the next
#define BREADTH_CELLS 32
#define MAX_DIVE_DEPTH 30
#define GRID_WORK 2e8
#define MAX_GRID_DEPTH 5
#define FRAME_SIZES 3.0 // half the framed view's height, in the minibrot's size
#define LIMIT_PERIODS 1000
#define LEAST_QUICK_BOUND 1000
#define MAX_QUICK_CELLS 96
#define QUICK_WORK 3e8 // as BREADTH_WORK
#define QUICK_BREADTH_CELLS 8
#define PLACE_REACH 0.002 // picture heights

typedef struct Cell {
    double x, y; // its centre on the screen
    int depth;
    uint64_t period;    // 0 if it has none
    bool is_unfinished; // its orbit was left at `period`, since other cells may do better
} Cell;

// A nucleus that will not do, remembered so that the cells around it need not home in again.
typedef struct Reject {
    double x, y;
    uint64_t period;
} Reject;

// The last cell's orbit that was made in big numbers.
typedef struct KeptOrbit {
    Orbits orbits;
    Orbit orbit;
    BigComplex c;
} KeptOrbit;

typedef struct Search {
    const FindRequest *request;
    Effort effort;
    KnownOrbit known; // the request's reference at first, and then `kept`
    KeptOrbit kept;
    uint64_t period_bound;
    double log2_radius; // in the plane, of a disc that covers the rectangle
    bool is_grid, is_quick;
    int cells_made, cell_count, reject_count;
    Cell cells[MAX_CELLS];
    Reject rejects[MAX_CELLS];
} Search;

double find_radius_log2(const FindRequest *request)
{
    Matrix m = request->view->matrix;
    double x = request->half_width, y = request->half_height;
    double pixels = fmax(hypot(m.xx * x + m.xy * y, m.yx * x + m.yy * y),
                         hypot(m.xx * x - m.xy * y, m.yx * x - m.yy * y));
    return log2(pixels) + magnitude_log2(view_pixel_size(request->view, request->height));
}

static double centre_bits(const Search *search)
{
    return CENTRE_GUARD_BITS + ceil(fmax(-search->log2_radius, 0));
}

// Initialises `centre`.
static void locate_cell(const Search *search, const Cell *cell, BigComplex *centre)
{
    point_on_screen(search->request->view, search->request->height, cell->x, cell->y,
                    centre_bits(search) + cell->depth, centre);
}

static KnownOrbit orbit_of_reference(const Reference *reference, const View *view)
{
    if (!reference || reference->orbits.count == 0 || !view_same_set(&reference->view, view))
        return (KnownOrbit){0};
    return (KnownOrbit){&reference->orbits,
                        &reference->critical,
                        {reference->view.re, reference->view.im},
                        magnitude_log2(reference->radius)};
}

// Takes the effort's last orbit, and the digits of its `c`.
static void keep_orbit(Search *search, BigComplex *c, double log2_radius)
{
    KeptOrbit *kept = &search->kept;
    Orbits spare = kept->orbits;
    kept->orbits = search->effort.orbits;
    kept->orbit = search->effort.orbit;
    search->effort.orbits = spare;
    mpfr_swap(kept->c.re, c->re);
    mpfr_swap(kept->c.im, c->im);
    search->known = (KnownOrbit){&kept->orbits, &kept->orbit, {kept->c.re, kept->c.im}, log2_radius};
}

static bool follow_cell(Search *search, const Cell *cell, uint64_t limit, CriticalOrbit *orbit)
{
    BigComplex centre;
    locate_cell(search, cell, &centre);
    CriticalRequest request = {&centre, search->log2_radius - cell->depth, limit, false,
                               "Finding the period"};
    if (!view_is_quadratic(search->request->view)) {
        bool ok = family_orbit_follow(orbit, &request, search->request->view, &search->effort);
        big_clear(&centre);
        return ok;
    }
    PerturbedOutcome outcome = perturbed_orbit_follow(orbit, &request, &search->known, &search->effort);
    bool ok = outcome == PERTURBED_DONE;
    if (outcome == PERTURBED_UNFIT && critical_orbit_follow(orbit, &request, NULL, &search->effort)) {
        keep_orbit(search, &centre, request.log2_radius);
        ok = true;
    }
    big_clear(&centre);
    return ok;
}

// Follows the orbit of the cell's centre, and queues the cell unless it is far from the set. The cell comes
// with a period that its own is unlikely to exceed by much.
static bool add_cell(Search *search, Cell cell)
{
    uint64_t patience = SDL_max(cell.period, LEAST_PATIENCE);
    patience = patience > search->period_bound / PATIENCE_FACTOR || cell.depth == 0
                   ? search->period_bound
                   : patience * PATIENCE_FACTOR;
    CriticalOrbit orbit;
    if (!follow_cell(search, &cell, patience, &orbit))
        return false;
    cell.is_unfinished = orbit.cut == CUT_LIMIT && orbit.n < search->period_bound;
    cell.period =
        (orbit.cut == CUT_NUCLEUS && orbit.n <= search->period_bound) || cell.is_unfinished ? orbit.n : 0;
    bool is_far = orbit.cut == CUT_ESCAPED && orbit.least_distance > search->log2_radius - cell.depth + 2;
    if (cell.period != 0 || (!is_far && cell.depth < MAX_BLIND_DEPTH))
        search->cells[search->cell_count++] = cell;
    return true;
}

// Beside a minibrot, the first order sees nuclei that are not there until the cells are hundreds of times
// smaller. So once breadth has cost too much, the smallest cells go first, and a lower period may be missed.
static bool goes_deep_first(const Search *search)
{
    if (search->is_quick)
        return search->cells_made >= QUICK_BREADTH_CELLS;
    return !search->is_grid && search->cells_made >= BREADTH_CELLS &&
           (double)search->effort.points * centre_bits(search) > BREADTH_WORK;
}

static bool add_quarters(Search *search, const Cell *cell)
{
    if (cell->depth >= (goes_deep_first(search) ? MAX_DIVE_DEPTH : MAX_DEPTH) ||
        search->cells_made + 4 >= (search->is_quick ? MAX_QUICK_CELLS : MAX_CELLS))
        return true;
    search->cells_made += 4;
    double x = ldexp(search->request->half_width, -cell->depth - 1);
    double y = ldexp(search->request->half_height, -cell->depth - 1);
    for (int i = 0; i < 4; i++) {
        Cell quarter = {cell->x + (i & 1 ? x : -x), cell->y + (i & 2 ? y : -y), cell->depth + 1, cell->period,
                        false};
        if (!add_cell(search, quarter))
            return false;
    }
    return true;
}

static Cell take_next_cell(Search *search)
{
    int lowest = 0;
    bool by_depth = goes_deep_first(search);
    for (int i = 1; i < search->cell_count; i++) {
        const Cell *cell = &search->cells[i], *best = &search->cells[lowest];
        if (by_depth && cell->depth != best->depth ? cell->depth > best->depth : cell->period < best->period)
            lowest = i;
    }
    Cell cell = search->cells[lowest];
    search->cells[lowest] = search->cells[--search->cell_count];
    return cell;
}

// Whether the screen point lies within `scale` times the rectangle's size of the cell's centre.
static bool is_near(const Search *search, const Cell *cell, double scale, double x, double y)
{
    return fabs(x - cell->x) <= scale * search->request->half_width &&
           fabs(y - cell->y) <= scale * search->request->half_height;
}

static bool holds_a_reject(const Search *search, const Cell *cell)
{
    for (int i = 0; i < search->reject_count; i++) {
        const Reject *reject = &search->rejects[i];
        if (reject->period == cell->period &&
            is_near(search, cell, ldexp(2, -cell->depth), reject->x, reject->y))
            return true;
    }
    return false;
}

static bool is_wanted(const void *context, const Nucleus *nucleus)
{
    const Search *search = context;
    const FindRequest *request = search->request;
    double x, y;
    view_locate(request->view, request->height, nucleus->c.re, nucleus->c.im, &x, &y);
    return nucleus->is_cardioid && is_near(search, &(Cell){.x = request->x, .y = request->y}, 1, x, y);
}

// A quick search stops at the first digits that are sure.
static bool wants_digits(const void *context, const Nucleus *nucleus)
{
    return !((const Search *)context)->is_quick && is_wanted(context, nucleus);
}

// Initialises `nucleus` if, and only if, it finds a minibrot in the rectangle.
static Outcome try_cell(Search *search, const Cell *cell, Nucleus *nucleus)
{
    if (cell->period == 0 || cell->is_unfinished || holds_a_reject(search, cell))
        return OUTCOME_NOTHING;
    nucleus->period = cell->period;
    locate_cell(search, cell, &nucleus->c);
    Homing homing = {search->log2_radius - cell->depth + 2, wants_digits, search};
    const View *view = search->request->view;
    Outcome outcome = view_is_quadratic(view)
                          ? nucleus_refine(nucleus, &homing, &search->effort)
                          : family_nucleus_refine(nucleus, view, &homing, &search->effort);
    if (outcome == OUTCOME_FOUND) {
        double x, y;
        view_locate(search->request->view, search->request->height, nucleus->c.re, nucleus->c.im, &x, &y);
        if (is_wanted(search, nucleus))
            return OUTCOME_FOUND;
        if (search->reject_count < MAX_CELLS)
            search->rejects[search->reject_count++] = (Reject){x, y, cell->period};
        outcome = OUTCOME_NOTHING;
    }
    big_clear(&nucleus->c);
    return outcome;
}

// Goes through the queued cells until one holds a minibrot, or `most_points` have been stored.
static Outcome search_cells(Search *search, double most_points, Nucleus *nucleus)
{
    while (search->cell_count > 0 && (double)search->effort.points < most_points) {
        Cell cell = take_next_cell(search);
        Outcome outcome = try_cell(search, &cell, nucleus);
        if (outcome != OUTCOME_NOTHING)
            return outcome;
        if (!(cell.is_unfinished ? add_cell(search, cell) : add_quarters(search, &cell)))
            return OUTCOME_CANCELLED;
    }
    return OUTCOME_NOTHING;
}

// Looks for a lower period than `period`, within GRID_WORK.
static Outcome search_grid(Search *search, const Cell *whole, uint64_t period, Nucleus *lower)
{
    double points = GRID_WORK / centre_bits(search);
    int depth = (int)fmin(log2(points / (double)period) / 2 - 1, MAX_GRID_DEPTH);
    if (depth < MAX_BLIND_DEPTH || period == 1)
        return OUTCOME_NOTHING;
    int side = 1 << depth;
    points += (double)search->effort.points;
    search->period_bound = period - 1;
    search->is_grid = true;
    search->cell_count = 0;
    search->cells_made = side * side;
    for (int i = 0; i < side * side; i++) {
        int column = i % side, row = i / side;
        Cell cell = {whole->x + search->request->half_width * ((2 * column + 1.0) / side - 1),
                     whole->y + search->request->half_height * ((2 * row + 1.0) / side - 1), depth, period,
                     false};
        if (!add_cell(search, cell))
            return OUTCOME_CANCELLED;
    }
    return search_cells(search, points, lower);
}

static Outcome run_search(Search *search, Nucleus *nucleus)
{
    const Cell whole = {.x = search->request->x, .y = search->request->y, .period = search->request->period};
    Outcome outcome = try_cell(search, &whole, nucleus);
    if (outcome != OUTCOME_NOTHING)
        return outcome;
    if (!add_cell(search, whole))
        return OUTCOME_CANCELLED;
    double most_points = POINTS_PER_PERIOD_BOUND * (double)search->period_bound;
    if (search->is_quick) // which always gets to try its first cell
        most_points = (double)search->effort.points + fmin(most_points, QUICK_WORK / centre_bits(search));
    outcome = search_cells(search, most_points, nucleus);
    if (outcome != OUTCOME_FOUND || search->is_quick)
        return outcome;
    Nucleus lower;
    outcome = search_grid(search, &whole, nucleus->period, &lower);
    if (outcome == OUTCOME_NOTHING)
        return OUTCOME_FOUND;
    big_clear(&nucleus->c);
    if (outcome == OUTCOME_FOUND)
        *nucleus = lower;
    return outcome;
}

// Of the matrices that show the same shapes as `upright`, the one that turns the picture least from `from`.
static Matrix nearest_unskewed(Matrix upright, Matrix from)
{
    Matrix m = matrix_multiply(matrix_inverse(upright), from);
    double side = m.xx * m.yy < m.xy * m.yx ? -1 : 1;
    double cosine = m.xx + side * m.yy, sine = m.yx - side * m.xy, length = hypot(cosine, sine);
    return matrix_multiply(
        upright, (Matrix){cosine / length, -side * sine / length, sine / length, side * cosine / length});
}

// Takes the digits of the nucleus.
static bool frame(Nucleus *nucleus, const View *from, Minibrot *minibrot, Error *error)
{
    double log2_size = log2_modulus(nucleus->scale);
    if (-log2_size * log10(2) >= VIEW_MAX_ZOOM_LOG10)
        return error_set(error, ERROR_RUNNING, "the minibrot lies beyond the deepest zoom");
    minibrot->period = nucleus->period;
    minibrot->limit = SDL_min(nucleus->period, SCENE_MAX_LIMIT / LIMIT_PERIODS) * LIMIT_PERIODS;
    minibrot->size = magnitude_from_log2(log2_size);
    minibrot->degrees = atan2(nucleus->scale.mantissa.im, nucleus->scale.mantissa.re) * (180 / acos(-1));
    view_init(&minibrot->view);
    view_copy(&minibrot->view, from);
    mpfr_swap(minibrot->view.re, nucleus->c.re);
    mpfr_swap(minibrot->view.im, nucleus->c.im);
    minibrot->view.zoom = magnitude_divide(magnitude_make(2 / FRAME_SIZES, 0), minibrot->size);
    minibrot->upright = view_is_quadratic(from) ? matrix_rotation(-minibrot->degrees) : nucleus->upright;
    if (!formula_is_analytic(&from->formula))
        minibrot->view.matrix = nearest_unskewed(minibrot->upright, from->matrix);
    return true;
}

static Outcome search_request(const FindRequest *request, bool is_quick, Nucleus *nucleus,
                              const Progress *progress, Error *error)
{
    if (request->view->is_julia) {
        error_set(error, ERROR_BAD_INPUT, "a Julia set holds no minibrots");
        return OUTCOME_CANCELLED;
    }
    Search *search = calloc(1, sizeof *search);
    if (!search) {
        error_no_memory(error, "the search");
        return OUTCOME_CANCELLED;
    }
    search->request = request;
    search->is_quick = is_quick;
    search->period_bound = SDL_max(request->limit, is_quick ? LEAST_QUICK_BOUND : LEAST_PERIOD_BOUND);
    search->effort =
        (Effort){.progress = progress, .error = error, .orbits = orbits_make(search->period_bound)};
    search->kept.orbits = search->effort.orbits;
    big_init(&search->kept.c, 2);
    search->known = orbit_of_reference(request->reference, request->view);
    search->log2_radius = find_radius_log2(request) + DISC_MARGIN_LOG2;
    Outcome outcome = run_search(search, nucleus);
    orbits_free(&search->effort.orbits);
    orbits_free(&search->kept.orbits);
    big_clear(&search->kept.c);
    free(search);
    return outcome;
}

bool minibrot_find(const FindRequest *request, Minibrot *minibrot, const Progress *progress, Error *error)
{
    Nucleus nucleus;
    Outcome outcome = search_request(request, false, &nucleus, progress, error);
    if (outcome == OUTCOME_NOTHING)
        return error_set(error, ERROR_RUNNING, "found no minibrot there; try nearer the edge of the set");
    if (outcome == OUTCOME_CANCELLED)
        return false;
    bool ok = frame(&nucleus, request->view, minibrot, error);
    big_clear(&nucleus.c);
    return ok;
}

void minibrot_clear(Minibrot *minibrot)
{
    view_clear(&minibrot->view);
}

Magnitude minibrot_zoom_part_way(const Minibrot *minibrot, Magnitude start, double share)
{
    return magnitude_from_log2((1 - share) * magnitude_log2(start) +
                               share * magnitude_log2(minibrot->view.zoom));
}

bool minibrot_locate(const FindRequest *request, MinibrotPlace *place, const Progress *progress, Error *error)
{
    Nucleus nucleus;
    Outcome outcome = search_request(request, true, &nucleus, progress, error);
    *place = (MinibrotPlace){0};
    if (outcome == OUTCOME_FOUND) {
        view_locate(request->view, request->height, nucleus.c.re, nucleus.c.im, &place->x, &place->y);
        place->period = nucleus.period;
        big_clear(&nucleus.c);
    }
    return outcome != OUTCOME_CANCELLED;
}

FindRequest find_request_at(const FindRequest *request, MinibrotPlace place)
{
    FindRequest result = *request;
    result.x = place.x;
    result.y = place.y;
    result.half_width = result.half_height = PLACE_REACH * request->height;
    result.period = place.period;
    return result;
}
