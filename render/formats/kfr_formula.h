// A view's formula and seed in a .kfr: Kalles Fraktaler's keys, and MandelscopeFormula with the exact
// opcodes.
#pragma once

#include "render/formats/kfr_keys.h"
#include "render/formats/text_readers.h"

bool kfr_formula_read(const Keys *keys, Reading *reading, Error *error);
void kfr_formula_write(Builder *out, const View *view);
