// The CUDA iteration kernels, one set for each number type, for z^2 + c and for the family.
#pragma once

#include "kernels/iterate/launch.h"

#include <cuda_runtime_api.h>

enum { CUDA_BLOCK_THREADS = 128 };

typedef struct CudaLoops {
    uint32_t walk_bytes;
    // How many blocks fit on one multiprocessor at once.
    cudaError_t (*resident_blocks)(const Method *method, Features features, int *blocks);
    // The blocks keep taking work until there is none or the time is up.
    cudaError_t (*launch)(const Launch *launch, int blocks, cudaStream_t stream);
} CudaLoops;

C_LINKAGE const CudaLoops cuda_loops_float, cuda_loops_pair, cuda_loops_double;
C_LINKAGE const CudaLoops cuda_family_loops_float, cuda_family_loops_pair, cuda_family_loops_double;
