// How the family's orbits are stored. A point takes an entry for each fold site of the formula's widest line:
// first Z, and then its own line's other sites. An entry is a complex number, and an EntryExtra beside it.
#pragma once

#include "kernels/portable.h"

// A part that is below this is stored at this size, with the rest of its exponent apart.
enum { LEAST_STORED_EXPONENT = -100 };

typedef struct EntryExtra {
    int32_t exponents[2]; // to add to those of the parts
    int32_t link;         // of a point: the coarsest skip from it, or one of family_method.h's other links
} EntryExtra;
