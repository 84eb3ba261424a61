// The geometry of a zoom video: where each frame lies, and the exponential map that it is made from.
//
// The map's pole is the location's centre. Row 0 is its outermost, and its bands are computed in order.
#pragma once

#include "kernels/shade/video_frame.h"
#include "render/engine/worker.h"

typedef struct ZoomGeometry {
    const View *view; // the last frame's
    int width, height, frames;
    double octaves;        // doublings from the first frame to the last
    double ramp;           // the share of the time that speeding up takes, and slowing down
    double pole_x, pole_y; // the screen offset of the pole in the first frame

    int columns, band_rows;
    double twist;
    double outer_radius; // of row 0, in pixels of the first frame
    double density;      // samples across a pixel in the frame's corners
} ZoomGeometry;

typedef struct BandRange {
    int first, last;
} BandRange;

ZoomGeometry zoom_plan(const View *view, int width, int height, int samples, int frames, int fps);

// Doublings since the first frame.
double zoom_depth(const ZoomGeometry *zoom, int frame);

void zoom_frame_view(const ZoomGeometry *zoom, int frame, View *view);

// The bands that a frame is made from. Neither end ever falls from one frame to the next.
BandRange zoom_frame_bands(const ZoomGeometry *zoom, int frame);

// Fills in the geometry of a job that has its ring_rows. Band b is at row b * band_rows % ring_rows there.
void zoom_place_frame(const ZoomGeometry *zoom, int frame, Assembly *job);

// Sets the view and size of the scene that a band is computed in. It is never deeper than the last frame.
void zoom_band_scene(const ZoomGeometry *zoom, int band, View *view, Scene *scene);

// The patch at a column and row of the band's own grid, in planes that hold the band.
Patch zoom_patch(const ZoomGeometry *zoom, int band, int column, int row);
