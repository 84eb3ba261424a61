// Lets a frame have the card to itself. CUDA and OpenGL take turns of about 2 ms on it, so a frame that
// competes with a launch waits for several of them.
//
// The drawing thread calls yield_begin, which ends the worker's launches, and yield_end once its drawing is
// on its way. The worker launches nothing in between, unless that takes long.
#pragma once

#include "render/device/device.h"

#include <SDL_atomic.h>

// Zeroed, it does nothing.
typedef struct Yield {
    SDL_atomic_t count;     // of beginnings and ends, so it is odd between them
    uint32_t *device_count; // `count` at the latest yield_begin
    double began_ms;        // this and the next are the drawing thread's
    int slow_frames;
} Yield;

bool yield_open(Yield *yield, Queue *queue, Error *error);
void yield_close(Yield *yield, Queue *queue);

// `queue` is the drawing thread's, on the same card.
bool yield_begin(Yield *yield, Queue *queue, Error *error);
void yield_end(Yield *yield); // does nothing if none has begun

// For the worker. Returns what ends a launch at the next yield_begin.
LaunchYield yield_wait(Yield *yield);
