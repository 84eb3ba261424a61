// Colours an export's samples on a device.
#pragma once

#include "render/colour/palette.h"
#include "render/device/shade_kernels.h"

#define MAKING_PIXELS "making pixels" // for queue_wait

// The colour table of a palette, in the device's memory.
Rgb *shading_upload_palette(Queue *queue, const Palette *palette, Error *error);

// Accumulates a pass, and after the first of several chooses the pixels for the rest.
bool shading_run(Queue *queue, const Shading *job, Error *error);
