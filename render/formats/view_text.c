#include "render/formats/view_text.h"

#include "render/view/formula_text.h"
#include "render/view/matrix_parts.h"

#include <math.h>
#include <stdlib.h>

// Bits kept below the picture's height. Fewer are written than read, so that zooming in a little does not
// turn a typed 0.1 into its binary neighbour.
enum { READ_GUARD_BITS = 128, WRITE_GUARD_BITS = 96 };

static mpfr_prec_t depth_bits(const View *view)
{
    return view->zoom.exponent > 0 ? view->zoom.exponent : 0;
}

// Next to the critical point the first step squares the picture's size, so the constant needs twice the bits.
static mpfr_prec_t julia_depth_bits(const View *view)
{
    return SDL_min(2 * depth_bits(view), (mpfr_prec_t)(VIEW_MAX_ZOOM_LOG10 * log2(10)));
}

mpfr_prec_t view_centre_bits(const View *view)
{
    return depth_bits(view) + READ_GUARD_BITS;
}

bool view_set_zoom(View *view, Magnitude zoom, Field source, Error *error)
{
    double log10_zoom = magnitude_log2(zoom) * log10(2);
    if (!(log10_zoom > VIEW_MIN_ZOOM_LOG10 - 1e-8 && log10_zoom < VIEW_MAX_ZOOM_LOG10 + 1e-8))
        return field_fail(source, error, "is outside the limits of zoom, 1e%d to 1e%d", VIEW_MIN_ZOOM_LOG10,
                          VIEW_MAX_ZOOM_LOG10);
    view->zoom = zoom;
    return true;
}

bool view_read_zoom(View *view, Field zoom, Error *error)
{
    Magnitude value = view->zoom;
    return field_magnitude(zoom, &value, error) && view_set_zoom(view, value, zoom, error);
}

bool view_set_matrix(View *view, Matrix matrix, Field source, Error *error)
{
    if (!matrix_is_usable(matrix))
        return field_fail(source, error, "flattens the picture, or stretches it more than %d times",
                          (int)MATRIX_MAX_FACTOR);
    view->matrix = matrix;
    return true;
}

static bool too_far(Field source, Error *error)
{
    return field_fail(source, error, "is too far out: the limit of a point's modulus is %s",
                      decimal_of_double(VIEW_MAX_MODULUS).text);
}

bool view_check_point(mpfr_srcptr re, mpfr_srcptr im, Field source, Error *error)
{
    return hypot(mpfr_get_d(re, MPFR_RNDN), mpfr_get_d(im, MPFR_RNDN)) <= VIEW_MAX_MODULUS ||
           too_far(source, error);
}

static bool check_coordinate(Field field, Decimal *value, Error *error)
{
    return field_decimal(field, value, error) &&
           ((double)value->exponent <= log10(VIEW_MAX_MODULUS) + 1 || too_far(field, error));
}

static bool set_point(mpfr_ptr re, mpfr_ptr im, PointFields fields, const Decimal values[2], mpfr_prec_t bits,
                      Error *error)
{
    if (!(field_present(fields.re) ? decimal_to_mpfr(&values[0], bits, re) : decimal_widen(re, bits)) ||
        !(field_present(fields.im) ? decimal_to_mpfr(&values[1], bits, im) : decimal_widen(im, bits)))
        return error_no_memory(error, "a coordinate");
    return view_check_point(re, im, mpfr_cmpabs(re, im) > 0 ? fields.re : fields.im, error);
}

bool view_read_points(View *view, PointFields centre, PointFields julia, Error *error)
{
    Decimal values[4] = {0};
    if (!check_coordinate(centre.re, &values[0], error) || !check_coordinate(centre.im, &values[1], error) ||
        !check_coordinate(julia.re, &values[2], error) || !check_coordinate(julia.im, &values[3], error))
        return false;
    view->is_julia |= field_present(julia.re);
    return set_point(view->re, view->im, centre, values, view_centre_bits(view), error) &&
           (!view->is_julia || set_point(view->julia_re, view->julia_im, julia, values + 2,
                                         julia_depth_bits(view) + READ_GUARD_BITS, error));
}

bool view_read_formula(View *view, Field formula, Error *error)
{
    return !field_present(formula) ||
           formula_parse(formula.value.at, formula.value.size, &view->formula, error) ||
           error_prefix(error, formula.name) || error_at_line(error, formula.line);
}

bool view_read_seed(View *view, PointFields seed, Error *error)
{
    return field_real(seed.re, -VIEW_MAX_MODULUS, VIEW_MAX_MODULUS, &view->seed_re, error) &&
           field_real(seed.im, -VIEW_MAX_MODULUS, VIEW_MAX_MODULUS, &view->seed_im, error);
}

bool view_text_make(ViewText *text, const View *view, Error *error)
{
    *text = (ViewText){
        .re = decimal_format(view->re, depth_bits(view) + WRITE_GUARD_BITS),
        .im = decimal_format(view->im, depth_bits(view) + WRITE_GUARD_BITS),
    };
    if (view->is_julia) {
        text->julia_re = decimal_format(view->julia_re, julia_depth_bits(view) + WRITE_GUARD_BITS);
        text->julia_im = decimal_format(view->julia_im, julia_depth_bits(view) + WRITE_GUARD_BITS);
    }
    return (text->re && text->im && (!view->is_julia || (text->julia_re && text->julia_im))) ||
           error_no_memory(error, "the coordinates' digits");
}

void view_text_release(ViewText *text)
{
    free(text->re);
    free(text->im);
    free(text->julia_re);
    free(text->julia_im);
}
