// Kernels that say what a card can do, to set the engine's times against.
#pragma once

#include "kernels/portable.h"

#include <cuda_runtime_api.h>

enum { BASELINE_THREADS = 256, BASELINE_FMAS = 1 << 16 }; // in a block, and in a thread

// Nothing but multiply-adds. `sink` has room for one double.
C_LINKAGE cudaError_t launch_multiply_adds(bool in_doubles, int blocks, void *sink);

typedef struct TextbookJob {
    double left, top, pixel, escape_norm; // the first two of the first pixel's centre
    int width, height;
    uint32_t limit;
    uint32_t *counts;
} TextbookJob;

// The Mandelbrot kernel of every CUDA course: FP64, blocks of 16 x 16, and a test at every step.
C_LINKAGE cudaError_t launch_textbook(TextbookJob job);
