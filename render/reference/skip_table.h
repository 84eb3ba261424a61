// The table that lets samples pass over parts of an orbit.
#pragma once

#include "render/reference/orbit.h"

enum { MAX_STAGES = 128 };

// Stages of skips. A stage covers an orbit in pieces, which the next stage merges into longer ones.
typedef struct SkipTable {
    Skip *skips;
    int32_t count;
    size_t capacity;
} SkipTable;

typedef struct SkipStages {
    int32_t first[MAX_STAGES]; // each stage's first skip, from the finest
    int count;
} SkipStages;

// Adds the stages of an orbit. After a rebase samples go to `restart`, or if that is -1 to the start of
// the stage that they were in.
bool skip_table_append(SkipTable *table, Orbits *orbits, const Orbit *orbit, double escape_radius,
                       int32_t restart, SkipStages *stages, const Progress *progress, Error *error);
