// Kalles Fraktaler's colour keys.
#pragma once

#include "render/formats/kfr_keys.h"
#include "render/formats/text_readers.h"

// Does nothing when the keys hold no colours.
bool kf_colours_read(const Keys *keys, Reading *reading, Error *error);

// The nearest that those keys come to the colouring.
// Marks as used the keys that kf_colours_write adds, in a file whose native keys hold the colours.
void kf_colours_supersede(const Keys *keys);

void kf_colours_write(Builder *out, const Colouring *colouring);
