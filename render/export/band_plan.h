// What the devices are asked to make: some bands of a picture, or of a zoom's exponential map.
#pragma once

#include "kernels/shade/antialias.h"
#include "render/colour/colouring.h"
#include "render/export/video/zoom_geometry.h"

typedef struct BandPlan {
    Scene scene; // of the picture, or of the zoom's last frame
    Reference *reference;
    const ZoomGeometry *zoom; // NULL for a picture
    const Colouring *colouring;
    PixelFormat format;
    int passes;    // the most samples for a pixel
    int band_rows; // a multiple of PATCH_SIZE, unless there is only one band
    int *bands;    // the pipeline's items, in rising order
    int band_count;
} BandPlan;

int band_plan_width(const BandPlan *plan);
int band_plan_rows(const BandPlan *plan, int band);
size_t band_plan_band_samples(const BandPlan *plan);

// The size of a pipeline's item: a band's pixels, and then a word that is not 0 if any sample was missing.
size_t band_plan_item_bytes(const BandPlan *plan);
bool band_plan_item_is_whole(const BandPlan *plan, const uint8_t *item);

// A job for the first pass over a band, to be given its table, planes and scratch memory.
Shading band_plan_shading(const BandPlan *plan, int band, uint8_t *item);

// Fills `patches` with one pass over a band, in planes that hold it from index 0, and returns their number.
int band_plan_patches(const BandPlan *plan, int band, int pass, Patch *patches);
int band_plan_most_patches(const BandPlan *plan);
