// The size of a picture on paper.
#pragma once

#include "render/formats/field.h"

#define CM_IN_AN_INCH 2.54

enum { PRINT_DEFAULT_DPI = 300 };

// At least 1, and SCENE_MAX_SIDE + 1 for any more than the limit.
int print_pixels(double inches, int dpi);

// Whether a size such as "30x20cm" ends in a unit: mm, cm, in or ".
bool print_size_has_unit(Span size);

// One of its two sides, in inches. A side with no unit of its own has that of the whole field.
bool print_side_read(Field size, Span side, double *inches, Error *error);
