// A view's numbers to and from text, at the precision that its zoom needs.
#pragma once

#include "render/formats/field.h"

#define VIEW_MAX_MODULUS 1e6 // of a centre or a Julia constant

typedef struct PointFields {
    Field re, im;
} PointFields;

// Sets the zoom, if it is within the limits. `source` is named if not.
bool view_set_zoom(View *view, Magnitude zoom, Field source, Error *error);
bool view_read_zoom(View *view, Field zoom, Error *error);

// Sets the matrix, if it is usable.
bool view_set_matrix(View *view, Matrix matrix, Field source, Error *error);

// Call once the zoom is set. Checks all four fields before the costly work on any. A Julia constant makes
// the view a Julia set's. A number whose field is absent keeps its decimal value at the new zoom.
bool view_read_points(View *view, PointFields centre, PointFields julia, Error *error);

bool view_read_formula(View *view, Field formula, Error *error);
bool view_read_seed(View *view, PointFields seed, Error *error);

// Fails on a point beyond VIEW_MAX_MODULUS.
bool view_check_point(mpfr_srcptr re, mpfr_srcptr im, Field source, Error *error);

// The precision that view_read_points gives a centre, at the least.
mpfr_prec_t view_centre_bits(const View *view);

typedef struct ViewText {
    char *re, *im;
    char *julia_re, *julia_im; // NULL for the Mandelbrot set
} ViewText;

// Every digit that was read, or that panning has made. Release it even after a failure.
bool view_text_make(ViewText *text, const View *view, Error *error);
void view_text_release(ViewText *text);
