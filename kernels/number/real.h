// Real: the scalar number type that REAL_TYPE selects. Rough is its leading part, which serves for
// comparisons and powers of two. Mask and Index are trivial here; vector_real.h has their SIMD forms.
#pragma once

#include "kernels/number/number.h"

#include <string.h>

#if REAL_TYPE == REAL_DOUBLE
typedef double Rough;
typedef uint64_t RoughBits;
#define ROUGH(function) function
enum { ROUGH_FRACTION_BITS = 52, ROUGH_BIAS = 1023 };
#else
typedef float Rough;
typedef uint32_t RoughBits;
#define ROUGH(function) function##f
enum { ROUGH_FRACTION_BITS = 23, ROUGH_BIAS = 127 };
#endif

// Code that is built for every processor, where fma is a library call, may define REAL_UNFUSED.
KERNEL_INLINE Rough rough_fma(Rough a, Rough b, Rough c)
{
#if defined(REAL_UNFUSED)
    return a * b + c;
#elif REAL_TYPE == REAL_DOUBLE
    return fused_double(a, b, c);
#else
    return fused_float(a, b, c);
#endif
}

#if REAL_TYPE == REAL_PAIR
typedef Pair Real;
enum { REAL_BITS = PAIR_BITS };

KERNEL_INLINE Real real_from_rough(Rough a)
{
    Real real = {a, 0};
    return real;
}

KERNEL_INLINE Rough real_rough(Real a)
{
    return a.high;
}

KERNEL_INLINE Real real_scale(Real a, Rough power_of_two)
{
    Real real = {a.high * power_of_two, a.low * power_of_two};
    return real;
}

KERNEL_INLINE Real real_add(Real a, Real b)
{
    return pair_add(a, b);
}

KERNEL_INLINE Real real_multiply(Real a, Real b)
{
    return pair_multiply(a, b);
}

KERNEL_INLINE Real real_fma(Real a, Real b, Real c)
{
    return pair_add(pair_raw_product(a, b), c);
}

KERNEL_INLINE Real real_twice_plus(Real a, Real b)
{
    return pair_add(real_scale(a, 2), b);
}

KERNEL_INLINE Real real_negate(Real a)
{
    Real real = {-a.high, -a.low};
    return real;
}
#else
typedef Rough Real;
enum { REAL_BITS = ROUGH_FRACTION_BITS + 1 };

KERNEL_INLINE Real real_from_rough(Rough a)
{
    return a;
}

KERNEL_INLINE Rough real_rough(Real a)
{
    return a;
}

KERNEL_INLINE Real real_scale(Real a, Rough power_of_two)
{
    return a * power_of_two;
}

KERNEL_INLINE Real real_add(Real a, Real b)
{
    return a + b;
}

KERNEL_INLINE Real real_multiply(Real a, Real b)
{
    return a * b;
}

KERNEL_INLINE Real real_fma(Real a, Real b, Real c)
{
    return rough_fma(a, b, c);
}

KERNEL_INLINE Real real_twice_plus(Real a, Real b)
{
    return rough_fma(2, a, b);
}

KERNEL_INLINE Real real_negate(Real a)
{
    return -a;
}
#endif

KERNEL_INLINE Real real_from_number(Number number)
{
#if REAL_TYPE == REAL_FLOAT
    return number.as_float;
#elif REAL_TYPE == REAL_PAIR
    return number.as_pair;
#else
    return number.as_double;
#endif
}

KERNEL_INLINE Real real_twice(Real a)
{
#if defined(__CUDA_ARCH__) && REAL_TYPE == REAL_DOUBLE
    // Spares the FP64 unit. A zero becomes 2^-1022, and an infinity a zero; squaring, the only user, hides
    // both.
    return __hiloint2double(__double2hiint(a) + (1 << 20), __double2loint(a));
#else
    return real_scale(a, 2);
#endif
}

// max(|a|, |b|)
KERNEL_INLINE Rough rough_larger(Rough a, Rough b)
{
#if defined(__CUDA_ARCH__) && REAL_TYPE != REAL_DOUBLE
    return fmaxf(fabsf(a), fabsf(b));
#else // where fmax is a library call, or seven instructions
    return ROUGH(fabs)(a) > ROUGH(fabs)(b) ? ROUGH(fabs)(a) : ROUGH(fabs)(b);
#endif
}

KERNEL_INLINE Rough rough_add(Rough a, Rough b)
{
    return a + b;
}

KERNEL_INLINE Rough rough_abs(Rough a)
{
    return ROUGH(fabs)(a);
}

KERNEL_INLINE Rough rough_multiply(Rough a, Rough b)
{
    return a * b;
}

KERNEL_INLINE Rough rough_negate(Rough a)
{
    return -a;
}

KERNEL_INLINE Rough rough_square_sum(Rough a, Rough b)
{
    return rough_fma(a, a, b * b);
}

// 2^exponent for exponent <= ROUGH_BIAS, and 0 below the normal range.
KERNEL_INLINE Rough rough_power_of_two(int32_t exponent)
{
#if defined(__CUDA_ARCH__) // the compiler would compare and select
    int32_t biased = 0;
    asm("max.s32 %0, %1, 0;" : "=r"(biased) : "r"(exponent + ROUGH_BIAS));
#else
    int32_t biased = exponent > -ROUGH_BIAS ? exponent + ROUGH_BIAS : 0;
#endif
    RoughBits bits = (RoughBits)biased * ((RoughBits)1 << ROUGH_FRACTION_BITS);
    Rough power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

// floor(log2(a)) for a normal a > 0; -ROUGH_BIAS for 0 and subnormals.
KERNEL_INLINE int32_t rough_exponent(Rough a)
{
    RoughBits bits;
    memcpy(&bits, &a, sizeof bits);
    return (int32_t)(bits >> ROUGH_FRACTION_BITS) - ROUGH_BIAS;
}

KERNEL_INLINE Rough rough_of(float value)
{
    return value;
}

// The power of two that brings a normal a > 0 into [1, 2).
KERNEL_INLINE Rough rough_normaliser(Rough a)
{
    return rough_power_of_two(-rough_exponent(a));
}

KERNEL_INLINE Real real_abs(Real a)
{
#if REAL_TYPE == REAL_PAIR
    return a.high < 0 ? real_negate(a) : a;
#else
    return ROUGH(fabs)(a);
#endif
}

typedef bool Mask;
typedef int32_t Index;

KERNEL_INLINE Mask rough_less(Rough a, Rough b)
{
    return a < b;
}

KERNEL_INLINE Mask rough_at_most(Rough a, Rough b)
{
    return a <= b;
}

KERNEL_INLINE Mask mask_and(Mask a, Mask b)
{
    return (a & b) != 0;
}

KERNEL_INLINE Mask mask_or(Mask a, Mask b)
{
    return (a | b) != 0;
}

KERNEL_INLINE bool mask_any(Mask a)
{
    return a;
}

// Whether the mask holds in all lanes that run in step with this one.
KERNEL_INLINE bool mask_unanimous(Mask a)
{
#if defined(__CUDA_ARCH__)
    return __all_sync(__activemask(), a);
#else
    return a;
#endif
}

KERNEL_INLINE Real real_select(Mask mask, Real if_set, Real otherwise)
{
    return mask ? if_set : otherwise;
}

KERNEL_INLINE Index index_select(Mask mask, Index if_set, Index otherwise)
{
    return mask ? if_set : otherwise;
}

KERNEL_INLINE Index index_of(int32_t value)
{
    return value;
}

KERNEL_INLINE Index index_add(Index a, int32_t b)
{
    return a + b;
}

KERNEL_INLINE Index index_sum(Index a, Index b)
{
    return a + b;
}

KERNEL_INLINE Index index_difference(Index a, Index b)
{
    return a - b;
}

KERNEL_INLINE Index exponent_max(Index a, Index b)
{
    return a > b ? a : b;
}

KERNEL_INLINE Index index_add_exponent(Index a, Rough b)
{
    return a + rough_exponent(b);
}

KERNEL_INLINE Mask index_at_most(Index a, Index b)
{
    return a <= b;
}

KERNEL_INLINE Mask index_equal(Index a, Index b)
{
    return a == b;
}

typedef struct Complex {
    ALIGNED(2 * sizeof(Real)) Real re;
    Real im;
} Complex;

typedef Complex Stored; // an orbit point in memory

KERNEL_INLINE Complex complex_load(const Stored *array, Index index)
{
    return array[index];
}

KERNEL_INLINE Rough rough_load(const float *array, Index index)
{
    return array[index];
}
