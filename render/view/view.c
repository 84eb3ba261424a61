#include "render/view/view.h"

#include <math.h>

enum { GUARD_BITS = 96 }; // kept below the picture's height, so that panning never rounds visibly

bool matrix_equal(Matrix a, Matrix b)
{
    return a.xx == b.xx && a.xy == b.xy && a.yx == b.yx && a.yy == b.yy;
}

Matrix matrix_multiply(Matrix a, Matrix b)
{
    return (Matrix){a.xx * b.xx + a.xy * b.yx, a.xx * b.xy + a.xy * b.yy, a.yx * b.xx + a.yy * b.yx,
                    a.yx * b.xy + a.yy * b.yy};
}

Matrix matrix_inverse(Matrix a)
{
    double determinant = a.xx * a.yy - a.xy * a.yx;
    return (Matrix){a.yy / determinant, -a.xy / determinant, -a.yx / determinant, a.xx / determinant};
}

double matrix_norm(Matrix a)
{
    return (hypot(a.xx + a.yy, a.yx - a.xy) + hypot(a.xx - a.yy, a.yx + a.xy)) / 2;
}

double matrix_stretch_ratio(Matrix a)
{
    return matrix_norm(a) * matrix_norm(matrix_inverse(a));
}

Matrix matrix_rotation(double degrees)
{
    double radians = fmod(degrees, 360) * (acos(-1) / 180);
    return (Matrix){cos(radians), sin(radians), -sin(radians), cos(radians)};
}

void view_init(View *view)
{
    mpfr_inits2(GUARD_BITS, view->re, view->im, view->julia_re, view->julia_im, (mpfr_ptr)NULL);
    mpfr_set_d(view->re, -0.5, MPFR_RNDN);
    mpfr_set_zero(view->im, 1);
    mpfr_set_zero(view->julia_re, 1);
    mpfr_set_zero(view->julia_im, 1);
    view->zoom = magnitude_make(1.6, 0);
    view->matrix = (Matrix){1, 0, 0, 1};
    view->is_julia = false;
    view->formula = formula_quadratic();
    view->seed_re = view->seed_im = 0;
}

void view_clear(View *view)
{
    mpfr_clears(view->re, view->im, view->julia_re, view->julia_im, (mpfr_ptr)NULL);
}

static void copy_exactly(mpfr_ptr to, mpfr_srcptr from)
{
    mpfr_set_prec(to, mpfr_get_prec(from));
    mpfr_set(to, from, MPFR_RNDN);
}

void view_copy(View *to, const View *from)
{
    if (to == from)
        return;
    copy_exactly(to->re, from->re);
    copy_exactly(to->im, from->im);
    copy_exactly(to->julia_re, from->julia_re);
    copy_exactly(to->julia_im, from->julia_im);
    to->zoom = from->zoom;
    to->matrix = from->matrix;
    to->is_julia = from->is_julia;
    to->formula = from->formula;
    to->seed_re = from->seed_re;
    to->seed_im = from->seed_im;
}

bool view_same_set(const View *a, const View *b)
{
    if (a->is_julia != b->is_julia || !formula_equal(&a->formula, &b->formula))
        return false;
    if (!a->is_julia)
        return a->seed_re == b->seed_re && a->seed_im == b->seed_im;
    return mpfr_equal_p(a->julia_re, b->julia_re) && mpfr_equal_p(a->julia_im, b->julia_im);
}

bool view_equal(const View *a, const View *b)
{
    return a->zoom.mantissa == b->zoom.mantissa && a->zoom.exponent == b->zoom.exponent &&
           matrix_equal(a->matrix, b->matrix) && view_same_set(a, b) && mpfr_equal_p(a->re, b->re) &&
           mpfr_equal_p(a->im, b->im);
}

bool view_has_seed(const View *view)
{
    return !view->is_julia && (view->seed_re != 0 || view->seed_im != 0);
}

bool view_is_quadratic(const View *view)
{
    return formula_is_quadratic(&view->formula) && !view_has_seed(view);
}

Magnitude view_pixel_size(const View *view, int height)
{
    return magnitude_divide(magnitude_make(4.0 / height, 0), view->zoom);
}

static void move_coordinate(mpfr_ptr coordinate, double pixels, Magnitude pixel_size, mpfr_prec_t precision)
{
    if (pixels == 0)
        return;
    if (mpfr_get_prec(coordinate) < precision)
        mpfr_prec_round(coordinate, precision, MPFR_RNDN);
    mpfr_t step;
    mpfr_init2(step, 128);
    mpfr_set_d(step, pixels, MPFR_RNDN);
    mpfr_mul_d(step, step, pixel_size.mantissa, MPFR_RNDN);
    mpfr_mul_2si(step, step, pixel_size.exponent, MPFR_RNDN);
    mpfr_add(coordinate, coordinate, step, MPFR_RNDN);
    mpfr_clear(step);
}

void view_pan(View *view, int height, double x, double y)
{
    Magnitude pixel_size = view_pixel_size(view, height);
    mpfr_prec_t precision = GUARD_BITS + (view->zoom.exponent > 0 ? view->zoom.exponent : 0);
    Matrix m = view->matrix;
    move_coordinate(view->re, m.xx * x - m.xy * y, pixel_size, precision);
    move_coordinate(view->im, m.yx * x - m.yy * y, pixel_size, precision);
}

void view_zoom_about(View *view, int height, double x, double y, double factor)
{
    Magnitude least = magnitude_from_log2(VIEW_MIN_ZOOM_LOG10 * log2(10) + 1e-9);
    Magnitude most = magnitude_from_log2(VIEW_MAX_ZOOM_LOG10 * log2(10) - 1e-6);
    Magnitude zoom = magnitude_scale(view->zoom, factor);
    view_pan(view, height, x, y);
    view->zoom = magnitude_less(zoom, least) ? least : magnitude_less(most, zoom) ? most : zoom;
    view_pan(view, height, -x, -y);
}

static double pixels_between(mpfr_srcptr from, mpfr_srcptr to, Magnitude pixel_size)
{
    mpfr_t difference;
    mpfr_init2(difference, 64);
    mpfr_sub(difference, to, from, MPFR_RNDN);
    mpfr_div_2si(difference, difference, pixel_size.exponent, MPFR_RNDN);
    double pixels = mpfr_get_d(difference, MPFR_RNDN) / pixel_size.mantissa;
    mpfr_clear(difference);
    return pixels;
}

void view_locate(const View *view, int height, mpfr_srcptr re, mpfr_srcptr im, double *x, double *y)
{
    Magnitude pixel_size = view_pixel_size(view, height);
    double along_re = pixels_between(view->re, re, pixel_size);
    double along_im = pixels_between(view->im, im, pixel_size);
    Matrix inverse = matrix_inverse(view->matrix);
    *x = inverse.xx * along_re + inverse.xy * along_im;
    *y = -(inverse.yx * along_re + inverse.yy * along_im);
}
