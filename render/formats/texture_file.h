// Textures from picture files.
#pragma once

#include "render/colour/colouring.h"

const Texture *texture_load(const char *path, Error *error); // from a PNG or JPEG; NULL on failure

// Makes a PNG or JPEG the texture. If no layer reads that yet, the first will.
bool colouring_load_texture(Colouring *colouring, const char *path, Error *error);
