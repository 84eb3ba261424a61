// Two OpenGL buffers of a picture's samples, which the store is gathered into in turn.
#pragma once

#include "render/display/gl.h"
#include "render/store/gather.h"

typedef enum Route {
    ROUTE_INTEROP, // CUDA writes into the registered buffers
    ROUTE_PINNED,  // OpenGL runs on another GPU: a copy through pinned memory
    ROUTE_HOST,    // the store is in host memory
} Route;

typedef struct PixelBuffers {
    Route route;
    Gatherer gatherer;
    GLuint buffers[2], textures[2];
    size_t capacity;                           // of each, in words
    struct cudaGraphicsResource *resources[2]; // on ROUTE_INTEROP
    void *staging, *pinned;                    // on ROUTE_PINNED

    int front; // the buffer that was filled last, and what it holds:
    int width, height;
    Features features; // its planes lie as planes_at puts them, with no gaps
} PixelBuffers;

void pixel_buffers_init(PixelBuffers *pixels, int device); // does not touch the device
void pixel_buffers_destroy(PixelBuffers *pixels);          // accepts zeroed buffers

// Gathers a whole picture into the back buffer, which becomes the front. Sets the request's output.
bool pixel_buffers_fill(PixelBuffers *pixels, Store *store, GatherParams *params, Features features,
                        Error *error);
