// An entry of a Fractint .par, shared by the readers of its view and of its colours.
#pragma once

#include "render/formats/text_readers.h"

typedef struct ParEntry {
    Field type, params, init_orbit, invert, passes, three_d;
    Field view; // center-mag or corners, whichever came last
    Field maxiter;
    Field colors, map, inside;
    Field stray;        // the first word that is not key=value
    bool is_picture;    // and not a patch to the picture before it
    bool plain_mapping; // each count takes the next colour
} ParEntry;

bool par_read_colours(const ParEntry *entry, Reading *reading, Error *error);
