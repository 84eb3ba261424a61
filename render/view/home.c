#include "render/view/home.h"

#include <math.h>

#define JULIA_ZOOM 1.45
#define MARGIN 1.12         // the picture's size over the set's
#define NARROWEST (4.0 / 3) // picture that the set must fit, as width over height
enum { GRID = 40, STEPS = 14, LEAST_POINTS = 24 };

typedef struct Box {
    PlanePoint centre;
    double half_width, half_height;
} Box;

Matrix formula_upright_matrix(const Formula *formula)
{
    return (Matrix){1, 0, 0, formula_has_opcode(formula, OPCODE_ABSY) ? -1 : 1};
}

static PlanePoint julia_constant(const View *view)
{
    return (PlanePoint){mpfr_get_d(view->julia_re, MPFR_RNDN), mpfr_get_d(view->julia_im, MPFR_RNDN)};
}

// Beyond this, z^p + c is larger than z for any power.
static double escape_bound(PlanePoint c)
{
    return 0.5 + sqrt(0.25 + hypot(c.re, c.im));
}

// A box that surely holds the set. With a seed, that lies about the c which takes the seed to 0.
static Box outer_box(const View *view)
{
    if (view->is_julia) {
        double half = fmax(2, escape_bound(julia_constant(view)));
        return (Box){{0, 0}, half, half};
    }
    PlanePoint image =
        line_step(&view->formula.lines[0], (PlanePoint){view->seed_re, view->seed_im}, (PlanePoint){0, 0});
    double half = 1 + sqrt(1 + hypot(image.re, image.im));
    return half < 1e4 ? (Box){{-image.re, -image.im}, half, half} : (Box){{0, 0}, 2, 2};
}

static int count_steps(const Formula *formula, PlanePoint z, PlanePoint c)
{
    double escape_norm = 8 * (1 + fabs(c.re) + fabs(c.im));
    int steps = 0;
    for (int line = 0; steps < STEPS; steps++, line = line + 1 < formula->line_count ? line + 1 : 0) {
        z = line_step(&formula->lines[line], z, c);
        if (!(z.re * z.re + z.im * z.im < escape_norm))
            break;
    }
    return steps;
}

static PlanePoint grid_point(Box box, double column, double row)
{
    return (PlanePoint){box.centre.re + box.half_width * (2 * column / (GRID - 1) - 1),
                        box.centre.im + box.half_height * (2 * row / (GRID - 1) - 1)};
}

// The box of the points that last longest, and half a cell more. A set that is dust has few that last to
// the end, so shorter orbits then count too.
static Box narrow(const View *view, Box box)
{
    PlanePoint seed = {view->seed_re, view->seed_im}, constant = julia_constant(view);
    int counts[GRID][GRID], tally[STEPS + 1] = {0};
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++) {
            PlanePoint point = grid_point(box, column, row);
            counts[row][column] = view->is_julia ? count_steps(&view->formula, point, constant)
                                                 : count_steps(&view->formula, seed, point);
            tally[counts[row][column]]++;
        }
    int least = STEPS;
    for (int points = tally[STEPS]; points < LEAST_POINTS;)
        points += tally[--least];
    double left = GRID, right = 0, bottom = GRID, top = 0;
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++)
            if (counts[row][column] >= least) {
                left = fmin(left, column);
                right = fmax(right, column);
                bottom = fmin(bottom, row);
                top = fmax(top, row);
            }
    return (Box){grid_point(box, (left + right) / 2, (bottom + top) / 2),
                 box.half_width * (right - left + 1) / (GRID - 1),
                 box.half_height * (top - bottom + 1) / (GRID - 1)};
}

static double zoom_to_fit(double half_width, double half_height)
{
    return 2 / (MARGIN * fmax(half_width / NARROWEST, half_height));
}

// To 1/64, so that the coordinates are short, and a symmetric set is centred exactly.
static void set_rounded(mpfr_ptr coordinate, double value)
{
    mpfr_set_d(coordinate, round(value * 64) / 64 + 0.0, MPFR_RNDN);
}

static void frame(View *view)
{
    Box box = outer_box(view);
    box.half_width *= MARGIN;
    box.half_height *= MARGIN;
    box = narrow(view, box);
    if (view->is_julia) { // centred, and mostly of one size, so that it holds still while its constant moves
        double zoom =
            zoom_to_fit(fabs(box.centre.re) + box.half_width, fabs(box.centre.im) + box.half_height);
        view->zoom = magnitude_make(fmin(zoom, JULIA_ZOOM), 0);
        return;
    }
    box.half_width *= MARGIN;
    box.half_height *= MARGIN;
    box = narrow(view, box);
    set_rounded(view->re, box.centre.re);
    set_rounded(view->im, box.centre.im);
    view->zoom = magnitude_make(zoom_to_fit(box.half_width, box.half_height), 0);
}

void view_go_home(View *view)
{
    View usual;
    view_init(&usual);
    mpfr_swap(view->re, usual.re);
    mpfr_swap(view->im, usual.im);
    view->zoom = usual.zoom;
    view_clear(&usual);
    view->matrix = formula_upright_matrix(&view->formula);
    if (view->is_julia) {
        mpfr_set_zero(view->re, 1);
        view->zoom = magnitude_make(JULIA_ZOOM, 0);
    }
    if (!view_is_quadratic(view))
        frame(view);
}
