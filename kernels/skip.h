// An entry of the skip table in the number type Real.
#pragma once

#include "kernels/method.h"
#include "kernels/wide.h"

typedef struct Skip {
    ALIGNED(16) SkipLinks links;
    Complex z, a, b; // mantissas; z is the reference's value where the skip starts
} Skip;

KERNEL_INLINE Wide skip_z(const Skip *skip)
{
    return wide_make(skip->z, skip->links.z_exponent);
}

KERNEL_INLINE Wide skip_a(const Skip *skip)
{
    return wide_make(skip->a, skip->links.a_exponent);
}

KERNEL_INLINE Wide skip_b(const Skip *skip)
{
    return wide_make(skip->b, skip->links.b_exponent);
}
