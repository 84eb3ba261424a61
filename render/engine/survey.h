// A coarse look at a whole picture, from which the automatic choices are made once.
#pragma once

#include "render/engine/worker.h"

#include <SDL_atomic.h>

enum { SURVEY_SIZE = 64 };

typedef struct Survey {
    uint64_t limit;       // the scene's, or the one chosen for it
    Reference *reference; // serves the scene at that limit; the caller releases it
    // Spread evenly over the picture, with the averages, traps and distance that the scene asks for.
    Sample samples[SURVEY_SIZE * SURVEY_SIZE];
    SDL_atomic_t makes_reference; // 1 while survey_take does; another thread may read it
} Survey;

// A limit of 0 in the scene asks for one at which few samples stay undecided. Where that would cost more
// than it shows, in steps or in orbit points, the limit is one that serves the samples that did escape.
// `reuse`, which may be NULL, is used if it serves. Drops the worker's patches.
bool survey_take(Worker *worker, const Scene *scene, Reference *reuse, Survey *survey,
                 const Progress *progress, Error *error);
