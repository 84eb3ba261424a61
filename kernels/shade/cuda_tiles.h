// The launchers for tiles.h. `job` and the planes are passed by value; all other pointers are the device's.
#pragma once

#include "kernels/shade/tiles.h"

#include <cuda_runtime_api.h>

// Adds the number of sharp pixels to `sharp`, unless it is NULL.
C_LINKAGE cudaError_t launch_gather(const GatherJob *job, const int32_t *pages, uint32_t *sharp,
                                    cudaStream_t stream);

C_LINKAGE cudaError_t launch_seed(SamplePlanes from, SamplePlanes to, const TileSeed *seeds, uint32_t count,
                                  cudaStream_t stream);
