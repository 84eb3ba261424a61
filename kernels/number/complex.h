// Complex arithmetic on Real, whether scalar or SIMD.
#pragma once

#if defined(VECTOR_BITS)
#include "kernels/number/vector_real.h"
#else
#include "kernels/number/real.h"
#endif

// ab + (cd + e)
KERNEL_INLINE Real real_fma_twice(Real a, Real b, Real c, Real d, Real e)
{
#if !defined(VECTOR_BITS) && REAL_TYPE == REAL_PAIR // the two sums then overlap, in half the time
    return real_fma(a, b, pair_raw_sum(pair_raw_product(c, d), e));
#else
    return real_fma(a, b, real_fma(c, d, e));
#endif
}

KERNEL_INLINE Complex complex_make(Real re, Real im)
{
    Complex z = {re, im};
    return z;
}

KERNEL_INLINE Complex complex_add(Complex a, Complex b)
{
    return complex_make(real_add(a.re, b.re), real_add(a.im, b.im));
}

KERNEL_INLINE Complex complex_scale(Complex a, Rough power_of_two)
{
    return complex_make(real_scale(a.re, power_of_two), real_scale(a.im, power_of_two));
}

// 2a + b
KERNEL_INLINE Complex complex_twice_plus(Complex a, Complex b)
{
    return complex_make(real_twice_plus(a.re, b.re), real_twice_plus(a.im, b.im));
}

KERNEL_INLINE Complex complex_multiply(Complex a, Complex b)
{
    return complex_make(real_fma(a.re, b.re, real_negate(real_multiply(a.im, b.im))),
                        real_fma(a.re, b.im, real_multiply(a.im, b.re)));
}

// ab + c
KERNEL_INLINE Complex complex_fma(Complex a, Complex b, Complex c)
{
    return complex_make(real_fma_twice(a.re, b.re, real_negate(a.im), b.im, c.re),
                        real_fma_twice(a.re, b.im, a.im, b.re, c.im));
}

KERNEL_INLINE Complex complex_square(Complex a)
{
    return complex_make(real_fma(a.re, a.re, real_negate(real_multiply(a.im, a.im))),
                        real_multiply(real_add(a.re, a.re), a.im));
}

// a^2 + c
KERNEL_INLINE Complex complex_square_plus(Complex a, Complex c)
{
    return complex_make(real_fma_twice(a.re, a.re, real_negate(a.im), a.im, c.re),
                        real_fma(real_twice(a.re), a.im, c.im));
}

KERNEL_INLINE Complex complex_select(Mask mask, Complex if_set, Complex otherwise)
{
    return complex_make(real_select(mask, if_set.re, otherwise.re),
                        real_select(mask, if_set.im, otherwise.im));
}

// |a|^2
KERNEL_INLINE Rough complex_norm(Complex a)
{
    return rough_square_sum(real_rough(a.re), real_rough(a.im));
}

// max(|re|, |im|), which unlike the norm cannot underflow.
KERNEL_INLINE Rough complex_size(Complex a)
{
    return rough_larger(real_rough(a.re), real_rough(a.im));
}

// Whether b differs from a by no more than a few of its roundings.
KERNEL_INLINE Mask is_within_rounding(Complex a, Complex b)
{
    Rough gap = complex_size(complex_add(a, complex_make(real_negate(b.re), real_negate(b.im))));
    return rough_at_most(gap, rough_multiply(complex_size(a), rough_power_of_two(index_of(2 - REAL_BITS))));
}
