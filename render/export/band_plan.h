// What the devices are asked to make: some bands of a picture, or a video's bands, which are parts of an
// exponential map or whole frames.
#pragma once

#include "kernels/shade/antialias.h"
#include "render/engine/worker.h"
#include "render/formats/location.h"

// Says what each of a video's bands is. Several threads call it at once.
typedef struct BandSource {
    // Sets the location, and changes whatever in the job differs from the plan's.
    void (*describe)(const void *context, int item, Location *location, Shading *job);
    // Moves the view for the job's pass, and sets the picture's size as a multiple of the plan's. False if
    // the location's own view serves every pass.
    bool (*move)(const void *context, int item, const Shading *job, View *view, int *scale);
    // For bands that are not pictures: fills in the patches and returns their number, within these bounds.
    int (*list_patches)(const void *context, int item, Patch *patches);
    const void *context;
    size_t most_samples;
    int most_patches;
} BandSource;

typedef struct BandPlan {
    Scene scene;                // of the picture; for a video, it gives the size and the limit
    Reference *reference;       // a video's band that it does not serve gets its own, so it may be NULL there
    const BandSource *source;   // NULL for a picture
    const Colouring *colouring; // of a picture
    PixelFormat format;
    int passes;    // the most samples for a pixel
    int band_rows; // a multiple of PATCH_SIZE, unless there is only one band
    int *bands;    // of a picture: the pipeline's items, in rising order
    int band_count;
} BandPlan;

int band_plan_rows(const BandPlan *plan, int band);
size_t band_plan_band_samples(const BandPlan *plan);

// The size of a pipeline's item: a band's pixels, and then a word that is not 0 if any sample was missing.
size_t band_plan_item_bytes(const BandPlan *plan);
bool band_plan_item_is_whole(const BandPlan *plan, const uint8_t *item);

// A job for the first pass over a band, to be given its table, planes and scratch memory.
Shading band_plan_shading(const BandPlan *plan, int band, uint8_t *item);

// The same for a video's item, whose location it sets.
Shading band_plan_describe(const BandPlan *plan, int item, uint8_t *pixels, Location *location);

// Fills `patches` with the job's pass over an item, in planes that hold it from index 0, and returns their
// number.
int band_plan_patches(const BandPlan *plan, int item, const Shading *job, Patch *patches);
int band_plan_most_patches(const BandPlan *plan);
