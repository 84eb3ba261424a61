// Real 2x2 matrices, which take the place of complex derivatives where a formula folds.
#pragma once

#include "kernels/number/complex.h"

// The images of 1 and of i.
typedef struct Jacobian {
    Complex x, y;
} Jacobian;

KERNEL_INLINE Jacobian jacobian_make(Complex x, Complex y)
{
    Jacobian jacobian = {x, y};
    return jacobian;
}

// a v + w
KERNEL_INLINE Complex jacobian_fma(Jacobian a, Complex v, Complex w)
{
    return complex_make(real_fma(a.x.re, v.re, real_fma(a.y.re, v.im, w.re)),
                        real_fma(a.x.im, v.re, real_fma(a.y.im, v.im, w.im)));
}

KERNEL_INLINE Complex jacobian_apply(Jacobian a, Complex v)
{
    return complex_make(real_fma(a.x.re, v.re, real_multiply(a.y.re, v.im)),
                        real_fma(a.x.im, v.re, real_multiply(a.y.im, v.im)));
}

// The matrix followed by a multiplication by z.
KERNEL_INLINE Jacobian jacobian_times(Jacobian a, Complex z)
{
    return jacobian_make(complex_multiply(z, a.x), complex_multiply(z, a.y));
}

KERNEL_INLINE Jacobian jacobian_add(Jacobian a, Jacobian b)
{
    return jacobian_make(complex_add(a.x, b.x), complex_add(a.y, b.y));
}

KERNEL_INLINE Jacobian jacobian_scale(Jacobian a, Rough power_of_two)
{
    return jacobian_make(complex_scale(a.x, power_of_two), complex_scale(a.y, power_of_two));
}

// The largest entry's size.
KERNEL_INLINE Rough jacobian_size(Jacobian a)
{
    return rough_larger(complex_size(a.x), complex_size(a.y));
}
