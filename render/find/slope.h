// Complex numbers of 53 bits and any size, for an orbit's derivatives.
#pragma once

#include <math.h>
#include <stdint.h>

// (re + i im) * 2^exponent. The larger part lies in [0.5, 1), or both are zero and the exponent is very low.
typedef struct Slope {
    double re, im;
    int64_t exponent;
} Slope;

#define SLOPE_ZERO_EXPONENT (-(INT64_C(1) << 60))

static inline Slope slope_make(double re, double im, int64_t exponent)
{
    double larger = fabs(re) > fabs(im) ? fabs(re) : fabs(im);
    if (larger < 0x1p-1000)
        return (Slope){0, 0, SLOPE_ZERO_EXPONENT};
    int shift = 0;
    double scale = frexp(larger, &shift) / larger;
    return (Slope){re * scale, im * scale, exponent + shift};
}

// The factor that aligns a number whose exponent is `lower` with one whose exponent is `higher`.
static inline double slope_alignment(int64_t lower, int64_t higher)
{
    return higher - lower > 128 ? 0 : ldexp(1, (int)(lower - higher));
}

static inline Slope slope_add(Slope a, Slope b)
{
    Slope large = a.exponent > b.exponent ? a : b;
    Slope small = a.exponent > b.exponent ? b : a;
    double scale = slope_alignment(small.exponent, large.exponent);
    return slope_make(large.re + small.re * scale, large.im + small.im * scale, large.exponent);
}

static inline Slope slope_multiply(Slope a, Slope b)
{
    return slope_make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re, a.exponent + b.exponent);
}

static inline Slope slope_twice(Slope a)
{
    return (Slope){a.re, a.im, a.exponent + 1};
}

// The inverse of zero is zero.
static inline Slope slope_inverse(Slope a)
{
    double norm = a.re * a.re + a.im * a.im;
    return norm == 0 ? a : slope_make(a.re / norm, -a.im / norm, -a.exponent);
}

// Of the modulus; hugely negative, but finite, for zero.
static inline double slope_log2(Slope a)
{
    double norm = a.re * a.re + a.im * a.im;
    return (norm == 0 ? 0 : log2(norm) / 2) + (double)a.exponent;
}
