// Keeps the bands of an exponential map that are in view on one device, and makes frames from them there.
#pragma once

#include "render/export/ordered_pipeline.h"
#include "render/export/video/frame_fits.h"

typedef struct FramePlan {
    const ZoomGeometry *zoom;
    const FrameFits *frame_fits;
    const Colouring *colouring;
    PixelFormat sample_format, format;
    const int *frames; // the pipeline's items, in rising order
    int frame_count;
    OrderedPipeline *pipeline;
} FramePlan;

typedef struct Assembler {
    FramePlan plan;
    int next_item;   // the first that is not yet on the pipeline
    bool has_failed; // the device, as opposed to the pipeline
    Queue queue;
    uint8_t *ring, *pixels;
    Rgb *table;
    int ring_bands;
    Colouring colouring; // of the frame in hand
} Assembler;

size_t frame_plan_bytes(const FramePlan *plan); // of one frame

// How many frames the assembler may hold reserved at once.
int frame_plan_batch(const FramePlan *plan);

// Call assembler_close afterwards, whatever happened.
bool assembler_open(Assembler *assembler, const FramePlan *plan, int first_item, int device, Error *error);
void assembler_close(Assembler *assembler);

// Takes in a band, and puts every frame that it completes on the pipeline. All the bands that the frames need
// must come, in order.
bool assembler_add(Assembler *assembler, int band, const uint8_t *samples, Error *error);
