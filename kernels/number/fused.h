// a * b + c, rounded once. MSVC may leave fma a library call even where it targets the instruction.
#pragma once

#include "kernels/portable.h"

#include <math.h>

#if defined(_MSC_VER) && defined(__AVX2__) && !defined(__CUDACC__)
#include <immintrin.h>

KERNEL_INLINE float fused_float(float a, float b, float c)
{
    return _mm_cvtss_f32(_mm_fmadd_ss(_mm_set_ss(a), _mm_set_ss(b), _mm_set_ss(c)));
}

KERNEL_INLINE double fused_double(double a, double b, double c)
{
    return _mm_cvtsd_f64(_mm_fmadd_sd(_mm_set_sd(a), _mm_set_sd(b), _mm_set_sd(c)));
}
#else
#define fused_float fmaf
#define fused_double fma
#endif
