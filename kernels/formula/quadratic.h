// Single steps of z <- z^2 + c, direct and perturbed, for scalars, SIMD vectors and CUDA threads.
#pragma once

#include "kernels/channels.h"
#include "kernels/number/rough_complex.h"

// What a step works on: one sample, or a vector of them. Its Reals come before `at`, and Indexes after.
typedef struct Lane {
    Complex value;      // z when direct, d when perturbed
    Complex constant;   // c when direct, dc when perturbed
    Complex derivative; // the derivative's mantissa
    Real unit;          // the 1 that each step adds to the derivative, at that mantissa's scale
    Rough floor;        // a smaller d has lost bits to underflow
    Rough norm;         // the largest squared modulus that z may have
    Index at;           // the orbit point
    Index chunks;       // counts the chunks that were kept
} Lane;

enum { LANE_INDICES = 2 };

// A distance needs few digits, so a pair's low part is left out.
KERNEL_INLINE void derivative_step(Lane *lane, Complex z)
{
    RoughComplex product = rough_complex_multiply(complex_rough(z), complex_rough(lane->derivative));
    Rough re = rough_fma(rough_of(2), product.re, real_rough(lane->unit));
    lane->derivative = complex_make(real_from_rough(re), real_from_rough(rough_add(product.im, product.im)));
}

KERNEL_INLINE void direct_step(Lane *lane, Features features)
{
    if (needs_derivative(features))
        derivative_step(lane, lane->value);
    lane->value = complex_square_plus(lane->value, lane->constant);
}

// d <- d (2Z + d) + dc, where the caller knows that no rebase is due.
KERNEL_INLINE void perturbed_step(Lane *lane, Complex reference, Features features)
{
    if (needs_derivative(features))
        derivative_step(lane, complex_add(reference, lane->value));
    lane->value = complex_fma(lane->value, complex_twice_plus(reference, lane->value), lane->constant);
}

// Turns d and z = Z + d into the step's factors: z twice for a rebase, and otherwise d and 2Z + d.
KERNEL_INLINE void choose_factors(Mask rebase, Complex reference, Complex *d, Complex *z)
{
#if defined(__CUDA_ARCH__) && REAL_TYPE == REAL_FLOAT // the compiler would select, on a card's busiest unit
    asm("{ .reg .pred p; setp.ne.s32 p, %4, 0;"
        "@!p fma.rn.f32 %2, %5, 2.0, %0; @!p fma.rn.f32 %3, %6, 2.0, %1;"
        "@p fma.rn.f32 %0, %5, 1.0, %0; @p fma.rn.f32 %1, %6, 1.0, %1; }"
        : "+f"(d->re), "+f"(d->im), "+f"(z->re), "+f"(z->im)
        : "r"((int)rebase), "f"(reference.re), "f"(reference.im));
#else
    Complex factor = complex_select(rebase, *z, complex_twice_plus(reference, *d));
    *d = complex_select(rebase, *z, *d);
    *z = factor;
#endif
}

// A perturbed step, after moving to the start of the orbit if z is nearer to 0 than to Z, or if `forced`.
// Says whether it moved, and leaves `at` to the caller.
KERNEL_INLINE Mask step_or_rebase(Lane *lane, Complex reference, Mask forced, Features features)
{
    Complex z = complex_add(reference, lane->value);
    Mask rebase = mask_or(rough_less(complex_size(z), complex_size(lane->value)), forced);
    if (needs_derivative(features))
        derivative_step(lane, z);
    choose_factors(rebase, reference, &lane->value, &z);
    lane->value = complex_fma(lane->value, z, lane->constant);
    return rebase;
}

KERNEL_INLINE void rebasing_step(Lane *lane, Complex reference, Mask forced, Features features)
{
    Mask rebase = step_or_rebase(lane, reference, forced, features);
    lane->at = index_select(rebase, index_of(1), index_add(lane->at, 1));
}
