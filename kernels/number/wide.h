// Complex numbers with a 32-bit exponent that both parts share. Only wide_normalise normalises: callers
// do so before a mantissa can drift out of range.
#pragma once

#include "kernels/number/complex.h"

typedef struct Wide {
    Complex mantissa;
    int32_t exponent;
} Wide;

KERNEL_INLINE int32_t exponent_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

KERNEL_INLINE Complex complex_from_rough(Rough re, Rough im)
{
    return complex_make(real_from_rough(re), real_from_rough(im));
}

KERNEL_INLINE Complex complex_from_numbers(const Number parts[2])
{
    return complex_make(real_from_number(parts[0]), real_from_number(parts[1]));
}

KERNEL_INLINE Complex complex_negate(Complex a)
{
    return complex_make(real_negate(a.re), real_negate(a.im));
}

// a * 2^exponent, for exponent <= ROUGH_BIAS.
KERNEL_INLINE Complex complex_shift(Complex a, int32_t exponent)
{
    return complex_scale(a, rough_power_of_two(exponent));
}

KERNEL_INLINE Wide wide_make(Complex mantissa, int32_t exponent)
{
    Wide wide = {mantissa, exponent};
    return wide;
}

KERNEL_INLINE Wide wide_zero(void)
{
    return wide_make(complex_from_rough(0, 0), WIDE_ZERO);
}

KERNEL_INLINE Wide wide_one(void)
{
    return wide_make(complex_from_rough(1, 0), 0);
}

KERNEL_INLINE Wide wide_from_number(const WideNumber *number)
{
    return wide_make(complex_make(real_from_number(number->re), real_from_number(number->im)),
                     number->exponent);
}

// Brings the larger part into [1, 2). Zero, and anything as small, gets the exponent WIDE_ZERO.
KERNEL_INLINE Wide wide_normalise(Wide a)
{
    Rough size = complex_size(a.mantissa);
    int32_t shift = rough_exponent(size);
    int32_t exponent = size == 0 ? WIDE_ZERO : exponent_max(a.exponent + shift, WIDE_ZERO);
    return wide_make(complex_shift(a.mantissa, -shift), exponent);
}

// The mantissa that `a` has at an exponent that is not far below its own.
KERNEL_INLINE Complex wide_at(Wide a, int32_t exponent)
{
    return complex_shift(a.mantissa, a.exponent - exponent);
}

KERNEL_INLINE Wide wide_add(Wide a, Wide b)
{
    int32_t exponent = exponent_max(a.exponent, b.exponent);
    return wide_make(complex_add(wide_at(a, exponent), wide_at(b, exponent)), exponent);
}

KERNEL_INLINE Wide wide_multiply(Wide a, Wide b)
{
    return wide_make(complex_multiply(a.mantissa, b.mantissa), a.exponent + b.exponent);
}

KERNEL_INLINE Wide wide_twice(Wide a)
{
    return wide_make(a.mantissa, a.exponent + 1);
}

// ax + by
KERNEL_INLINE Wide wide_combine(Wide a, Wide x, Wide b, Wide y)
{
    int32_t exponent =
        exponent_max(exponent_max(a.exponent + x.exponent, b.exponent + y.exponent), WIDE_ZERO);
    Complex second = complex_multiply(b.mantissa, wide_at(y, exponent - b.exponent));
    return wide_make(complex_fma(a.mantissa, wide_at(x, exponent - a.exponent), second), exponent);
}
