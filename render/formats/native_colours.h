// A whole colouring as Mandelscope's own keys in a file: its layers, palettes, texture and fit.
#pragma once

#include "render/colour/colouring.h"
#include "render/formats/kfr_keys.h"
#include "render/formats/left_out.h"

// Whether the keys hold a native colouring.
bool native_colours_present(const Keys *keys);
bool native_colours_read(const Keys *keys, Colouring *colouring, Error *error);
// Loads the texture that the keys name, or else its namesake beside `file`, which may be NULL. One that
// cannot be loaded is listed, and the built-in pattern stands in.
void native_texture_read(const Keys *keys, const char *file, Colouring *colouring, LeftOut *left_out);
void native_colours_write(Builder *out, const Colouring *colouring);
