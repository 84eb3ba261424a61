// The polynomials of a reference's skips. Only views whose samples would otherwise be slow ask for them.
#pragma once

#include "render/reference/skip_table.h"

typedef struct SkipPolynomials {
    SkipPolynomial *polynomials; // of the skips from `first` to the table's last
    int32_t first, count;
    int32_t *starts; // as in PolynomialTable
    int32_t start_count;
} SkipPolynomials;

// For a table that holds the critical orbit's stages alone.
SkipPolynomials *skip_polynomials_make(const Orbits *orbits, const SkipTable *table, const SkipStages *stages,
                                       Error *error);
void skip_polynomials_free(SkipPolynomials *polynomials);
