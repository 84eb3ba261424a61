#include "render/view/path.h"

#include <math.h>

#define LN_2 0.69314718055994530942
#define PAN_COST 2.0          // of a picture's height, in the path's metric
#define LEAST_SEPARATION 1e-9 // in heights of the deeper picture

enum { BITS = 128 };

static void set_height(mpfr_ptr height, const View *view)
{
    Magnitude size = view_pixel_size(view, 1);
    mpfr_set_d(height, size.mantissa, MPFR_RNDN);
    mpfr_mul_2si(height, height, size.exponent, MPFR_RNDN);
}

static double length_on_screen(const View *view, double re, double im)
{
    Matrix inverse = matrix_inverse(view->matrix);
    return hypot(inverse.xx * re + inverse.xy * im, inverse.yx * re + inverse.yy * im);
}

// A stretch can make the way far longer on the screen than in the plane, and it is the screen that is
// watched.
static void measure_separation(const View *from, const View *to, mpfr_ptr separation, Path *path)
{
    mpfr_t re;
    mpfr_t im;
    mpfr_inits2(BITS, re, im, (mpfr_ptr)NULL);
    mpfr_sub(re, to->re, from->re, MPFR_RNDN);
    mpfr_sub(im, to->im, from->im, MPFR_RNDN);
    mpfr_hypot(separation, re, im, MPFR_RNDN);
    if (!mpfr_zero_p(separation)) {
        mpfr_div(re, re, separation, MPFR_RNDN);
        mpfr_div(im, im, separation, MPFR_RNDN);
        double x = mpfr_get_d(re, MPFR_RNDN);
        double y = mpfr_get_d(im, MPFR_RNDN);
        double factor = fmax(length_on_screen(from, x, y), length_on_screen(to, x, y));
        path->direction_re = x / factor;
        path->direction_im = y / factor;
        mpfr_mul_d(separation, separation, factor, MPFR_RNDN);
    }
    mpfr_clears(re, im, (mpfr_ptr)NULL);
}

// asinh((other^2 - own^2 + span^2) / (2 own span)): how far below the summit one end lies.
static void set_descent(mpfr_ptr descent, mpfr_srcptr own, mpfr_srcptr other, mpfr_srcptr span)
{
    mpfr_fmms(descent, other, other, own, own, MPFR_RNDN);
    mpfr_fma(descent, span, span, descent, MPFR_RNDN);
    mpfr_div(descent, descent, own, MPFR_RNDN);
    mpfr_div(descent, descent, span, MPFR_RNDN);
    mpfr_div_2si(descent, descent, 1, MPFR_RNDN);
    mpfr_asinh(descent, descent, MPFR_RNDN);
}

Path path_between(const View *from, const View *to)
{
    Path path = {.deepening = magnitude_log2(magnitude_divide(to->zoom, from->zoom))};
    mpfr_t first;
    mpfr_t last;
    mpfr_t span;
    mpfr_t rise;
    mpfr_t fall;
    mpfr_inits2(BITS, first, last, span, rise, fall, (mpfr_ptr)NULL);
    set_height(first, from);
    set_height(last, to);
    measure_separation(from, to, span, &path);
    mpfr_div(rise, span, path.deepening > 0 ? last : first, MPFR_RNDN);
    path.is_straight = mpfr_cmp_d(rise, LEAST_SEPARATION) < 0;
    path.length = fabs(path.deepening);
    if (!path.is_straight) {
        mpfr_mul_d(span, span, PAN_COST, MPFR_RNDN);
        set_descent(rise, first, last, span);
        set_descent(fall, last, first, span);
        path.first_r = -mpfr_get_d(rise, MPFR_RNDN);
        path.last_r = mpfr_get_d(fall, MPFR_RNDN);
        mpfr_add(rise, rise, fall, MPFR_RNDN);
        path.length = mpfr_get_d(rise, MPFR_RNDN) / LN_2;
    }
    mpfr_clears(first, last, span, rise, fall, (mpfr_ptr)NULL);
    return path;
}

// ln(2 cosh x), and below ln(2 sinh x) for x >= 0, which never overflow.
static double log_cosh(double x)
{
    return fabs(x) + log1p(exp(-2 * fabs(x)));
}

static double log_sinh(double x)
{
    return x + log(-expm1(-2 * x));
}

PathPoint path_point(const Path *path, double distance)
{
    bool is_from_end = path->is_straight ? path->deepening >= 0 : path->first_r + distance * LN_2 >= 0;
    double away = fmax(is_from_end ? path->length - distance : distance, 0);
    if (path->is_straight)
        return (PathPoint){is_from_end, {.depth = -away}};
    double descent = is_from_end ? path->last_r : -path->first_r;
    double shift = away > 0 ? exp(log_sinh(away * LN_2) - log_cosh(descent)) / PAN_COST : 0;
    shift = is_from_end ? -shift : shift;
    return (PathPoint){is_from_end,
                       {(log_cosh(descent - away * LN_2) - log_cosh(descent)) / LN_2,
                        shift * path->direction_re, shift * path->direction_im}};
}

PathOffset path_velocity(const Path *path, double distance)
{
    if (path->is_straight)
        return (PathOffset){.depth = (path->deepening > 0) - (path->deepening < 0)};
    double r = path->first_r + distance * LN_2;
    double shift = LN_2 * 2 * exp(-log_cosh(r)) / PAN_COST;
    return (PathOffset){tanh(r), shift * path->direction_re, shift * path->direction_im};
}

double path_summit(const Path *path)
{
    if (path->is_straight)
        return path->deepening < 0 ? path->length : 0;
    return fmin(fmax(-path->first_r / LN_2, 0), path->length);
}

void view_move(View *view, PathOffset offset)
{
    Matrix matrix = view->matrix;
    view->zoom = magnitude_multiply(view->zoom, magnitude_from_log2(offset.depth));
    view->matrix = (Matrix){1, 0, 0, 1};
    view_pan(view, 1, offset.re, -offset.im);
    view->matrix = matrix;
}
