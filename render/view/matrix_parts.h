// A view's matrix as the mirror, rotation and stretch that files and people speak of.
#pragma once

#include "render/view/view.h"

#define MATRIX_MAX_FACTOR 1e4 // by which a matrix may lengthen or shorten any direction

// The matrix is scale * stretch * mirror * rotation. Angles are in degrees.
typedef struct MatrixParts {
    double scale_log2;
    double stretch_log2;  // lengthens along stretch_angle, and shortens as much across it
    double stretch_angle; // from Re towards Im
    bool mirrored;        // Im points down
    double rotation;      // turns the picture counter-clockwise
} MatrixParts;

Matrix matrix_from_parts(MatrixParts parts);

// For a usable matrix. Rounds to 12 digits, so that a rotation by 30 degrees comes back as 30.
MatrixParts matrix_to_parts(Matrix matrix);

// The zoom that gives the same picture when the scale is left out, as other explorers leave it.
Magnitude matrix_parts_take_scale(MatrixParts parts, Magnitude zoom);

// Whether it is finite, and neither singular nor past MATRIX_MAX_FACTOR.
bool matrix_is_usable(Matrix matrix);
