// The colours of a video's frames. The automatic mapping is fitted at some frames, as `render` would fit it
// there, and blended between them.
#pragma once

#include "render/export/export_context.h"

typedef struct Keyframe {
    int frame;
    bool is_surveyed;
    ColourFit fit;
} Keyframe;

typedef struct Keyframes {
    Keyframe *keys; // released with free
    int count;
    int fps;
} Keyframes;

// The last frame keeps the location's own fit.
bool keyframes_plan(Keyframes *keyframes, const Run *run, const Zoom *zoom, Error *error);

// Surveys the keyframes that these frames lie between.
bool keyframes_survey(Keyframes *keyframes, Run *run, const Zoom *zoom, const int *frames, int frame_count,
                      Error *error);

// Turns the location's colouring into a frame's.
void keyframes_apply(const Keyframes *keyframes, int frame, Colouring *colouring);
