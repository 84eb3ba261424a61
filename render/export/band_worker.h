// One worker's share of a band plan: it claims bands, computes and shades them, and puts them on the
// pipeline.
#pragma once

#include "render/export/band_plan.h"
#include "render/export/ordered_pipeline.h"

typedef struct BandWorkerSetup {
    const BandPlan *plan;
    OrderedPipeline *pipeline;
    Worker *worker;
    int producer;          // its name on the pipeline; workers on one card share one, and so never race
    int band_worker_count; // of the whole worker group
} BandWorkerSetup;

// Runs until the pipeline stops, and adds to `samples` those that it started. False if the device failed:
// its bands are then left to the other band workers.
bool band_worker_run(const BandWorkerSetup *setup, uint64_t *samples, Error *error);
