// Rounds an orbit's points to doubles. Every way of computing an orbit gives the same ones: their errors are
// far too small to reach the rounding's threshold, which is at a fraction that no short binary number has.
#pragma once

#include "render/reference/host_wide.h"
#include "render/reference/int128.h"

#define ROUNDING_OFFSET 0x1a827999 // sqrt(2) - 1, in units of 2^-OFFSET_BITS
#define EXPONENT_OFFSET 1.0000000014142135
enum { OFFSET_BITS = 30 };

// The leading bits of a point: (re + i im) 2^exponent. Both parts are 0, or the larger is from 2^94 to 2^126.
typedef struct LeadingBits {
    Int128 re, im;
    int32_t exponent;
} LeadingBits;

// By `bits`, from 2 to 126.
static inline int64_t leading_shift_down(Int128 a, int bits)
{
    if (bits >= 64)
        return (int64_t)int128_low(int128_shift_down(int128_shift_down(a, 32), 32)) >> (bits - 64);
    return (int64_t)int128_low(int128_shift_down(a, bits));
}

static inline double leading_to_double(Int128 a)
{
    return (double)leading_shift_down(a, 64) * 0x1p64 + (double)(int64_t)(int128_low(a) >> 1) * 2;
}

// The exponent that a point of this size is rounded for.
KERNEL_INLINE int point_exponent(double size)
{
    return rough_exponent(size * EXPONENT_OFFSET);
}

// `exponent` is the point_exponent of the larger part of `bits`.
KERNEL_INLINE Wide point_from_sized_bits(LeadingBits bits, int exponent)
{
    int shift = exponent - ROUGH_FRACTION_BITS;
    Int128 offset = int128_product(ROUNDING_OFFSET, INT64_C(1) << (shift - OFFSET_BITS));
    Complex rounded = complex_make((double)leading_shift_down(int128_add(bits.re, offset), shift),
                                   (double)leading_shift_down(int128_add(bits.im, offset), shift));
    return wide_normalise(wide_make(rounded, bits.exponent + shift));
}

static inline Wide point_from_leading_bits(LeadingBits bits)
{
    double size = rough_larger(leading_to_double(bits.re), leading_to_double(bits.im));
    return size == 0 ? wide_zero() : point_from_sized_bits(bits, point_exponent(size));
}

// Rounds a point again in that way, to a multiple of 2^exponent.
KERNEL_INLINE Wide point_round_to(Wide z, int32_t exponent)
{
    if (z.exponent - exponent >= ROUGH_FRACTION_BITS)
        return z;
    Complex units = wide_at(z, exponent);
    double offset = ldexp(ROUNDING_OFFSET, -OFFSET_BITS);
    return wide_normalise(
        wide_make(complex_make(floor(units.re + offset), floor(units.im + offset)), exponent));
}
