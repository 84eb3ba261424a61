// Complex numbers in the leading part of a Real, which is enough for small corrections.
#pragma once

#include "kernels/number/complex.h"

typedef struct RoughComplex {
    Rough re, im;
} RoughComplex;

KERNEL_INLINE RoughComplex rough_complex_make(Rough re, Rough im)
{
    RoughComplex z = {re, im};
    return z;
}

KERNEL_INLINE RoughComplex rough_complex_zero(void)
{
    return rough_complex_make(rough_of(0), rough_of(0));
}

KERNEL_INLINE RoughComplex complex_rough(Complex a)
{
    return rough_complex_make(real_rough(a.re), real_rough(a.im));
}

KERNEL_INLINE RoughComplex rough_complex_multiply(RoughComplex a, RoughComplex b)
{
    return rough_complex_make(rough_fma(a.re, b.re, rough_negate(rough_multiply(a.im, b.im))),
                              rough_fma(a.re, b.im, rough_multiply(a.im, b.re)));
}

// ab + c
KERNEL_INLINE RoughComplex rough_complex_fma(RoughComplex a, RoughComplex b, RoughComplex c)
{
    return rough_complex_make(rough_fma(a.re, b.re, rough_fma(rough_negate(a.im), b.im, c.re)),
                              rough_fma(a.re, b.im, rough_fma(a.im, b.re, c.im)));
}
