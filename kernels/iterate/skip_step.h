// The arithmetic of a skip, written once for scalars, SIMD vectors and CUDA threads. Every form rounds alike.
#pragma once

#include "kernels/iterate/method.h"
#include "kernels/number/rough_complex.h"
#include "kernels/number/wide.h"

// The exact first step that skips and wide steps share.
typedef struct FirstStep {
    Wide z; // the sample's full value before the step
    Wide q; // d (2Z + d), normalised
    Mask rebased;
} FirstStep;

// A sample that is nearer to 0 than to Z, or `forced`, rebases: its full value becomes its d.
KERNEL_INLINE FirstStep first_step_take(Wide *d, Wide reference, Mask forced)
{
    FirstStep step;
    Index exponent = exponent_max(reference.exponent, d->exponent);
    Complex aligned_reference = wide_at(reference, exponent);
    Complex aligned_d = wide_at(*d, exponent);
    step.z = wide_make(complex_add(aligned_reference, aligned_d), exponent);
    step.rebased = mask_or(forced, rough_less(complex_size(step.z.mantissa), complex_size(aligned_d)));
    Wide factor = wide_make(complex_twice_plus(aligned_reference, aligned_d), exponent);
    if (mask_any(step.rebased)) {
        *d = wide_select(step.rebased, wide_normalise(step.z), *d);
        factor = wide_select(step.rebased, *d, factor);
    }
    step.q = wide_normalise(wide_multiply(*d, factor));
    return step;
}

// The shares by which a skip's two products differ from A q and B dc.
typedef struct Corrections {
    RoughComplex q, dc;
} Corrections;

KERNEL_INLINE Wide corrected(Wide a, RoughComplex share)
{
    return wide_make(complex_fma(a.mantissa, complex_from_rough(share.re, share.im), a.mantissa), a.exponent);
}

// A q + B dc, or the same of their derivatives. The correction to dc is 0 unless `corrects_dc`.
KERNEL_INLINE Wide skip_sum(Wide a, Wide q, Wide b, Wide dc, Corrections corrections, bool corrects_dc)
{
    return wide_combine(a, corrected(q, corrections.q), b, corrects_dc ? corrected(dc, corrections.dc) : dc);
}

// Takes the derivative of z before the step to that of q.
KERNEL_INLINE Wide first_step_derivative(Wide z, Wide derivative)
{
    return wide_normalise(wide_multiply(wide_twice(z), derivative));
}

// x or y of a usable skip. A smaller one is as good as 0, and would give subnormal numbers, which a CPU is
// slow at.
KERNEL_INLINE RoughComplex skip_variable(Wide a, Index scale)
{
    return complex_rough(
        complex_shift(a.mantissa, exponent_max(index_sum(a.exponent, scale), index_of(-60))));
}

KERNEL_INLINE Mask series_holds(int32_t q_limit, int32_t dc_limit, Wide q, Index q_scale, Wide dc,
                                Index dc_scale)
{
    return mask_and(index_at_most(index_sum(q.exponent, q_scale), index_of(q_limit)),
                    index_at_most(index_sum(dc.exponent, dc_scale), index_of(dc_limit)));
}

// The weights are a SkipPolynomial's.
KERNEL_INLINE Mask polynomial_holds(Rough x_weight, Rough y_weight, Wide q, Index q_scale, Wide dc,
                                    Index dc_scale)
{
    Index larger = exponent_max(index_sum(q.exponent, q_scale), index_sum(dc.exponent, dc_scale));
    RoughComplex x = skip_variable(q, q_scale); // which means nothing where the exponent is far too large
    RoughComplex y = skip_variable(dc, dc_scale);
    Rough y_part = rough_multiply(rough_add(rough_abs(y.re), rough_abs(y.im)), y_weight);
    return mask_and(index_at_most(larger, index_of(30)),
                    rough_at_most(rough_fma(rough_square_sum(x.re, x.im), x_weight, y_part), rough_of(1)));
}

// A term of a series or polynomial as it lies in memory. SIMD lanes gather theirs first.
#if defined(VECTOR_BITS)
typedef RoughComplex Term;
#else
typedef FloatComplex Term;
#endif

KERNEL_INLINE RoughComplex term_value(const Term *term)
{
    return rough_complex_make(term->re, term->im);
}

// s1 x + s2 x^2 + s3 x^3, or what takes its place in the derivative.
KERNEL_INLINE Corrections series_corrections(const Term series[SERIES_TERMS], RoughComplex x, bool derivative)
{
    RoughComplex sum = rough_complex_zero();
    UNROLLED
    for (int term = SERIES_TERMS - 1; term >= 0; term--) {
        RoughComplex s = term_value(&series[term]);
        Rough weight = rough_of((float)term + 2);
        if (derivative)
            s = rough_complex_make(rough_multiply(weight, s.re), rough_multiply(weight, s.im));
        sum = term == SERIES_TERMS - 1 ? s : rough_complex_fma(sum, x, s);
    }
    Corrections corrections = {rough_complex_multiply(sum, x), rough_complex_zero()};
    return corrections;
}

// A polynomial in one variable, and its derivative, part of the way through Horner's rule.
typedef struct Horner {
    RoughComplex value, slope;
} Horner;

KERNEL_INLINE Horner horner_step(Horner sum, RoughComplex variable, RoughComplex term)
{
    Horner next = {rough_complex_fma(sum.value, variable, term),
                   rough_complex_fma(sum.slope, variable, sum.value)};
    return next;
}

KERNEL_INLINE Horner horner_over(const Term *terms, int degree, RoughComplex variable)
{
    Horner sum = {term_value(terms), rough_complex_zero()};
    UNROLLED
    for (int k = 1; k <= degree; k++)
        sum = horner_step(sum, variable, term_value(&terms[k]));
    return sum;
}

// From a SkipPolynomial's terms: the corrections to d, and to its derivative.
KERNEL_INLINE void polynomial_corrections(const Term terms[POLYNOMIAL_TERMS], RoughComplex x, RoughComplex y,
                                          Corrections *value, Corrections *derivative)
{
    Horner f = horner_over(terms, 0, y);
    RoughComplex f_by_y = rough_complex_zero();
    int next = 1;
    UNROLLED
    for (int power = POLYNOMIAL_DEGREE - 2; power >= 0; power--) {
        int degree = (POLYNOMIAL_DEGREE - 1 - power) / 2;
        Horner factor = horner_over(&terms[next], degree, y);
        f = horner_step(f, x, factor.value);
        f_by_y = rough_complex_fma(f_by_y, x, factor.slope);
        next += degree + 1;
    }
    Horner g = horner_over(&terms[POLYNOMIAL_G], POLYNOMIAL_DEGREE / 2 - 1, y);
    value->q = f.value;
    value->dc = g.value;
    derivative->q = rough_complex_fma(f.slope, x, f.value);
    derivative->dc = rough_complex_fma(rough_complex_multiply(term_value(&terms[POLYNOMIAL_RATIO]), x),
                                       f_by_y, rough_complex_fma(g.slope, y, g.value));
}
