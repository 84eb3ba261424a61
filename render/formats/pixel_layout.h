// Lays out the channels of an exported pixel.
#pragma once

#include "kernels/shade/pixel_formats.h"

PixelFormat pixel_format_make(PixelKind kind, Features features);

// The name of a sample's channel in an EXR that has these features.
const char *exr_channel_name(int channel, Features features);

extern const char *const exr_colour_names[3];
