// The writers of text formats. Code outside this folder uses location.h and palette_file.h.
#pragma once

#include "render/formats/location.h"
#include "render/formats/text.h"

// Raise it only when an older reader would show a wrong picture: new keys alone are skipped.
enum { NATIVE_FORMAT_VERSION = 1 };

bool kfr_write(Builder *out, const Location *location, Error *error);
bool f3_write(Builder *out, const Location *location, Error *error);
void kfp_write(Builder *out, const Colouring *colouring);
void map_write(Builder *out, const Palette *palette);
