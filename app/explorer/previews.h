// Small pictures of the present view in other colourings, made one at a time in the background.
#pragma once

#include "app/explorer/explorer.h"
#include "render/base/task.h"
#include "render/display/canvas.h"

// What the task works with. Looks that read the same samples share one computing of them.
typedef struct PreviewJob {
    WorkerOptions options;
    Worker *worker; // kept from one look to the next
    Reference *reference;
    View view;
    Scene scene;
    Colouring colouring;
    bool is_last;

    Sample *samples;
    bool has_samples; // of this scene
    Features features;
    uint8_t rgba[PREVIEW_BYTES];
} PreviewJob;

typedef struct Preview {
    bool is_wanted; // since the last frame
    bool is_made;   // for the job's view
    unsigned serial;
    uint8_t *rgba;
} Preview;

// Start it zeroed.
typedef struct Previews {
    Colouring *looks;
    int count;
    Preview of_look[MOST_PREVIEWS];
    Task task;
    int index; // of the look that the task makes
    PreviewJob job;
} Previews;

// A whole location's picture, computed on the CPU by the calling thread: PREVIEW_BYTES, for the caller to
// free.
uint8_t *preview_of_location(const Location *location, const Progress *progress, Error *error);

void previews_init(Previews *previews);
void previews_destroy(Previews *previews);

// Takes a finished picture, and starts on another once the canvas has finished its own. Returns whether one
// has just arrived.
bool previews_tend(Previews *previews, const Canvas *canvas, const Location *location);
