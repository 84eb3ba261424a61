// Palettes made from a seed, from a photograph or from a palette with too many stops. Each takes some
// milliseconds. For a photograph's file, see palette_from_photo_file.
#pragma once

#include "render/colour/palette.h"

enum { PALETTE_EDITABLE_STOPS = 24 }; // about the most that fit the gradient editor

// A few related hues that run twice from dark to light. The same seed gives the same palette.
void palette_random(uint64_t seed, Palette *palette);

// The main colours of `count` sRGB pixels of four bytes, each next to those most like it. It has no name.
// Transparent pixels do not count; false, with nothing changed, if there are no others.
bool palette_from_pixels(const uint8_t *rgba, size_t count, Palette *palette);

// Drops the stops that are missed least until at most `most` are left, and takes the blend that is then
// nearest. Returns the root mean square change in Oklab, where 0.02 is just visible.
double palette_thin(Palette *palette, int most);
