// Launchers of the export kernels. Each returns the launch's status, and does not wait.
#pragma once

#include "kernels/shade/video_frame.h"
#include "kernels/shade/antialias.h"

#include <cuda_runtime_api.h>

C_LINKAGE cudaError_t launch_shade_gather(const Shading *job, cudaStream_t stream);
C_LINKAGE cudaError_t launch_shade_choose(const Shading *job, cudaStream_t stream);
C_LINKAGE cudaError_t launch_assemble(const Assembly *job, cudaStream_t stream);
