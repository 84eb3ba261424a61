// Rounds the host's doubles, once, to a kernel's number type.
#pragma once

#include "kernels/number/number.h"

#include <float.h>
#include <stddef.h>

static inline int arithmetic_bits(Arithmetic arithmetic)
{
    return arithmetic == REAL_FLOAT ? FLT_MANT_DIG : arithmetic == REAL_PAIR ? PAIR_BITS : DBL_MANT_DIG;
}

static inline size_t real_bytes(Arithmetic arithmetic)
{
    return arithmetic == REAL_FLOAT ? sizeof(float) : sizeof(Number);
}

static inline const char *arithmetic_name(Arithmetic arithmetic)
{
    return arithmetic == REAL_FLOAT ? "FP32" : arithmetic == REAL_PAIR ? "2xFP32" : "FP64";
}

static inline Number number_round(Arithmetic arithmetic, double value)
{
    Number number = {value};
    if (arithmetic != REAL_DOUBLE) // a float lies where a pair's high part does
        number.as_pair = (Pair){(float)value, (float)(value - (float)value)};
    return number;
}

// What number_round left out.
static inline Number number_residue(Arithmetic arithmetic, double value)
{
    return number_round(arithmetic, arithmetic == REAL_FLOAT ? value - (float)value : 0);
}

static inline WideNumber wide_number_round(Arithmetic arithmetic, double re, double im, int32_t exponent)
{
    return (WideNumber){number_round(arithmetic, re), number_round(arithmetic, im), exponent};
}
