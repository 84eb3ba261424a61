// An endless square lattice of points, anchored to the plane and cut into tiles.
#pragma once

#include "kernels/shade/tiles.h"
#include "render/view/view.h"

typedef enum LatticeRole {
    LATTICE_UNUSED,
    LATTICE_LEVEL,    // one of a chain of nested lattices, each with half the spacing of the one before
    LATTICE_EXACT,    // the pixel centres of a view at rest, which whole-pixel pans keep
    LATTICE_JITTERED, // one pass of antialiasing
    LATTICE_BACKDROP, // no longer computed, but shown where nothing better is known
} LatticeRole;

typedef struct Lattice {
    LatticeRole role;
    int level;   // counts up toward finer spacings
    View anchor; // centred on point (0, 0); the spacing is its pixel size in a picture one pixel high
} Lattice;

// A lattice as a picture sees it: point (u, v) lies at the screen offset (x, y) + step * (u, v).
typedef struct Placement {
    double x, y;
    Matrix step;
    double spacing; // in pixels
} Placement;

// A rectangle of screen offsets.
typedef struct Region {
    double left, top, right, bottom;
} Region;

// Tile columns and rows, with both ends included. Empty when right < left.
typedef struct TileRange {
    int32_t left, top, right, bottom;
} TileRange;

// Anchors the lattice at a screen offset of a view, with the view's matrix and a spacing in pixels.
void lattice_anchor(Lattice *lattice, const View *view, int height, double x, double y, double spacing);

Placement lattice_place(const Lattice *lattice, const View *view, int height);

// How much longer a step is in one direction than across it; 1 unless the view has been stretched since.
double placement_stretch(const Placement *placement);

// Whether the picture is near enough, in place and in scale, for tile numbers to make sense.
bool placement_is_near(const Placement *placement);

// The lattice coordinates of a screen offset.
void placement_locate(const Placement *placement, double x, double y, double *u, double *v);

// The screen offset of lattice coordinates.
static inline void placement_point(const Placement *placement, double u, double v, double *x, double *y)
{
    *x = placement->x + placement->step.xx * u + placement->step.xy * v;
    *y = placement->y + placement->step.yx * u + placement->step.yy * v;
}

// The tiles around those that hold the nearest point to some part of the region. For a near placement.
TileRange placement_range(const Placement *placement, Region region);

// The offsets of a picture's pixel centres.
Region region_of_picture(int width, int height);
