// Whole pictures on the fixed patch grid, which makes bands, shards and the window agree.
#pragma once

#include "render/engine/worker.h"

// The patch in a column and row of the grid, which starts at the picture's top left. Its samples lie at the
// pixels' centres plus `jitter`, in planes that hold rows of the picture from `top_row` on.
Patch picture_patch(const Scene *scene, int column, int row, int top_row, double jitter_x, double jitter_y);

static inline int patches_across(int pixels)
{
    return (pixels + PATCH_SIZE - 1) / PATCH_SIZE;
}

// Queues the patches of these rows of the grid, at the pixels' centres.
bool picture_add_rows(Worker *worker, const Scene *scene, int first, int end, Error *error);

// Fills `planes` (the worker's) with the pixel centres of the whole scene, and returns when the planes that
// `host` has hold them too. `host` may be NULL.
bool picture_compute(Worker *worker, const Scene *scene, Reference *reference, const SamplePlanes *planes,
                     const SamplePlanes *host, const Progress *progress, Error *error);
