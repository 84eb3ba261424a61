// Steps of a reference orbit on a card's int8 tensor cores: the layout and arithmetic that the kernel
// (cuda_tensor_step.cu) shares with its model in plain C (tensor_model.c).
//
// A number is a row of limbs of 28 bits, the whole part first, and a limb is four signed digits of 7 bits. A
// product is a convolution of digits, cut off at the number's length, which is a product with a Toeplitz
// matrix. The convolution's columns are summed four to a limb, in 64 bits. Such sums become digits again by a
// look at one neighbour, so no carry travels, and a step needs only one barrier. The factors must be
// below 60, so that only the last digit of their whole part is in use.
#pragma once

#include "kernels/reference/folded_square.h"

#include <math.h>

enum {
    LIMB_BITS = 28,
    UNIT_DIGITS = 64, // the terms of a column that a warp takes at once
    UNIT_LIMBS = UNIT_DIGITS / 4,
    TILE_DIGITS = 2048, // the columns that a block sums
    TILE_LIMBS = TILE_DIGITS / 4,
    MOST_UNITS = 128,      // in a share; their digits fill a block's shared memory
    MOST_LIMBS = 1 << 16,  // a limb's carry still fits its neighbour, and a step is still short
    TENSOR_LOST_BITS = 32, // to the columns that are left out
    RECORD_LIMBS = 5,
};

// A limb of x and of y, before the carry has been taken from it.
typedef struct LimbSums {
    ALIGNED(16) int64_t re;
    int64_t im;
} LimbSums;

// A block's work in a step. Column s takes the terms a[i + 3] b[s - i] whose i is up to 63 below
// 64 u + s % 64, for each unit u.
typedef struct Share {
    int32_t first_column; // may be negative
    int32_t first_unit, units;
} Share;

// The leading limbs of an orbit point.
typedef struct PointRecord {
    int32_t first; // the first limb that is not 0 in both parts; the number's length if there is none
    int32_t re[RECORD_LIMBS], im[RECORD_LIMBS];
} PointRecord;

typedef struct TensorControl {
    uint64_t barrier; // arrivals, and in the high word one more than the step that was given up
    int32_t steps;    // that were taken
} TensorControl;

typedef struct TensorLaunch {
    LimbSums *state; // z: before the launch, and after it
    const LimbSums *constant;
    LimbSums *sums; // three numbers: the step's input, its output, and the next output, which is set to c
    int32_t limbs;  // a multiple of UNIT_LIMBS
    const Share *shares;
    int32_t share_count, blocks; // the last block takes no share: it records the points
    int32_t steps;
    float spare_bits;     // the launch ends before a step that would shrink the derivative by more than this
    PointRecord *records; // one for each step
    TensorControl *control; // zeroed
    int32_t first_line;
    FoldedSquares squares;
} TensorLaunch;

// A limb of a number, from its own sum and the next. Its size is under 2^27 + 2^26.
KERNEL_INLINE int32_t limb_from_sums(int64_t own, int64_t next)
{
    const uint32_t half = 1U << (LIMB_BITS - 1);
    int32_t low = (int32_t)(((uint32_t)own + half) & (2 * half - 1)) - (int32_t)half;
    return low + (int32_t)((next + half) >> LIMB_BITS);
}

// A limb's digits as four bytes, the first in the lowest. All but the first are from -64 to 63.
KERNEL_INLINE uint32_t limb_digits(int32_t limb)
{
    uint32_t raised = (uint32_t)limb + 0x102040U;
    uint32_t bytes =
        (raised >> 21 & 0xffU) | (raised >> 6 & 0x7f00U) | (raised << 9 & 0x7f0000U) | raised << 24;
    return ((bytes | 0x80808000U) - 0x40404000U) ^ 0x80808000U;
}

// The digits of a factor of the new x, which is (x + y)(x - y), or of half the new y, which is x y.
KERNEL_INLINE uint32_t factor_digits(LimbSums own, LimbSums next, bool of_im, bool is_second)
{
    if (of_im)
        return limb_digits(is_second ? limb_from_sums(own.im, next.im) : limb_from_sums(own.re, next.re));
    return limb_digits(is_second ? limb_from_sums(own.re - own.im, next.re - next.im)
                                 : limb_from_sums(own.re + own.im, next.re + next.im));
}

KERNEL_INLINE int64_t columns_to_sum(int32_t first, int32_t second, int32_t third, int32_t fourth)
{
    return (int64_t)first * (1 << 21) + (int64_t)second * (1 << 14) + (int64_t)third * (1 << 7) + fourth;
}

KERNEL_INLINE float record_part(const int32_t *limbs)
{
    return (float)limbs[0] + 0x1p-28F * (float)limbs[1];
}

// log2 |2z|, by which a step from this point multiplies the derivative, a little too low if anything.
KERNEL_INLINE float record_growth(const PointRecord *record)
{
    float re = record_part(record->re), im = record_part(record->im);
    return log2f(re * re + im * im + 1e-30F) / 2 + 0.999F - (float)(LIMB_BITS * record->first);
}

// For a launch's step from this point.
KERNEL_INLINE SquareSigns record_signs(const TensorLaunch *launch, int32_t step, const PointRecord *record)
{
    return square_signs(&launch->squares, (launch->first_line + step) % launch->squares.line_count,
                        record_part(record->re), record_part(record->im));
}

// Both return a cudaError_t or nothing, as a Kernel's functions do. Only builds with CUDA have the first.
C_LINKAGE int launch_tensor_steps(const void *tensor_launch, void *stream);
C_LINKAGE void tensor_model_run(const void *tensor_launch, int row);
