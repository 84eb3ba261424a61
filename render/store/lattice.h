// A layer: an endless square lattice of points, anchored to the plane and cut into tiles.
#pragma once

#include "kernels/shade/tiles.h"
#include "render/view/view.h"

typedef enum LayerRole {
    LAYER_UNUSED,
    LAYER_LEVEL,    // one of a chain of nested lattices, each with half the spacing of the one before
    LAYER_EXACT,    // the pixel centres of a view at rest, which whole-pixel pans keep
    LAYER_JITTERED, // one pass of antialiasing
    LAYER_BACKDROP, // no longer computed, but shown where nothing better is known
} LayerRole;

typedef struct Layer {
    LayerRole role;
    int level;   // counts up toward finer spacings
    View anchor; // centred on point (0, 0); the spacing is its pixel size in a picture one pixel high
} Layer;

// A layer as a picture sees it: point (u, v) lies at the screen offset (x, y) + step * (u, v).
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

// Anchors the layer at a screen offset of a view, with the view's matrix and a spacing in pixels.
void layer_anchor(Layer *layer, const View *view, int height, double x, double y, double spacing);

Placement layer_place(const Layer *layer, const View *view, int height);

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
