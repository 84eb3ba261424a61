// The table that lets the family's samples pass over parts of an orbit.
//
// An orbit is cut into pieces, each an exact step and then a linear skip. Stage by stage, neighbours merge
// into longer pieces. Cuts are kept at the steps that are least linear, which are the dips toward 0 and the
// near misses of folds, so that a whole period becomes one piece.
#pragma once

#include "render/reference/family/linear_terms.h"

typedef struct LinearTable {
    LinearSkip *skips;
    int32_t count, capacity;
} LinearTable;

// Adds the skips of an orbit, links its points to them, and finds the trap of its loop.
bool linear_table_append(LinearTable *table, const OrbitSteps *steps, OrbitSpan *span,
                         const Progress *progress, Error *error);
