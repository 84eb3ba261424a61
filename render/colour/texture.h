// Images for the texture source. One never changes and lasts until the process ends, so that colourings can
// share it by assignment.
#pragma once

#include "render/base/error.h"
#include "render/colour/palette.h"

typedef struct Texture Texture;

// Scales an image, whose rows of red, green, blue and an unused byte run from the top. The same path and
// pixels give the same texture again. Any thread may call it.
const Texture *texture_make(const char *path, const uint8_t *rgba, int width, int height, Error *error);

const char *texture_path(const Texture *texture);
uint32_t texture_checksum(const Texture *texture); // of its pixels

// Writes the sRGB values of COLOUR_TEXTURE_SIDE rows and columns. NULL gives a built-in pattern.
void texture_bake(const Texture *texture, Rgb *table);
