// What the devices are asked to make: some bands of a picture, or of a zoom's exponential map.
#pragma once

#include "kernels/shade/antialias.h"
#include "render/colour/colouring.h"
#include "render/export/video/zoom_geometry.h"

typedef struct Sheet {
    Scene scene; // of the picture, or of the zoom's last frame
    Reference *reference;
    const Zoom *zoom; // NULL for a picture
    const Colouring *colouring;
    PixelFormat format;
    int passes;    // the most samples for a pixel
    int band_rows; // a multiple of PATCH_SIZE, unless there is only one band
    int *bands;    // the conveyor's items, in rising order
    int band_count;
} Sheet;

int sheet_width(const Sheet *sheet);
int sheet_rows(const Sheet *sheet, int band);
size_t sheet_band_samples(const Sheet *sheet);

// The size of a conveyor's item: a band's pixels, and then a word that is not 0 if any sample was missing.
size_t sheet_item_bytes(const Sheet *sheet);
bool sheet_item_is_whole(const Sheet *sheet, const uint8_t *item);

// A job for the first pass over a band, to be given its table, planes and scratch memory.
Shading sheet_shading(const Sheet *sheet, int band, uint8_t *item);

// Fills `patches` with one pass over a band, in planes that hold it from index 0, and returns their number.
int sheet_patches(const Sheet *sheet, int band, int pass, Patch *patches);
int sheet_most_patches(const Sheet *sheet);
