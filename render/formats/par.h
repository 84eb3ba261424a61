// An entry of a Fractint .par, shared by the readers of its view, its formula and its colours.
#pragma once

#include "render/formats/text_readers.h"
#include "render/view/named_formulas.h"

typedef struct ParEntry {
    Field type, params, init_orbit, invert, passes, three_d;
    Field view; // center-mag or corners, whichever came last
    Field maxiter;
    Field colors, map, inside;
    Field stray;        // the first word that is not key=value
    bool is_picture;    // and not a patch to the picture before it
    bool plain_mapping; // each count takes the next colour
} ParEntry;

typedef struct ParType {
    const char *names;
    int folds, power;
    const char *julia_constant; // the default; NULL unless it is a Julia set
    bool is_conjugate;          // it iterates at the conjugate of each pixel
} ParType;

typedef struct ParFormula {
    FoldedPower parts;
    PlanePoint seed;
} ParFormula;

const ParType *par_type(const ParEntry *entry); // NULL for one that is not drawn
bool par_read_formula(const ParEntry *entry, ParFormula *formula, Error *error);

bool par_read_colours(const ParEntry *entry, Reading *reading, Error *error);
