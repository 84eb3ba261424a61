// The writers of text formats. Code outside this folder uses location.h and palette_file.h.
#pragma once

#include "render/formats/location.h"
#include "render/formats/text.h"

// A file has the lowest version whose readers show the right set: new keys alone are skipped.
enum { FORMAT_QUADRATIC = 1, FORMAT_FORMULAS = 2, NATIVE_FORMAT_VERSION = FORMAT_FORMULAS };

bool kfr_write(Builder *out, const Location *location, Error *error);
bool f3_write(Builder *out, const Location *location, Error *error);
void kfp_write(Builder *out, const Colouring *colouring);
void map_write(Builder *out, const Palette *palette);
