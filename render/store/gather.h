// Draws a picture's samples from the store. Each thread that does so has a Gatherer of its own.
#pragma once

#include "render/store/store.h"

typedef struct Gatherer {
    Queue queue; // its kernels go ahead of the iteration kernels
    DeviceBuffer page_table;
    int32_t *pages;
    size_t page_capacity;
} Gatherer;

typedef struct GatherParams {
    Scene scene;
    int columns, rows;   // of the output, which is spread evenly over the picture
    bool jittered;       // takes the antialiasing pass instead of the best samples
    SamplePlanes output; // in the store's device's memory
    uint32_t *sharp;     // unless NULL, receives the number of pixels with a sample inside them
} GatherParams;

bool gatherer_open(Gatherer *gatherer, const Device *device, Error *error); // the store's
void gatherer_close(Gatherer *gatherer); // accepts one that is zeroed or failed to open

bool store_gather(Store *store, Gatherer *gatherer, const GatherParams *params, Error *error);
