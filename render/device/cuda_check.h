// Turns CUDA's results into errors that name the cause and, where there is one, the cure.
#pragma once

#include "render/base/error.h"

#include <cuda_runtime_api.h>

// `doing` completes "CUDA failed while ...". A failure is cleared, so that it does not surface again.
bool cuda_check(cudaError_t result, const char *doing, Error *error);
