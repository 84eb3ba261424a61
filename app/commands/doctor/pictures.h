// The doctor's comparison of two pictures of 8-bit colours.
#pragma once

#include "render/base/error.h"

// Fails if they differ by more than rounding explains, or if `expected` is all one level.
bool pictures_agree(const uint8_t *actual, const uint8_t *expected, size_t bytes, Error *error);
