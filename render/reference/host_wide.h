// The kernels' wide numbers and skips, in the doubles that tables are built in.
#pragma once

#define REAL_TYPE REAL_DOUBLE
#define REAL_UNFUSED
#include "kernels/iterate/orbit.h"
#include "kernels/iterate/skip.h"

#include "render/view/magnitude.h"

static inline Wide wide_product(Wide a, Wide b)
{
    return wide_normalise(wide_multiply(a, b));
}

static inline Wide wide_sum(Wide a, Wide b)
{
    return wide_normalise(wide_add(a, b));
}

static inline Wide wide_inverse(Wide a)
{
    double norm = complex_norm(a.mantissa);
    return wide_normalise(wide_make(complex_make(a.mantissa.re / norm, -a.mantissa.im / norm), -a.exponent));
}

static inline Magnitude wide_modulus(Wide a)
{
    return magnitude_make(sqrt(complex_norm(a.mantissa)), a.exponent);
}

// Whether |a| < |b| * 2^shift, for normalised numbers.
static inline bool wide_is_below(Wide a, Wide b, int32_t shift)
{
    int32_t gap = a.exponent - b.exponent - shift;
    if (gap < -1 || gap > 1)
        return gap < 0;
    return complex_norm(complex_shift(a.mantissa, gap)) < complex_norm(b.mantissa);
}

// Hugely negative, but finite, for zero.
static inline double log2_modulus(Wide a)
{
    double norm = complex_norm(a.mantissa);
    return (norm == 0 ? 0 : log2(norm) / 2) + a.exponent;
}

static inline Wide wide_from_magnitude(Magnitude a)
{
    return wide_normalise(wide_make(complex_make(a.mantissa, 0), a.exponent));
}
