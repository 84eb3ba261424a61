// The geometry of the exponential maps that a shot's frames are made from, and of each frame on them.
//
// The pole is the centre of the shot's anchor, and depths are doublings from that keyframe's zoom. Row 0 of
// each map is its outermost. A map is computed in bands of rows.
#pragma once

#include "kernels/shade/video_frame.h"
#include "render/engine/worker.h"

// Where a frame lies on the maps, or how that changes while its shutter is open.
typedef struct Placement {
    double pole_x, pole_y; // a screen offset
    double depth;
    double degrees; // counter-clockwise
} Placement;

typedef struct MapFrame {
    Placement middle, smear;
} MapFrame;

// What the maps must cover. Start it with map_extent_empty.
typedef struct MapExtent {
    int width, height;
    double widest, deepest;
    double farthest; // of any frame's corner from the pole, in pixels
} MapExtent;

typedef struct MapLattice {
    int columns, band_rows;
    double twist;
    double outer_radius; // of row 0, in pixels at the widest depth
} MapLattice;

typedef struct MapGeometry {
    MapExtent extent;
    MapLattice maps[MAP_COUNT];
    double spacing; // as in Assembly
} MapGeometry;

typedef struct BandRange {
    int first, last;
} BandRange;

MapExtent map_extent_empty(int width, int height);
void map_extent_add(MapExtent *extent, const MapFrame *frame);

// `samples` is for a pixel in the corners of a frame that has the pole at its centre. From half-way in there
// are four times as many, or with `is_even` four in all.
MapGeometry map_plan(const MapExtent *extent, int samples, bool is_even);

double map_samples_held(const MapGeometry *geometry); // roughly, for any one frame

BandRange map_frame_bands(const MapGeometry *geometry, int map, const MapFrame *frame);

// Fills in the geometry of a job whose maps have their ring_rows. Band b is at row b * band_rows % ring_rows.
void map_place_frame(const MapGeometry *geometry, const MapFrame *frame, Assembly *job);

// A band is computed in a picture of the frame's shape that holds it, with pixels as small as those of the
// deepest frame that needs the whole of its innermost row.
typedef struct BandPicture {
    double depth;
    int scale;     // its size, in frames
    double radius; // of the band's first row, in its pixels
} BandPicture;

BandPicture map_band_picture(const MapGeometry *geometry, int map, int band);

// Fills in the band's patches, in planes that hold it from index 0, and returns their number.
int map_band_patches(const MapGeometry *geometry, int map, int band, Patch *patches);
