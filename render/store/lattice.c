#include "render/store/lattice.h"

#define FARTHEST_POINT 1e9 // lattice steps
#define LEAST_SPACING 1e-3
#define MOST_SPACING 1e6

void lattice_anchor(Lattice *lattice, const View *view, int height, double x, double y, double spacing)
{
    view_copy(&lattice->anchor, view);
    view_pan(&lattice->anchor, height, x, y);
    lattice->anchor.zoom = magnitude_scale(view->zoom, height / spacing);
}

// Removes the rounding noise from a multiple of a half, so that pixel centres are exactly the export's.
static double snap(double value, double tolerance)
{
    double nearest = round(2 * value) / 2;
    return nearest != 0 && fabs(value - nearest) < tolerance ? nearest : value;
}

Placement lattice_place(const Lattice *lattice, const View *view, int height)
{
    const View *anchor = &lattice->anchor;
    double x, y;
    view_locate(view, height, anchor->re, anchor->im, &x, &y);
    double spacing = magnitude_to_double(magnitude_divide(magnitude_scale(view->zoom, height), anchor->zoom));
    spacing = snap(spacing, 1e-13);
    Matrix turn = matrix_equal(view->matrix, anchor->matrix)
                      ? (Matrix){1, 0, 0, 1}
                      : matrix_multiply(matrix_inverse(view->matrix), anchor->matrix);
    Matrix step = {turn.xx * spacing, -turn.xy * spacing, -turn.yx * spacing, turn.yy * spacing};
    return (Placement){snap(x, 1e-7), snap(y, 1e-7), step, spacing};
}

void placement_locate(const Placement *placement, double x, double y, double *u, double *v)
{
    Matrix inverse = matrix_inverse(placement->step);
    *u = inverse.xx * (x - placement->x) + inverse.xy * (y - placement->y);
    *v = inverse.yx * (x - placement->x) + inverse.yy * (y - placement->y);
}

double placement_stretch(const Placement *placement)
{
    Matrix m = placement->step;
    double turning = hypot(m.xx + m.yy, m.yx - m.xy), mirroring = hypot(m.xx - m.yy, m.yx + m.xy);
    return (turning + mirroring) / fabs(turning - mirroring);
}

bool placement_is_near(const Placement *placement)
{
    Matrix inverse = matrix_inverse(placement->step);
    double densest = fabs(inverse.xx) + fabs(inverse.xy) + fabs(inverse.yx) + fabs(inverse.yy);
    double u, v;
    placement_locate(placement, 0, 0, &u, &v);
    return densest < 1 / LEAST_SPACING && placement->spacing < MOST_SPACING &&
           fabs(u) + fabs(v) < FARTHEST_POINT;
}

static int32_t tile_of(double coordinate)
{
    return (int32_t)floor((coordinate + 0.5) / TILE_SIZE);
}

TileRange placement_range(const Placement *placement, Region region)
{
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double u, v;
        placement_locate(placement, corner % 2 ? region.right : region.left,
                         corner / 2 ? region.bottom : region.top, &u, &v);
        left = fmin(left, u);
        right = fmax(right, u);
        top = fmin(top, v);
        bottom = fmax(bottom, v);
    }
    return (TileRange){tile_of(left), tile_of(top), tile_of(right), tile_of(bottom)};
}

Region region_of_picture(int width, int height)
{
    double x = (width - 1) / 2.0, y = (height - 1) / 2.0;
    return (Region){-x, -y, x, y};
}
