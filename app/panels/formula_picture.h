// Small pictures of whole sets, for choosing a formula by.
#pragma once

#include "app/panels/image.h"
#include "render/view/formula.h"

// Fills an empty image with the set as its home view shows it, in a few milliseconds. With no memory for
// that, the image stays empty.
void formula_picture(const Formula *formula, Image *image);
