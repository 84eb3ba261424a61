// The oracles' complex numbers, which share no arithmetic with the engine.
#pragma once

#include "render/view/scene.h"

#include <math.h>

enum { SPARE_BITS = 96, DERIVATIVE_BITS = 60 };

#define DISC_PIXELS 0.125

typedef struct Big {
    mpfr_t re, im;
    mpfr_t scratch[2];
} Big;

static inline void big_init(Big *z, mpfr_prec_t bits, double value)
{
    mpfr_inits2(bits, z->re, z->im, z->scratch[0], z->scratch[1], (mpfr_ptr)NULL);
    mpfr_set_d(z->re, value, MPFR_RNDN);
    mpfr_set_zero(z->im, 1);
}

static inline void big_clear(Big *z)
{
    mpfr_clears(z->re, z->im, z->scratch[0], z->scratch[1], (mpfr_ptr)NULL);
}

static inline void big_set(Big *z, mpfr_srcptr re, mpfr_srcptr im)
{
    mpfr_set(z->re, re, MPFR_RNDN);
    mpfr_set(z->im, im, MPFR_RNDN);
}

static inline void big_add(Big *z, const Big *a)
{
    mpfr_add(z->re, z->re, a->re, MPFR_RNDN);
    mpfr_add(z->im, z->im, a->im, MPFR_RNDN);
}

static inline void big_shift(Big *z, int bits)
{
    mpfr_mul_2si(z->re, z->re, bits, MPFR_RNDN);
    mpfr_mul_2si(z->im, z->im, bits, MPFR_RNDN);
}

// `a` may be `z`.
static inline void big_multiply(Big *z, const Big *a)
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

static inline void big_invert(Big *z)
{
    mpfr_fmma(z->scratch[0], z->re, z->re, z->im, z->im, MPFR_RNDN);
    mpfr_div(z->re, z->re, z->scratch[0], MPFR_RNDN);
    mpfr_div(z->im, z->im, z->scratch[0], MPFR_RNDN);
    mpfr_neg(z->im, z->im, MPFR_RNDN);
}

static inline Magnitude big_magnitude(const Big *z)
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

static inline double big_modulus(const Big *z)
{
    return magnitude_to_double(big_magnitude(z));
}

static inline void scale_by_pixel(Big *z, const Scene *scene)
{
    mpfr_ptr parts[] = {z->re, z->im};
    for (int i = 0; i < 2; i++) {
        mpfr_div_d(parts[i], parts[i], scene->view->zoom.mantissa, MPFR_RNDN);
        mpfr_div_si(parts[i], parts[i], scene->height, MPFR_RNDN);
    }
    big_shift(z, 2 - scene->view->zoom.exponent);
}

static inline void set_point(Big *point, const Scene *scene, double x, double y)
{
    const View *view = scene->view;
    mpfr_set_d(point->re, view->matrix.xx * x - view->matrix.xy * y, MPFR_RNDN);
    mpfr_set_d(point->im, view->matrix.yx * x - view->matrix.yy * y, MPFR_RNDN);
    scale_by_pixel(point, scene);
    mpfr_add(point->re, point->re, view->re, MPFR_RNDN);
    mpfr_add(point->im, point->im, view->im, MPFR_RNDN);
}
