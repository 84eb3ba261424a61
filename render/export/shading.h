// Colours an export's samples on a device.
#pragma once

#include "render/colour/colouring.h"
#include "render/device/shade_kernels.h"

#define MAKING_PIXELS "making pixels" // for queue_wait

// The colour table of a colouring, in the device's memory.
Rgb *shading_upload_table(Queue *queue, const Colouring *colouring, Error *error);

// Accumulates a pass, and after the first of several chooses the pixels for the rest.
bool shading_run(Queue *queue, const Shading *job, Error *error);
