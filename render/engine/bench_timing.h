// Times the parts of a picture, for `bench`.
#pragma once

#include "render/engine/worker.h"

typedef struct Timing {
    // Medians of warm runs, each with a new reference.
    double reference_ms;
    double table_ms;    // building the tables, and loading them on the device
    double pixels_ms;   // from the first patch until the counts are in host memory, accuracy guard included
    double wait_ms;     // all three
    double textbook_ms; // see baseline.h
    int runs;
    uint64_t unescaped; // pixels
    ReferenceFacts reference;
    WorkerStatus status; // as overlapped_picture_status gives it for the last run, launches included
} Timing;

bool timing_measure(WorkerOptions options, const Scene *scene, Timing *timing, const Progress *progress,
                    Error *error);
