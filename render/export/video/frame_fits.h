// The colours of a video's frames. The automatic mapping is fitted at some frames, as `render` would fit it
// there, and blended between them. A keyframe that has a fit keeps it.
#pragma once

#include "render/export/video/shots.h"
#include "render/export/worker_group.h"

typedef struct FittedFrame {
    int frame;
    bool is_surveyed;
    bool is_held; // it shows the same keyframe as the one before
    ColourFit fit;
} FittedFrame;

typedef struct FrameFits {
    const Film *film;
    FittedFrame *fitted; // released with free
    int count, capacity;
} FrameFits;

bool frame_fits_plan(FrameFits *frame_fits, const Shots *shots, Error *error);

// Surveys the fitted frames that a frame lies between, unless that has been done.
bool frame_fits_survey(FrameFits *frame_fits, int frame, Shots *shots, WorkerGroup *workers,
                       const Progress *progress, Error *error);

// The location that `render` draws a surveyed frame from.
void frame_fits_location(const FrameFits *frame_fits, int frame, Location *location);
