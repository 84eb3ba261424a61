// Measures a card's ceilings and baselines, for `bench`. Each result is 0 where it does not apply.
#pragma once

#include "render/engine/worker.h"

// Multiply-adds a second.
bool baseline_ceiling(int device, bool in_doubles, double *rate, Error *error);

// The milliseconds that the textbook FP64 kernel takes to fill `planes`, with no copy to the host. Applies
// to an upright Mandelbrot scene that doubles resolve, with a limit low enough for one launch.
bool baseline_textbook(int device, const Scene *scene, const SamplePlanes *planes, double *ms, Error *error);
