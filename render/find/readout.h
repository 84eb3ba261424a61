// What one point of a picture does: its sample, as the engine computes it, and its orbit.
#pragma once

#include "kernels/sample.h"
#include "render/engine/worker.h"

enum { READOUT_POINTS = 1000, READOUT_TEXT = 48 };

typedef struct Readout {
    char re[READOUT_TEXT], im[READOUT_TEXT]; // to a pixel, and with the middle of long ones left out
    Sample sample;                           // with its distance, in pixels
    // Of the cycle that the orbit settles on, or else the step at which it comes nearest 0. It is 0 if the
    // orbit has not ended, and outside a Julia set.
    uint64_t period;
    bool has_cycle, has_ended;
    PlanePoint points[READOUT_POINTS]; // the first, from z_0, until they settle on a cycle
    int point_count;
} Readout;

// Zero it before its first use. It keeps the engine's tables from one point to the next.
typedef struct ReadoutEngine {
    Worker *worker;
    SamplePlanes planes;
    Reference *reference;
} ReadoutEngine;

void readout_engine_clear(ReadoutEngine *engine);

typedef struct ReadoutRequest {
    Scene scene;
    Reference *reference; // NULL, or one that may serve the scene
    double x, y;          // a screen offset
    uint64_t most_steps;  // of the orbit in big numbers, which gives the period and the points
} ReadoutRequest;

// Works on the calling thread and the CPU.
bool readout_take(ReadoutEngine *engine, const ReadoutRequest *request, Readout *readout,
                  const Progress *progress, Error *error);
