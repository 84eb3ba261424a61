// An entry of a Fractint .par, shared by the readers of its view, its formula and its colours.
#pragma once

#include "render/formats/text_readers.h"
#include "render/view/named_formulas.h"

enum { PAR_DEFAULT_LIMIT = 150, PAR_NEWEST_RELEASE = 2004 };

typedef struct ParEntry {
    Field type, params, init_orbit, invert, passes, three_d;
    Field view; // center-mag or corners, whichever came last
    Field maxiter;
    Field colors, map;
    Field inside, outside, logmap, ranges, decomp, distest, potential, bailout, biomorph;
    Field stray;     // the first word that is not key=value
    int release;     // of Fractint, times 100, that its `reset` asks for; 0 with no `reset`
    bool is_picture; // and not a patch to the picture before it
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

typedef struct ParPalette {
    char name[PALETTE_NAME_SIZE]; // empty for the entry's own
    Srgb colours[MAP_SIZE];
    int count; // that were given, and 0 if it has none; the rest are grey
} ParPalette;

bool par_read_palette(const ParEntry *entry, Reading *reading, ParPalette *palette, Error *error);

// Call once the view and the limit are read. An entry with a palette gets Fractint's escape radius too.
bool par_read_colours(const ParEntry *entry, Reading *reading, Error *error);

void par_leave_out(Field field, Reading *reading);
