// Turns CUDA's results into errors that name the cause and, where there is one, the cure.
#pragma once

#include "render/device/device.h"

#include <cuda_runtime_api.h>

// `doing` completes "CUDA failed while ...". A failure is cleared, so that it does not surface again.
bool cuda_check(cudaError_t result, const char *doing, Error *error);

// Makes the card the calling thread's.
bool cuda_select(const Device *device, Error *error);
