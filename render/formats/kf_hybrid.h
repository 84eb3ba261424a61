// Kalles Fraktaler's HybridFormula:
//
//     formula  = loopStart/stanza/stanza...
//     stanza   = repeats|step|step...        one of our lines: the steps in turn, and then c is added
//     step     = term;term;mode              their sum, difference, product or quotient
//     term     = absX,absY,negX,negY,power,factorRe,factorIm
#pragma once

#include "render/formats/field.h"

// `is_rounded` is set where a factor is not exactly that of the rot which stands for it.
bool kf_hybrid_read(Field field, Formula *formula, bool *is_rounded, Error *error);

// It cannot hold a line that folds a power and then multiplies that by a value stored before the power.
bool kf_hybrid_holds(const Formula *formula);
void kf_hybrid_write(Builder *out, const Formula *formula); // one that it holds
