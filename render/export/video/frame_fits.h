// The colours of a video's frames. The automatic mapping is fitted at some frames, as `render` would fit it
// there, and blended between them.
#pragma once

#include "render/export/export_context.h"

typedef struct FittedFrame {
    int frame;
    bool is_surveyed;
    ColourFit fit;
} FittedFrame;

typedef struct FrameFits {
    FittedFrame *fitted; // released with free
    int count;
    int fps;
} FrameFits;

// The last frame keeps the location's own fit.
bool frame_fits_plan(FrameFits *frame_fits, const ExportContext *export_context, const ZoomGeometry *zoom,
                     Error *error);

// Surveys the fitted frames that these frames lie between.
bool frame_fits_survey(FrameFits *frame_fits, ExportContext *export_context, const ZoomGeometry *zoom,
                       const int *frames, int frame_count, Error *error);

// Turns the location's colouring into a frame's.
void frame_fits_apply(const FrameFits *frame_fits, int frame, Colouring *colouring);
