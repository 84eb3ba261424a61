// The making of some frames of one shot, in either of the two ways.
#pragma once

#include "render/export/video/frame_fits.h"
#include "render/formats/pixel_layout.h"

#define SHOT_ACTIVITY "rendering"

typedef struct ShotRun {
    const FrameFits *frame_fits; // surveyed for these frames
    const Shot *shot;
    const int *frames; // in rising order
    int frame_count;
    int samples; // 0 is automatic
    PixelFormat format;
    Reference *reference; // or NULL
    WorkerGroup *workers;
    const Progress *progress;
    PipelineSetup output;       // lacks its window and the size of its items
    OrderedPipeline **pipeline; // is told of the one that delivers the frames
} ShotRun;

bool map_shot_make(const ShotRun *run, Error *error);
bool whole_shot_make(const ShotRun *run, Error *error);
