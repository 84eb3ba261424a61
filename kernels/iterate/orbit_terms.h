// The term that one iterate gives each average. The loops use these, and so do the sums that skips carry.
#pragma once

#include "kernels/iterate/statistics_method.h"
#include "kernels/number/wide.h"

#include <math.h>

#if defined(__CUDA_ARCH__) && REAL_TYPE != REAL_DOUBLE
KERNEL_INLINE float quick_inverse_root(float x)
{
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

KERNEL_INLINE float quick_inverse(float x)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}
#else
#define quick_inverse_root(x) (1 / ROUGH(sqrt)(x))
#define quick_inverse(x) (1 / (x))
#endif

#define TINY_ROUGH ((Rough)1e-37)
#define DIP_NORM 0.000244140625F // 2^-12: an iterate with a smaller squared modulus is a dip

// A number as a direction and a size. Zero has neither.
typedef struct Polar {
    Rough x, y;
    Rough modulus; // at most about 2^40, and 0 where it underflows
} Polar;

// An iterate z, and w, which is the next one less c.
typedef struct Iterate {
    Polar z;
    Rough w_x, w_y; // the direction of w
    int32_t degree; // |w| is this power of |z|
    Rough inverse;  // 1 / |z| is this times 2^-exponent
    int32_t exponent;
} Iterate;

// z * 2^exponent under z^2 + c. The mantissa lies between 2^-95 and 2^31, and is normalised unless the
// exponent is 0.
KERNEL_INLINE Iterate iterate_make(Complex z, int32_t exponent)
{
    const Rough lift = (Rough)4294967296.0; // keeps a float's square in range
    Rough x = real_rough(z.re) * lift;
    Rough y = real_rough(z.im) * lift;
    Rough norm = rough_fma(x, x, rough_fma(y, y, TINY_ROUGH));
    Rough inverse = quick_inverse_root(norm);
    Iterate iterate;
    iterate.z.x = x * inverse;
    iterate.z.y = y * inverse;
    iterate.z.modulus = norm * inverse / lift * rough_power_of_two(exponent < 38 ? exponent : 38);
    iterate.w_x = (iterate.z.x + iterate.z.y) * (iterate.z.x - iterate.z.y);
    iterate.w_y = 2 * iterate.z.x * iterate.z.y;
    iterate.degree = 2;
    iterate.inverse = inverse * lift;
    iterate.exponent = exponent;
    return iterate;
}

KERNEL_INLINE Rough rough_root(Rough x)
{
    return x * quick_inverse_root(x + TINY_ROUGH);
}

KERNEL_INLINE Rough iterate_w_modulus(const Iterate *iterate)
{
    Rough modulus = iterate->z.modulus * iterate->z.modulus;
    NOT_UNROLLED
    for (int32_t power = 2; power < iterate->degree; power++)
        modulus *= iterate->z.modulus;
    return ROUGH(fmin)(modulus, (Rough)1e12);
}

// 1/2 + 1/2 sin(s arg z)
KERNEL_INLINE Rough stripe_term(const StatisticsMethod *method, Polar z)
{
    Rough square = z.x * z.x;
    Rough sum = method->stripe_terms[0];
    UNROLLED
    for (int i = 1; i < STRIPE_TERMS; i++)
        sum = rough_fma(sum, square, method->stripe_terms[i]);
    return rough_fma(sum * z.y, method->settings.stripes & 1 ? (Rough)0.5 : z.x / 2, (Rough)0.5);
}

// Where |w + c| lies between the least and the most that |w| and |c| allow, in a form that does not cancel.
KERNEL_INLINE Rough triangle_term(const Iterate *iterate, Polar c)
{
    Rough w = iterate_w_modulus(iterate);
    Rough ratio = ROUGH(fmin)(w, c.modulus) * quick_inverse(ROUGH(fmax)(w, c.modulus) + TINY_ROUGH);
    Rough agreement = rough_square_sum(iterate->w_x + c.x, iterate->w_y + c.y) / 2; // 1 + cos of their angle
    Rough gap = ROUGH(fmax)(1 - ratio, (Rough)0);
    return agreement * quick_inverse(rough_root(gap * gap + 2 * ratio * agreement) + gap + TINY_ROUGH);
}

// |arg v| / pi for v = z + w + c, which under z^2 + c is the turn that the orbit takes two steps on. The
// angle of a small v changes far faster than z does, so there the term tends to a half. A dip is all
// that varies beside a deep minibrot, and leaves v at c, so its term tends to (1 + cos arg z) / 2.
KERNEL_INLINE Rough curvature_term(const Iterate *iterate, Polar c)
{
    Rough w = iterate_w_modulus(iterate);
    Rough x = iterate->z.x * iterate->z.modulus + iterate->w_x * w + c.x * c.modulus;
    Rough y = iterate->z.y * iterate->z.modulus + iterate->w_y * w + c.y * c.modulus;
    Rough norm = rough_square_sum(x, y);
    Rough turn = ROUGH(atan2)(ROUGH(fabs)(y), x) * (Rough)0.31830988618379067;
    Rough swing = (turn - (Rough)0.5) * norm * quick_inverse(norm + (Rough)0.0625);
    Rough dip = quick_inverse(1 + iterate->z.modulus * iterate->z.modulus / DIP_NORM);
    return (Rough)0.5 + swing + (iterate->z.x / 2 - swing) * dip;
}

// `average` counts from the stripes, as their features do.
KERNEL_INLINE Rough average_term(const StatisticsMethod *method, int average, const Iterate *iterate, Polar c)
{
    return average == 0   ? stripe_term(method, iterate->z)
           : average == 1 ? triangle_term(iterate, c)
                          : curvature_term(iterate, c);
}

KERNEL_INLINE bool wants_average(const StatisticsMethod *method, int average)
{
    return (method->settings.features & FEATURE_STRIPES << average) != 0;
}
