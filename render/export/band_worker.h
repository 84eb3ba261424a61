// One worker's share of a sheet: it claims bands, computes and shades them, and puts them on the conveyor.
#pragma once

#include "render/export/ordered_pipeline.h"
#include "render/export/band_plan.h"

typedef struct LanePlan {
    const Sheet *sheet;
    Conveyor *conveyor;
    Worker *worker;
    int maker;      // its name on the conveyor; workers on one card share one, and so never race
    int lane_count; // of the whole crew
} LanePlan;

// Runs until the conveyor stops, and adds to `samples` those that it started. False if the device failed:
// its bands are then left to the other lanes.
bool lane_run(const LanePlan *plan, uint64_t *samples, Error *error);
