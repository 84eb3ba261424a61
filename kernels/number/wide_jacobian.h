// Jacobians with a 32-bit exponent that all four entries share, as wide.h has for complex numbers.
#pragma once

#include "kernels/number/jacobian.h"
#include "kernels/number/wide.h"

typedef struct WideJacobian {
    Jacobian mantissa;
    int32_t exponent;
} WideJacobian;

KERNEL_INLINE WideJacobian wide_jacobian_make(Jacobian mantissa, int32_t exponent)
{
    WideJacobian wide = {mantissa, exponent};
    return wide;
}

// The identity times 2^exponent, which with WIDE_ZERO is as good as 0.
KERNEL_INLINE WideJacobian wide_jacobian_unit(int32_t exponent)
{
    return wide_jacobian_make(jacobian_make(complex_from_rough(1, 0), complex_from_rough(0, 1)), exponent);
}

KERNEL_INLINE WideJacobian wide_jacobian_normalise(WideJacobian a)
{
    Rough size = jacobian_size(a.mantissa);
    int32_t exponent = size == 0 ? WIDE_ZERO : exponent_max(a.exponent + rough_exponent(size), WIDE_ZERO);
    return wide_jacobian_make(jacobian_scale(a.mantissa, rough_normaliser(size)), exponent);
}

KERNEL_INLINE Jacobian wide_jacobian_at(WideJacobian a, int32_t exponent)
{
    return jacobian_scale(a.mantissa, rough_power_of_two(a.exponent - exponent));
}

// Normalised, as is the next.
KERNEL_INLINE WideJacobian wide_jacobian_sum(WideJacobian a, WideJacobian b)
{
    int32_t exponent = exponent_max(a.exponent, b.exponent);
    return wide_jacobian_normalise(wide_jacobian_make(
        jacobian_add(wide_jacobian_at(a, exponent), wide_jacobian_at(b, exponent)), exponent));
}

// b, and then a.
KERNEL_INLINE WideJacobian wide_jacobian_product(WideJacobian a, WideJacobian b)
{
    Jacobian product =
        jacobian_make(jacobian_apply(a.mantissa, b.mantissa.x), jacobian_apply(a.mantissa, b.mantissa.y));
    return wide_jacobian_normalise(wide_jacobian_make(product, a.exponent + b.exponent));
}

// ax + by
KERNEL_INLINE Wide wide_jacobian_combine(WideJacobian a, Wide x, WideJacobian b, Wide y)
{
    int32_t exponent =
        exponent_max(exponent_max(a.exponent + x.exponent, b.exponent + y.exponent), WIDE_ZERO);
    Complex second = jacobian_apply(b.mantissa, wide_at(y, exponent - b.exponent));
    return wide_make(jacobian_fma(a.mantissa, wide_at(x, exponent - a.exponent), second), exponent);
}
