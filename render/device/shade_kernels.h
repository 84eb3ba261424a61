// The kernels of kernels/shade/, for queue_run.
#pragma once

#include "kernels/shade/antialias.h"
#include "kernels/shade/resend.h"
#include "kernels/shade/tiles.h"
#include "kernels/shade/video_frame.h"
#include "render/device/device.h"

extern const Kernel gather_kernel;                                // of a GatherJob
extern const Kernel seed_kernel;                                  // of a SeedJob, with a row for each tile
extern const Kernel shade_accumulate_kernel, shade_choose_kernel; // of a Shading
extern const Kernel assemble_kernel;                              // of an Assembly
extern const Kernel resend_kernel;                                // of a ResendJob, as one row
