// A view: which part of which set a picture shows.
//
// Screen offsets are in pixels from the picture's centre, x to the right and y down. In a picture H pixels
// high, the offset (x, y) shows the point centre + matrix * (x, -y) * 4 / (zoom * H).
#pragma once

#include "render/view/formula.h"
#include "render/view/magnitude.h"

#include <stdio.h>

#include <mpfr.h>

// The engine's 32-bit exponents hold products of three numbers at the deepest zoom.
#define VIEW_MAX_ZOOM_LOG10 10000000
#define VIEW_MIN_ZOOM_LOG10 (-6)

// Maps (right, up) on the screen to (Re, Im): Re = xx * right + xy * up, Im = yx * right + yy * up.
typedef struct Matrix {
    double xx, xy, yx, yy;
} Matrix;

typedef struct View {
    mpfr_t re, im;  // the centre; its precision only grows
    Magnitude zoom; // the picture's half-height is 2 / zoom
    Matrix matrix;  // invertible
    bool is_julia;
    mpfr_t julia_re, julia_im; // the constant c, when is_julia
    Formula formula;
    double seed_re, seed_im; // z_0, unless is_julia
} View;

bool matrix_equal(Matrix a, Matrix b);
Matrix matrix_multiply(Matrix a, Matrix b);
Matrix matrix_inverse(Matrix a);
double matrix_norm(Matrix a);           // the most that it lengthens a vector
double matrix_stretch_ratio(Matrix a);  // of that to the least
Matrix matrix_rotation(double degrees); // as a view's matrix, turns the picture counter-clockwise

void view_init(View *view); // the home view
void view_clear(View *view);
void view_copy(View *to, const View *from);       // both initialised
bool view_same_set(const View *a, const View *b); // the same formula, and the same seed or Julia constant
bool view_equal(const View *a, const View *b);

bool view_has_seed(const View *view);     // other than 0, and in use
bool view_is_quadratic(const View *view); // the Mandelbrot set itself, or one of its Julia sets

Magnitude view_pixel_size(const View *view, int height);

// Moves the centre to the point at a screen offset.
void view_pan(View *view, int height, double x, double y);

// Multiplies the zoom, within its limits, and keeps the point at the screen offset where it is.
void view_zoom_about(View *view, int height, double x, double y, double factor);

// The screen offset in `view` of the point (re, im); infinite or NaN when it is too far for a double.
void view_locate(const View *view, int height, mpfr_srcptr re, mpfr_srcptr im, double *x, double *y);
