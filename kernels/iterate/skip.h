// An entry of the skip table in the number type Real.
#pragma once

#include "kernels/iterate/method.h"
#include "kernels/number/fused.h"
#include "kernels/number/wide.h"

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

KERNEL_INLINE bool skip_is_usable(const Method *method, const Skip *skip, Wide q, Wide dc, bool is_watched)
{
    int32_t q_limit = is_watched ? method->statistics.q_limit : method->q_limit;
    return mask_and(q.exponent + skip->links.q_scale <= q_limit,
                    dc.exponent + skip->links.dc_scale <= method->dc_limit);
}

// s1 x + s2 x^2 + s3 x^3 for a usable skip, or what takes its place in the derivative.
KERNEL_INLINE Complex skip_series(const Skip *skip, Wide q, bool derivative)
{
    // A smaller x is as good as 0, and would give subnormal numbers, which a CPU is slow at.
    Complex x = complex_shift(q.mantissa, exponent_max(q.exponent + skip->links.q_scale, -60));
    float x_re = (float)real_rough(x.re);
    float x_im = (float)real_rough(x.im);
    float re = 0;
    float im = 0;
    UNROLLED
    for (int term = SERIES_TERMS - 1; term >= 0; term--) {
        float weight = derivative ? (float)term + 2 : 1;
        float s_re = weight * skip->links.series[term][0];
        float s_im = weight * skip->links.series[term][1];
        float next_re = term == SERIES_TERMS - 1 ? s_re : fused_float(re, x_re, fused_float(-im, x_im, s_re));
        im = term == SERIES_TERMS - 1 ? s_im : fused_float(re, x_im, fused_float(im, x_re, s_im));
        re = next_re;
    }
    return complex_from_rough(fused_float(re, x_re, -(im * x_im)), fused_float(re, x_im, im * x_re));
}
