// Two-float arithmetic: about 46 bits from FP32 instructions alone. Needs contraction turned off.
#pragma once

#include "kernels/number/fused.h"

enum { PAIR_BITS = 46 };

// high + low, with low at most half a unit in the last place of high.
typedef struct Pair {
    float high, low;
} Pair;

KERNEL_INLINE Pair pair_renormalise(float large, float small)
{
    float sum = large + small;
    Pair pair = {sum, small - (sum - large)};
    return pair;
}

// Not renormalised: fit only to be added to something.
KERNEL_INLINE Pair pair_raw_sum(Pair a, Pair b)
{
    float sum = a.high + b.high;
    float from_b = sum - a.high;
    float lost = (a.high - (sum - from_b)) + (b.high - from_b);
    Pair pair = {sum, lost + (a.low + b.low)};
    return pair;
}

// The error is relative to the larger operand, which is all that iteration needs.
KERNEL_INLINE Pair pair_add(Pair a, Pair b)
{
    Pair sum = pair_raw_sum(a, b);
    return pair_renormalise(sum.high, sum.low);
}

// Not renormalised either.
KERNEL_INLINE Pair pair_raw_product(Pair a, Pair b)
{
    float product = a.high * b.high;
    float lost = fused_float(a.high, b.high, -product);
    Pair pair = {product, fused_float(a.high, b.low, fused_float(a.low, b.high, lost))};
    return pair;
}

KERNEL_INLINE Pair pair_multiply(Pair a, Pair b)
{
    Pair product = pair_raw_product(a, b);
    return pair_renormalise(product.high, product.low);
}
