#include "tests/engine/oracle.h"

#include <math.h>

enum { SPARE_BITS = 96, DERIVATIVE_BITS = 60, NEWTON_STEPS = 12 };

#define DISC_PIXELS 0.125

typedef struct Big {
    mpfr_t re, im;
    mpfr_t scratch[2];
} Big;

static void big_init(Big *z, mpfr_prec_t bits, double value)
{
    mpfr_inits2(bits, z->re, z->im, z->scratch[0], z->scratch[1], (mpfr_ptr)NULL);
    mpfr_set_d(z->re, value, MPFR_RNDN);
    mpfr_set_zero(z->im, 1);
}

static void big_clear(Big *z)
{
    mpfr_clears(z->re, z->im, z->scratch[0], z->scratch[1], (mpfr_ptr)NULL);
}

static void big_set(Big *z, mpfr_srcptr re, mpfr_srcptr im)
{
    mpfr_set(z->re, re, MPFR_RNDN);
    mpfr_set(z->im, im, MPFR_RNDN);
}

static void big_add(Big *z, const Big *a)
{
    mpfr_add(z->re, z->re, a->re, MPFR_RNDN);
    mpfr_add(z->im, z->im, a->im, MPFR_RNDN);
}

static void big_shift(Big *z, int bits)
{
    mpfr_mul_2si(z->re, z->re, bits, MPFR_RNDN);
    mpfr_mul_2si(z->im, z->im, bits, MPFR_RNDN);
}

// `a` may be `z`.
static void big_multiply(Big *z, const Big *a)
{
    mpfr_mul(z->scratch[0], z->re, a->im, MPFR_RNDN);
    mpfr_mul(z->scratch[1], z->im, a->im, MPFR_RNDN);
    if (a == z)
        mpfr_set(z->im, z->scratch[0], MPFR_RNDN);
    else
        mpfr_mul(z->im, z->im, a->re, MPFR_RNDN);
    mpfr_add(z->im, z->im, z->scratch[0], MPFR_RNDN);
    mpfr_mul(z->re, z->re, a->re, MPFR_RNDN);
    mpfr_sub(z->re, z->re, z->scratch[1], MPFR_RNDN);
}

static void big_invert(Big *z)
{
    mpfr_fmma(z->scratch[0], z->re, z->re, z->im, z->im, MPFR_RNDN);
    mpfr_div(z->re, z->re, z->scratch[0], MPFR_RNDN);
    mpfr_div(z->im, z->im, z->scratch[0], MPFR_RNDN);
    mpfr_neg(z->im, z->im, MPFR_RNDN);
}

static Magnitude big_magnitude(const Big *z)
{
    mpfr_exp_t re_exponent = 0;
    mpfr_exp_t im_exponent = 0;
    double re = mpfr_get_d_2exp(&re_exponent, z->re, MPFR_RNDN);
    double im = mpfr_get_d_2exp(&im_exponent, z->im, MPFR_RNDN);
    mpfr_exp_t exponent = im == 0 || (re != 0 && re_exponent > im_exponent) ? re_exponent : im_exponent;
    re = ldexp(re, (int)(re_exponent - exponent));
    im = ldexp(im, (int)(im_exponent - exponent));
    return magnitude_make(sqrt(re * re + im * im), (int32_t)exponent);
}

static double big_modulus(const Big *z)
{
    return magnitude_to_double(big_magnitude(z));
}

// derivative <- 2 z derivative + unit, at the derivative's precision, and z <- z^2 + c.
static void step(Big *z, Big *derivative, Big *rounded_z, const Big *c, unsigned unit)
{
    big_set(rounded_z, z->re, z->im);
    big_multiply(derivative, rounded_z);
    big_shift(derivative, 1);
    mpfr_add_ui(derivative->re, derivative->re, unit, MPFR_RNDN);
    big_multiply(z, z);
    big_add(z, c);
}

static void scale_by_pixel(Big *z, const Scene *scene)
{
    mpfr_ptr parts[] = {z->re, z->im};
    for (int i = 0; i < 2; i++) {
        mpfr_div_d(parts[i], parts[i], scene->view->zoom.mantissa, MPFR_RNDN);
        mpfr_div_si(parts[i], parts[i], scene->height, MPFR_RNDN);
    }
    big_shift(z, 2 - scene->view->zoom.exponent);
}

static void set_point(Big *point, const Scene *scene, double x, double y)
{
    const View *view = scene->view;
    mpfr_set_d(point->re, view->matrix.xx * x - view->matrix.xy * y, MPFR_RNDN);
    mpfr_set_d(point->im, view->matrix.yx * x - view->matrix.yy * y, MPFR_RNDN);
    scale_by_pixel(point, scene);
    mpfr_add(point->re, point->re, view->re, MPFR_RNDN);
    mpfr_add(point->im, point->im, view->im, MPFR_RNDN);
}

// Spoils `derivative`.
static Exact describe(const Scene *scene, uint64_t count, const Big *z, Big *derivative)
{
    scale_by_pixel(derivative, scene);
    big_invert(derivative);
    double logarithm = log(big_modulus(z));
    big_multiply(derivative, z);
    double re = mpfr_get_d(derivative->re, MPFR_RNDN) * logarithm;
    double im = mpfr_get_d(derivative->im, MPFR_RNDN) * logarithm;
    Matrix m = scene->view->matrix;
    double determinant = m.xx * m.yy - m.xy * m.yx;
    return (Exact){count, fmax(1 - log2(logarithm / log(scene->escape_radius)), 0),
                   (m.yy * re - m.xy * im) / determinant, (m.yx * re - m.xx * im) / determinant,
                   hypot(re, im)};
}

Exact oracle_at(const Scene *scene, double x, double y)
{
    const View *view = scene->view;
    // The critical point squares the distances between a Julia set's points.
    mpfr_prec_t bits =
        (view->zoom.exponent > 0 ? view->zoom.exponent : 0) * (1 + view->is_julia) + SPARE_BITS;
    Big z, c, derivative, rounded_z;
    big_init(&z, bits, 0);
    big_init(&c, bits, 0);
    big_init(&derivative, DERIVATIVE_BITS, view->is_julia);
    big_init(&rounded_z, DERIVATIVE_BITS, 0);
    set_point(view->is_julia ? &z : &c, scene, x, y);
    if (view->is_julia)
        big_set(&c, view->julia_re, view->julia_im);
    uint64_t count = 0;
    Magnitude none = magnitude_make(1, INT32_MIN / 4); // not 0, so that squaring cannot overflow an exponent
    Magnitude disc = magnitude_divide(magnitude_make(4 * DISC_PIXELS / scene->height, 0), view->zoom);
    Magnitude spread = view->is_julia ? disc : none; // bounds the image of that disc about the point
    for (uint64_t n = 1; n <= scene->limit && count == 0; n++) {
        if (spread.exponent <= 0) {
            Magnitude growth = magnitude_add(magnitude_scale(big_magnitude(&z), 2), spread);
            spread = magnitude_add(magnitude_multiply(spread, growth), view->is_julia ? none : disc);
        }
        step(&z, &derivative, &rounded_z, &c, !view->is_julia);
        if (big_modulus(&z) > scene->escape_radius)
            count = n;
    }
    Exact exact = count ? describe(scene, count, &z, &derivative)
                        : (Exact){.clearance = spread.exponent <= 0 ? DISC_PIXELS : 0};
    big_clear(&z);
    big_clear(&c);
    big_clear(&derivative);
    big_clear(&rounded_z);
    return exact;
}

// Moves c by one Newton step toward the nucleus, and sets the minibrot's complex size.
static void approach_nucleus(Big *c, Big *size, int period)
{
    Big z, derivative, rounded_z;
    big_init(&z, mpfr_get_prec(c->re), 0);
    big_init(&derivative, mpfr_get_prec(c->re), 0);
    big_init(&rounded_z, mpfr_get_prec(c->re), 0);
    mpfr_set_ui(size->re, 1, MPFR_RNDN);
    mpfr_set_zero(size->im, 1);
    for (int n = 0; n < period; n++) {
        if (n > 0) {
            big_multiply(size, &z);
            big_shift(size, 1);
        }
        step(&z, &derivative, &rounded_z, c, 1);
    }
    big_multiply(size, &derivative);
    big_invert(size);
    big_invert(&derivative);
    big_multiply(&z, &derivative);
    mpfr_sub(c->re, c->re, z.re, MPFR_RNDN);
    mpfr_sub(c->im, c->im, z.im, MPFR_RNDN);
    big_clear(&z);
    big_clear(&derivative);
    big_clear(&rounded_z);
}

void oracle_frame_minibrot(View *view, int period, double re, double im, Magnitude zoom)
{
    mpfr_prec_t bits = 2 * (view->zoom.exponent + SPARE_BITS);
    Big c, size, offset;
    big_init(&c, bits, 0);
    big_init(&size, bits, 0);
    big_init(&offset, bits, re);
    big_set(&c, view->re, view->im);
    for (int i = 0; i < NEWTON_STEPS; i++)
        approach_nucleus(&c, &size, period);
    mpfr_set_d(offset.im, im, MPFR_RNDN);
    big_multiply(&offset, &size);
    big_add(&c, &offset);
    mpfr_swap(view->re, c.re);
    mpfr_swap(view->im, c.im);

    mpfr_hypot(offset.re, size.re, size.im, MPFR_RNDN);
    int exponent = (int)mpfr_get_exp(offset.re);
    big_shift(&size, -exponent);
    double modulus = big_modulus(&size);
    double cosine = mpfr_get_d(size.re, MPFR_RNDN) / modulus;
    double sine = mpfr_get_d(size.im, MPFR_RNDN) / modulus;
    view->matrix = (Matrix){cosine, -sine, sine, cosine};
    view->zoom = magnitude_divide(zoom, magnitude_make(modulus, exponent));
    big_clear(&c);
    big_clear(&size);
    big_clear(&offset);
}
