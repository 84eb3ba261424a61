// The family's hot loop, written once for scalars, SIMD vectors and CUDA threads. Every form rounds alike.
#pragma once

#include "kernels/formula/line.h"
#include "kernels/iterate/method.h"

#include <stddef.h>

// What a round works on: one sample, or a vector of them. Its Reals come before `at`, and Indexes after.
typedef struct Lane {
    Complex value;       // z when direct, d when perturbed
    Complex constant;    // c when direct, dc when perturbed
    Jacobian derivative; // its mantissa
    Real unit;           // the 1 that each step adds to the derivative, at that mantissa's scale
    Rough floor;         // a smaller d belongs in wide numbers
    Rough norm;          // the largest squared modulus from which a step cannot overflow, or escape
    Index at;            // the orbit point
    Index rebase_point;  // of its orbit
    Index step;          // the next of the round's steps; it starts as the sample's line
    Index derivative_shift;
} Lane;

enum { LANE_INDICES = 4 };

KERNEL_INLINE Mask is_far_from_reference(const CompiledLine *line, LineShape shape, Complex z, Complex d)
{
    Rough size = complex_size(d);
    if (shape != SHAPE_SQUARE)
        size = real_rough(real_scale(real_from_rough(size), rough_of(line->rebase_ratio)));
    return rough_less(complex_size(z), size);
}

// Moves to the orbit that starts at this line if z is far from Z, or the orbit ends. Returns z.
KERNEL_INLINE Complex lane_rebase(const Method *method, const CompiledLine *line, LineShape shape, Lane *lane,
                                  Operand *z)
{
    Complex reference = complex_load((const Stored *)method->orbit, lane->at);
    Complex whole = complex_add(reference, lane->value);
    Mask rebase = mask_or(is_far_from_reference(line, shape, whole, lane->value),
                          index_equal(lane->at, lane->rebase_point));
    Real zero = real_from_rough(rough_of(0));
    z->reference = complex_select(rebase, complex_make(zero, zero), reference);
    z->value = complex_select(rebase, whole, lane->value);
    lane->at = index_select(rebase, index_of(line->first_point), lane->at);
    lane->rebase_point = index_select(rebase, index_of(line->rebase_point), lane->rebase_point);
    return whole;
}

// A high power can use up a float's range in a few steps, so each step normalises.
KERNEL_INLINE void lane_set_derivative(Lane *lane, Jacobian derivative)
{
    derivative.x.re = real_add(derivative.x.re, lane->unit);
    derivative.y.im = real_add(derivative.y.im, lane->unit);
    Rough size = rough_larger(jacobian_size(derivative), real_rough(lane->unit));
    lane->derivative = jacobian_scale(derivative, rough_normaliser(size));
    lane->unit = real_scale(lane->unit, rough_normaliser(size));
    lane->derivative_shift = index_add_exponent(lane->derivative_shift, size);
}

// Returns where the step is good.
KERNEL_INLINE Mask lane_step(const Method *method, const CompiledLine *line, Lane *lane, LineMode mode)
{
    Operand z = {lane->value, lane->value, lane->derivative};
    Complex whole = mode.is_direct ? lane->value : lane_rebase(method, line, mode.shape, lane, &z);
    LineRun run = {mode, {(const Stored *)method->orbit, lane->at, NULL, 0, 0}, lane->floor};
    line_apply(&run, line, &z);
    lane->value = complex_add(z.value, lane->constant);
    if (mode.has_derivative)
        lane_set_derivative(lane, z.derivative);
    Mask good = rough_at_most(complex_norm(whole), lane->norm);
    if (mode.is_direct)
        return good;
    lane->at = index_add(lane->at, method->family.width);
    return mask_and(good, rough_at_most(lane->floor, complex_size(lane->value)));
}

KERNEL_INLINE void keep_step(Lane *lane, const Lane *trial, Mask keep, LineMode mode)
{
    lane->value = complex_select(keep, trial->value, lane->value);
    lane->step = index_select(keep, index_add(lane->step, 1), lane->step);
    if (!mode.is_direct) {
        lane->at = index_select(keep, trial->at, lane->at);
        lane->rebase_point = index_select(keep, trial->rebase_point, lane->rebase_point);
    }
    if (mode.has_derivative) {
        lane->derivative.x = complex_select(keep, trial->derivative.x, lane->derivative.x);
        lane->derivative.y = complex_select(keep, trial->derivative.y, lane->derivative.y);
        lane->unit = real_select(keep, trial->unit, lane->unit);
        lane->derivative_shift = index_select(keep, trial->derivative_shift, lane->derivative_shift);
    }
}

// A lane waits for its line, and stops before the first step that is not good. A whole round ends before line
// 0, so that the lanes of a hybrid fall into step.
KERNEL_INLINE void shaped_round(const Method *method, Lane *lane, LineMode mode)
{
    const FamilyMethod *family = &method->family;
#if defined(VECTOR_BITS)
    int32_t step = 0;
#else
    int32_t step = lane->step;
#endif
    NOT_UNROLLED
    for (int32_t line = step; step < family->round_steps; step++) {
        Lane trial = *lane;
        Mask keep = lane_step(method, &family->lines[line], &trial, mode);
#if defined(VECTOR_BITS)
        keep = mask_and(keep, index_equal(lane->step, index_of(step)));
        if (!mask_any(keep) && step >= family->line_count - 1)
            return;
#else
        if (!keep)
            return;
#endif
        keep_step(lane, &trial, keep, mode);
        line = line + 1 < family->line_count ? line + 1 : 0;
    }
}

KERNEL_INLINE void lane_round(const Method *method, Lane *lane, bool direct, Features features)
{
    LineMode square = {SHAPE_SQUARE, direct, false, needs_derivative(features)};
    LineMode power = {SHAPE_POWER, direct, false, needs_derivative(features)};
    LineMode opcodes = {SHAPE_OPCODES, direct, false, needs_derivative(features)};
    LineShape shape = SHAPE_TO_RUN(method->family.shape);
    if (shape == SHAPE_SQUARE)
        shaped_round(method, lane, square);
    else if (shape == SHAPE_POWER)
        shaped_round(method, lane, power);
    else
        shaped_round(method, lane, opcodes);
}
