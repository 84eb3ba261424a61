// What a skip computes and how far it can be trusted, and the same for one skip followed by another.
#pragma once

#include "render/reference/host_wide.h"

// A non-negative real, like Magnitude but inline and normalised only on request.
typedef struct Size {
    double mantissa;
    int32_t exponent;
} Size;

// A skip's nonlinearity is at most |q| * q + |dc| * dc: the sum, over its steps after the first, of d^2 in
// proportion to 2Zd. The k-th coefficient of its series is at most the k-th power of `q`.
typedef struct SkipErrors {
    Size q, dc;
} SkipErrors;

typedef struct SkipTerms {
    Wide z, a, b;
    SkipErrors errors;
    Complex series[SERIES_TERMS]; // in x = q * 2^errors.q.exponent
    uint64_t length;
} SkipTerms;

static inline Size size_of(Wide a)
{
    return (Size){sqrt(complex_norm(a.mantissa)), a.exponent};
}

static inline Size size_multiply(Size a, Size b)
{
    return (Size){a.mantissa * b.mantissa, exponent_max(a.exponent + b.exponent, WIDE_ZERO)};
}

static inline Size size_add(Size a, Size b)
{
    int32_t exponent = exponent_max(a.exponent, b.exponent);
    return (Size){a.mantissa * rough_power_of_two(a.exponent - exponent) +
                      b.mantissa * rough_power_of_two(b.exponent - exponent),
                  exponent};
}

static inline Size size_normalise(Size a)
{
    Wide wide = wide_normalise(wide_make(complex_make(a.mantissa, 0), a.exponent));
    return (Size){wide.mantissa.re, wide.exponent};
}

// Even a single step counts as nonlinear by 1, so that it too wants a small q: skips do not test for escape.
static inline SkipTerms terms_of_point(Wide z)
{
    return (SkipTerms){.z = z, .a = wide_one(), .b = wide_one(), .errors = {{1, 0}, {1, 0}}, .length = 1};
}

// Follows w = x (1 + s1 x + s2 x^2 + s3 x^3) by w (1 + g1 w + g2 w^2 + g3 w^3). NULL `higher` means g2 = g3 =
// 0.
static inline void series_compose(Complex *s, Complex g1, const Complex *higher)
{
    s[2] = complex_fma(g1, complex_square_plus(s[0], complex_add(s[1], s[1])), s[2]);
    s[1] = complex_fma(complex_add(g1, g1), s[0], s[1]);
    if (higher) {
        s[2] = complex_add(complex_fma(higher[0], complex_twice_plus(s[0], s[0]), s[2]), higher[1]);
        s[1] = complex_add(s[1], higher[0]);
    }
    s[0] = complex_add(s[0], g1);
}

// `y_is_point` says that y is a single step, with A = B = 1 and no series.
static inline void terms_extend(SkipTerms *x, const SkipTerms *y, bool y_is_point)
{
    Wide twice_z = wide_twice(y->z);
    double inverse_norm = 1 / complex_norm(twice_z.mantissa);
    Size per_d = {sqrt(inverse_norm), -twice_z.exponent};
    if (!y_is_point) {
        per_d = size_add(per_d, size_multiply(y->errors.q, size_of(twice_z)));
        x->errors.dc = size_add(x->errors.dc, y->errors.dc);
    }
    int32_t old_scale = x->errors.q.exponent;
    x->errors.q = size_normalise(size_add(x->errors.q, size_multiply(size_of(x->a), per_d)));
    x->errors.dc = size_normalise(size_add(x->errors.dc, size_multiply(size_of(x->b), per_d)));

    int32_t scale = x->errors.q.exponent;
    for (int term = 0; term < SERIES_TERMS; term++)
        x->series[term] = complex_shift(x->series[term], (old_scale - scale) * (term + 1));
    Complex inverse = complex_make(twice_z.mantissa.re * inverse_norm, -twice_z.mantissa.im * inverse_norm);
    series_compose(x->series, wide_at(wide_multiply(x->a, wide_make(inverse, -twice_z.exponent)), scale),
                   NULL);
    x->a = wide_multiply(x->a, twice_z);
    x->b = wide_multiply(x->b, twice_z);
    if (!y_is_point) {
        Complex ratio = wide_at(x->a, scale - y->errors.q.exponent); // of y's x to this one's
        Complex square = complex_multiply(ratio, ratio);
        Complex higher[] = {complex_multiply(y->series[1], square),
                            complex_multiply(y->series[2], complex_multiply(square, ratio))};
        series_compose(x->series, complex_multiply(y->series[0], ratio), higher);
        x->a = wide_multiply(x->a, y->a);
        x->b = wide_multiply(x->b, y->a);
    }
    x->a = wide_normalise(x->a);
    x->b = wide_sum(x->b, y->b);
    x->length += y->length;
}
