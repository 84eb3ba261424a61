// A step of a reference orbit in SIMD doubles, for numbers of a few thousand bits.
//
// A number is a row of signed digits, the whole part first, each a whole number in a double. They are short
// enough that a column of their products sums exactly. A carry moves at most two places, so none travels.
#pragma once

#include "kernels/reference/folded_square.h"

enum { SIMD_MOST_LANES = 8, SIMD_MOST_DIGITS = 512, SIMD_LOST_BITS = 33 };

typedef struct SimdNumber {
    double parts[2][SIMD_MOST_DIGITS + SIMD_MOST_LANES];
} SimdNumber;

// z <- z^2 + c in the first `digits` places, a multiple of the lanes, with these signs on the square. Both
// numbers are aligned to 64 bytes.
typedef void SimdStep(SimdNumber *z, const SimdNumber *c, int digits, double base, SquareSigns signs);

SimdStep simd_step_avx2, simd_step_avx512; // with 4 and 8 lanes; only on x86

// A column holds up to 2 * digits products of two digits, and must stay below 2^53.
KERNEL_INLINE int simd_digit_bits(int digits)
{
    return digits <= 248 ? 23 : 22;
}
