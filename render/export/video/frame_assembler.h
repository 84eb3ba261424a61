// Keeps the bands of a shot's maps that are in view on one device, and makes frames from them there.
#pragma once

#include "render/export/shading.h"
#include "render/export/video/shot_run.h"

typedef struct FramePlan {
    const ShotRun *run; // whose frames are the pipeline's items
    MapGeometry geometry;
    PixelFormat sample_format;
    OrderedPipeline *pipeline;
} FramePlan;

// A band that is to be computed, since an item needs it and the one before did not.
typedef struct BandLoad {
    int map, band, item;
} BandLoad;

typedef struct Assembler {
    const FramePlan *plan;
    int next_item;   // the first that is not yet on the pipeline
    bool has_failed; // the device, as opposed to the pipeline
    BandLoad *loads;
    int load_count;
    Queue queue;
    uint8_t *rings[MAP_COUNT], *pixels;
    int ring_bands[MAP_COUNT];
    ChangingTable table;
    Location location; // of the frame in hand
} Assembler;

size_t frame_plan_bytes(const FramePlan *plan); // of one frame

// How many frames the assembler may hold reserved at once.
int frame_plan_batch(const FramePlan *plan);

// Lists the loads that the frames from `first_item` on need. Call assembler_close afterwards, whatever
// happened.
bool assembler_open(Assembler *assembler, const FramePlan *plan, int first_item, int device, Error *error);
void assembler_close(Assembler *assembler);

// Takes in a load, and puts every frame that it completes on the pipeline. All must come, in order.
bool assembler_add(Assembler *assembler, int load, const uint8_t *samples, Error *error);
