// One line of any formula, less its c: direct or perturbed, for scalars, SIMD vectors and CUDA threads.
#pragma once

#include "kernels/formula/compiled_line.h"
#include "kernels/formula/fold_sites.h"
#include "kernels/number/jacobian.h"

// What a line's operations work on.
typedef struct Operand {
    Complex reference; // Z, unless direct
    Complex value;     // z when direct, d when perturbed
    Jacobian derivative;
} Operand;

// The CPU uses floats and pairs only on request. There the interpreter, which rounds alike, saves build time.
#if defined(__CUDACC__) || REAL_TYPE == REAL_DOUBLE
#define SHAPE_TO_RUN(shape) (shape)
#else
#define SHAPE_TO_RUN(shape) SHAPE_OPCODES
#endif

// Callers give constants, so that what is not needed folds away.
typedef struct LineMode {
    LineShape shape;
    bool is_direct, is_scaled, has_derivative;
} LineMode;

typedef struct LineRun {
    LineMode mode;
    FoldSites sites;
    Rough scale; // if scaled: the power of two that takes d to the scale of Z
} LineRun;

KERNEL_INLINE Complex scaled_difference(const LineRun *run, const Operand *z)
{
    return run->mode.is_scaled ? complex_scale(z->value, run->scale) : z->value;
}

KERNEL_INLINE Complex operand_whole(const LineRun *run, const Operand *z)
{
    return run->mode.is_direct ? z->value : complex_add(z->reference, scaled_difference(run, z));
}

KERNEL_INLINE void operand_square(const LineRun *run, Operand *z)
{
    if (run->mode.has_derivative) {
        Complex whole = operand_whole(run, z);
        z->derivative = jacobian_times(z->derivative, complex_add(whole, whole));
    }
    if (run->mode.is_direct) {
        z->value = complex_square(z->value);
        return;
    }
    z->value = complex_multiply(z->value, complex_twice_plus(z->reference, scaled_difference(run, z)));
    z->reference = complex_square(z->reference);
}

KERNEL_INLINE void operand_multiply(const LineRun *run, Operand *z, const Operand *by)
{
    Complex factor = operand_whole(run, by);
    if (run->mode.has_derivative)
        z->derivative = jacobian_add(jacobian_times(z->derivative, factor),
                                     jacobian_times(by->derivative, operand_whole(run, z)));
    z->value = complex_multiply(z->value, factor);
    if (run->mode.is_direct)
        return;
    z->value = complex_fma(z->reference, by->value, z->value);
    z->reference = complex_multiply(z->reference, by->reference);
}

KERNEL_INLINE void operand_turn(const LineRun *run, Operand *z, const Instruction *turn)
{
    Complex factor =
        complex_make(real_from_rough(rough_of(turn->cosine)), real_from_rough(rough_of(turn->sine)));
    z->value = complex_multiply(z->value, factor);
    if (!run->mode.is_direct)
        z->reference = complex_multiply(z->reference, factor);
    if (run->mode.has_derivative)
        z->derivative = jacobian_times(z->derivative, factor);
}

KERNEL_INLINE Real *part_of(Complex *z, int part)
{
    return part ? &z->im : &z->re;
}

KERNEL_INLINE Mask real_is_negative(Real a)
{
    return rough_less(real_rough(a), rough_of(0));
}

KERNEL_INLINE void negate_where(Mask mask, Real *a)
{
    *a = real_select(mask, real_negate(*a), *a);
}

// `sign` is 1 or -1.
KERNEL_INLINE void operand_sign(const LineRun *run, Operand *z, int part, float sign)
{
    *part_of(&z->value, part) = real_scale(*part_of(&z->value, part), rough_of(sign));
    if (!run->mode.is_direct)
        *part_of(&z->reference, part) = real_scale(*part_of(&z->reference, part), rough_of(sign));
    if (run->mode.has_derivative) {
        *part_of(&z->derivative.x, part) = real_scale(*part_of(&z->derivative.x, part), rough_of(sign));
        *part_of(&z->derivative.y, part) = real_scale(*part_of(&z->derivative.y, part), rough_of(sign));
    }
}

// The difference becomes |X + x| - |X|, which is found without cancellation. `exact` is X at x's scale.
KERNEL_INLINE void operand_fold(const LineRun *run, Operand *z, int part, Real exact)
{
    Real *value = part_of(&z->value, part);
    if (run->mode.has_derivative) {
        Mask flips = real_is_negative(run->mode.is_direct ? *value : real_add(exact, *value));
        negate_where(flips, part_of(&z->derivative.x, part));
        negate_where(flips, part_of(&z->derivative.y, part));
    }
    if (run->mode.is_direct) {
        *value = real_abs(*value);
        return;
    }
    negate_where(real_is_negative(exact), value);
    Mask crosses = real_is_negative(real_add(real_abs(exact), *value));
    *value = real_select(crosses, real_negate(real_twice_plus(real_abs(exact), *value)), *value);
    *part_of(&z->reference, part) = real_abs(*part_of(&z->reference, part));
}

KERNEL_INLINE void operand_fold_at(const LineRun *run, Operand *z, int folds, int site, int degree)
{
    Complex exact = z->reference;
    if (!run->mode.is_direct && (run->mode.is_scaled || site != 0))
        exact = fold_site_read(&run->sites, site, degree, run->mode.is_scaled);
    if (folds & FOLD_ABSX)
        operand_fold(run, z, 0, exact.re);
    if (folds & FOLD_ABSY)
        operand_fold(run, z, 1, exact.im);
}

KERNEL_INLINE void operand_raise(const LineRun *run, Operand *z, int32_t power)
{
    Operand base = *z;
    NOT_UNROLLED
    for (int32_t bit = leading_bit(power) >> 1; bit != 0; bit >>= 1) {
        operand_square(run, z);
        if (power & bit)
            operand_multiply(run, z, &base);
    }
}

KERNEL_INLINE void line_interpret(const LineRun *run, const CompiledLine *line, Operand *z)
{
    Operand stored = *z;
    NOT_UNROLLED
    for (int32_t i = 0; i < line->count; i++) {
        const Instruction *instruction = &line->instructions[i];
        int opcode = instruction->opcode;
        if (opcode == OPCODE_SQR)
            operand_square(run, z);
        else if (opcode == OPCODE_ABSX || opcode == OPCODE_ABSY)
            operand_fold_at(run, z, opcode == OPCODE_ABSX ? FOLD_ABSX : FOLD_ABSY, instruction->site,
                            instruction->degree);
        else if (opcode == OPCODE_STORE)
            stored = *z;
        else if (opcode == OPCODE_MUL)
            operand_multiply(run, z, &stored);
        else if (opcode == OPCODE_NEGX)
            operand_sign(run, z, 0, -1);
        else if (opcode == OPCODE_NEGY)
            operand_sign(run, z, 1, -1);
        else
            operand_turn(run, z, instruction);
    }
}

// Leaves the reference unspecified.
KERNEL_INLINE void line_apply(const LineRun *run, const CompiledLine *line, Operand *z)
{
    if (run->mode.shape == SHAPE_OPCODES) {
        line_interpret(run, line, z);
        return;
    }
    if (line->folds_before)
        operand_fold_at(run, z, line->folds_before, 0, 1);
    if (run->mode.shape == SHAPE_SQUARE)
        operand_square(run, z);
    else
        operand_raise(run, z, line->degree);
    if (line->folds_after)
        operand_fold_at(run, z, line->folds_after, 1, line->degree);
    operand_sign(run, z, 0, line->signs[0]);
    operand_sign(run, z, 1, line->signs[1]);
}
