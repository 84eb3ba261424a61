// Stretching a view's matrix, and measuring the stretch that would undo a picture's skew.
//
// A stretch keeps areas, and has no rotation in it. It acts on the screen's side: `matrix * stretch`.
#pragma once

#include "kernels/sample.h"
#include "render/view/view.h"

// The stretch that leads from one matrix to the other, but for a rotation or a mirror.
Matrix stretch_between(Matrix from, Matrix to);

// A share of a change's stretch and rotation. Its mirror, which has no shares, is whole.
Matrix matrix_share(Matrix change, double share);

// The stretch that takes the point at one screen offset to another nearby.
Matrix stretch_by_drag(double from_x, double from_y, double to_x, double to_y);

// Keeps the point at the screen offset where it is. Changes nothing if no file could hold the result.
void view_stretch_about(View *view, int height, double x, double y, Matrix stretch);

// The stretch after which the distance vectors of the samples near the set point in all directions alike.
// False if too few have one. `height` is the picture's.
bool skew_measure(const Sample *samples, int count, int height, Matrix *stretch);
