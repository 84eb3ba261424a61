// Palettes from files.
#pragma once

#include "render/base/error.h"
#include "render/colour/colouring.h"

// Takes the colours of a .kfp, .map, .ugr or .ggr, or of a location that has some, whatever its formula.
// `entry` names one of several in the file; NULL takes the first. Keeps the fit. On failure it changes
// nothing.
bool palette_file_load(Colouring *colouring, const char *path, const char *entry, Error *error);

// The main colours of a PNG's or a JPEG's pixels, named after the file. palette_file_load does the same for a
// picture with no palette inside.
bool palette_from_photo_file(Palette *palette, const char *path, Error *error);

// Whether the extension is that of a palette rather than a location: for a file that is dropped or opened.
bool palette_file_has_extension(const char *path);

// Writes a .kfp, which keeps the exact stops and the settings, or a .map of 256 colours, by the extension.
bool palette_file_save(const Colouring *colouring, const char *path, Error *error);
