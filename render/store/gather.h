// Draws a picture's samples from the store. Each thread that does so has a Gatherer of its own.
#pragma once

#include "render/store/store.h"

typedef struct Gatherer {
    Mover *mover; // borrowed; on the store's device
    int32_t *pages;
    size_t page_capacity;
} Gatherer;

typedef struct GatherParams {
    const View *view;
    int width, height; // of the picture
    int columns, rows; // of the output, which is spread evenly over the picture
    uint64_t limit;
    bool jittered;       // takes the antialiasing pass instead of the best samples
    SamplePlanes output; // in the store's device's memory
    uint32_t *sharp;     // unless NULL, receives the number of pixels with a sample inside them
} GatherParams;

bool store_gather(Store *store, Gatherer *gatherer, const GatherParams *params, Error *error);

void gatherer_free(Gatherer *gatherer);
