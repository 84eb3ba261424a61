// How a walk of z^2 + c begins, and what all its phases share.
#pragma once

#include "kernels/formula/main_components.h"
#include "kernels/iterate/walk_state.h"
#include "kernels/number/wide.h"

enum {
    WALK_PHASES = (1 << PHASE_ESCAPED) - 1 - (1 << PHASE_POLYNOMIAL), // of a method without polynomials
    // A watched walk takes single steps, in place of direct or perturbed rounds.
    PHASE_WATCHED_DIRECT = PHASE_LEAVING,
    WATCHED_PHASES = 0, // that only it has
    // With a dc of at least DC_IN_RANGE, whatever underflows is negligible. Otherwise d must end every
    // chunk above D_FLOOR; it grows by at most 2^16 in a chunk, so no step of it underflowed.
    DC_IN_RANGE = 37 - ROUGH_BIAS,
    D_FLOOR = 57 - ROUGH_BIAS,
    D_IN_RANGE = 67 - ROUGH_BIAS,
};

KERNEL_INLINE uint8_t skipping_phase(const Method *method, Features features)
{
    return has_polynomials(method, features) ? PHASE_POLYNOMIAL : PHASE_SKIPPING;
}

KERNEL_INLINE Wide walk_derivative(const Walk *walk)
{
    return wide_make(walk->derivative, walk->derivative_exponent);
}

KERNEL_INLINE void walk_set_derivative(Walk *walk, Wide derivative)
{
    derivative = wide_normalise(derivative);
    walk->derivative = derivative.mantissa;
    walk->derivative_exponent = derivative.exponent;
}

// What each step adds to the derivative.
KERNEL_INLINE Wide derivative_unit(const Method *method)
{
    return method->is_julia ? wide_zero() : wide_one();
}

// `offset` is the sample's position: a value of c, or of z0 for a Julia set.
KERNEL_INLINE Point point_make(const Method *method, Wide offset)
{
    Point point;
    point.statistics = NULL;
    point.dc = method->is_julia ? wide_zero() : offset;
    bool in_range = point.dc.exponent >= DC_IN_RANGE;
    point.plain = wide_at(in_range ? point.dc : wide_zero(), 0);
    point.floor = in_range ? 0 : rough_power_of_two(D_FLOOR);
    return point;
}

// The constant of direct iteration.
KERNEL_INLINE Complex point_k(const Method *method, const Point *point)
{
    if (method->kind == METHOD_DIRECT)
        return method->is_julia ? complex_from_numbers(method->julia) : point->plain;
    Wide scaled = wide_multiply(wide_from_number(&method->transform.scale), point->dc);
    return complex_add(complex_from_numbers(method->transform.offset), wide_at(scaled, 0));
}

KERNEL_INLINE bool first_step_escapes(const Method *method, Wide dc)
{
    Complex factor = complex_twice_plus(((const Stored *)method->orbit)[1], wide_at(dc, 0));
    Complex product = complex_multiply(factor, complex_make(dc.mantissa.re, real_negate(dc.mantissa.im)));
    Wide growth = wide_normalise(wide_make(complex_make(product.re, real_from_rough(0)), dc.exponent));
    if (growth.exponent == WIDE_ZERO) // |dc|^2 has underflowed beside the rest
        growth = wide_multiply(
            dc, wide_make(complex_make(dc.mantissa.re, real_negate(dc.mantissa.im)), dc.exponent));
    return real_rough(wide_add(growth, wide_from_number(&method->first_margin)).mantissa.re) > 0;
}

KERNEL_INLINE void walk_start(const Method *method, Walk *walk, const Point *point, Wide offset,
                              Features features)
{
    walk_reset(walk);
    walk->at = method->first_skip;
    walk->phase = skipping_phase(method, features);
    walk_set_value(walk, method->is_julia ? offset : wide_zero());
    walk_set_derivative(walk, method->is_julia ? wide_one() : wide_zero());
    bool has_k = point->dc.exponent <= method->transform.dc_exponent;
    bool wants_cycle = has_statistics(features) && statistics_want(&method->statistics, FEATURE_CYCLE);
    bool is_real = real_rough(offset.mantissa.im) == 0;
    int32_t real_exponent =
        real_rough(offset.mantissa.re) < 0 ? method->real_exponents[0] : method->real_exponents[1];
    if (offset.exponent <= method->inside_exponent || (is_real && offset.exponent <= real_exponent) ||
        (has_k && !method->is_julia && !wants_cycle && in_main_components(point_k(method, point)))) {
        walk->phase = PHASE_INSIDE;
    } else if (has_k && method->kind != METHOD_PERTURBED) {
        walk_set_value(walk, wide_make(wide_at(walk_value(walk), 0), 0));
        walk->phase = PHASE_DIRECT;
    }
    if (method->tests_first_step && first_step_escapes(method, point->dc)) {
        walk_set_value(walk,
                       wide_make(complex_add(((const Stored *)method->orbit)[1], wide_at(point->dc, 0)), 0));
        walk_set_derivative(walk, wide_one());
        walk->iterations = 1;
        walk->phase = PHASE_ESCAPED;
    }
}

// Shows the statistics z * 2^exponent, which a lattice step changes by `derivative` times `scale`.
KERNEL_INLINE void watch_iterate(const Method *method, const Point *point, Complex z, int32_t exponent,
                                 Complex derivative, Rough scale, float share)
{
    Iterate iterate = iterate_make(z, exponent);
    statistics_add_iterate(&method->statistics, point->statistics, &iterate, real_rough(derivative.re),
                           real_rough(derivative.im), scale, share);
}

KERNEL_INLINE Rough watch_scale(const Point *point, int32_t exponent)
{
    return point->statistics->step * statistics_scale(point->statistics, exponent);
}

// Shows them the z that the walk is at.
KERNEL_INLINE void walk_watch(const Method *method, const Walk *walk, const Point *point, Wide z, float share)
{
    z = wide_normalise(z);
    watch_iterate(method, point, z.mantissa, z.exponent, walk->derivative,
                  watch_scale(point, walk->derivative_exponent - z.exponent), share);
}
