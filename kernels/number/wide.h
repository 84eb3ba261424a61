// Complex numbers with a 32-bit exponent that both parts share. Only wide_normalise normalises: callers
// do so before a mantissa can drift out of range.
#pragma once

#include "kernels/number/complex.h"

typedef struct Wide {
    Complex mantissa;
    Index exponent;
} Wide;

KERNEL_INLINE Complex complex_from_rough(Rough re, Rough im)
{
    return complex_make(real_from_rough(re), real_from_rough(im));
}

KERNEL_INLINE Complex complex_negate(Complex a)
{
    return complex_make(real_negate(a.re), real_negate(a.im));
}

// a * 2^exponent, for exponent <= ROUGH_BIAS.
KERNEL_INLINE Complex complex_shift(Complex a, Index exponent)
{
    return complex_scale(a, rough_power_of_two(exponent));
}

KERNEL_INLINE Wide wide_make(Complex mantissa, Index exponent)
{
    Wide wide = {mantissa, exponent};
    return wide;
}

KERNEL_INLINE Wide wide_zero(void)
{
    return wide_make(complex_from_rough(rough_of(0), rough_of(0)), index_of(WIDE_ZERO));
}

KERNEL_INLINE Wide wide_one(void)
{
    return wide_make(complex_from_rough(rough_of(1), rough_of(0)), index_of(0));
}

#if !defined(VECTOR_BITS)
KERNEL_INLINE Complex complex_from_numbers(const Number parts[2])
{
    return complex_make(real_from_number(parts[0]), real_from_number(parts[1]));
}

KERNEL_INLINE Wide wide_from_number(const WideNumber *number)
{
    return wide_make(complex_make(real_from_number(number->re), real_from_number(number->im)),
                     number->exponent);
}
#endif

KERNEL_INLINE Wide wide_select(Mask mask, Wide if_set, Wide otherwise)
{
    return wide_make(complex_select(mask, if_set.mantissa, otherwise.mantissa),
                     index_select(mask, if_set.exponent, otherwise.exponent));
}

// Brings the larger part into [1, 2). Zero, and anything as small, gets the exponent WIDE_ZERO.
KERNEL_INLINE Wide wide_normalise(Wide a)
{
    Rough size = complex_size(a.mantissa);
    Index shift = rough_exponent(size);
    Index exponent = index_select(rough_at_most(size, rough_of(0)), index_of(WIDE_ZERO),
                                  exponent_max(index_sum(a.exponent, shift), index_of(WIDE_ZERO)));
    return wide_make(complex_shift(a.mantissa, index_difference(index_of(0), shift)), exponent);
}

// The mantissa that `a` has at an exponent that is not far below its own.
KERNEL_INLINE Complex wide_at(Wide a, Index exponent)
{
    return complex_shift(a.mantissa, index_difference(a.exponent, exponent));
}

KERNEL_INLINE Wide wide_add(Wide a, Wide b)
{
    Index exponent = exponent_max(a.exponent, b.exponent);
    return wide_make(complex_add(wide_at(a, exponent), wide_at(b, exponent)), exponent);
}

KERNEL_INLINE Wide wide_multiply(Wide a, Wide b)
{
    return wide_make(complex_multiply(a.mantissa, b.mantissa), index_sum(a.exponent, b.exponent));
}

KERNEL_INLINE Wide wide_twice(Wide a)
{
    return wide_make(a.mantissa, index_add(a.exponent, 1));
}

// ax + by
KERNEL_INLINE Wide wide_combine(Wide a, Wide x, Wide b, Wide y)
{
    Index exponent =
        exponent_max(exponent_max(index_sum(a.exponent, x.exponent), index_sum(b.exponent, y.exponent)),
                     index_of(WIDE_ZERO));
    Complex second = complex_multiply(b.mantissa, wide_at(y, index_difference(exponent, b.exponent)));
    return wide_make(complex_fma(a.mantissa, wide_at(x, index_difference(exponent, a.exponent)), second),
                     exponent);
}
