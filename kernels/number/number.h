// The number types, as seen by code that is compiled only once.
#pragma once

#include "kernels/number/pair.h"

// Code that is written against Real is compiled once for each of these, with REAL_TYPE set to it.
#define REAL_FLOAT 0
#define REAL_PAIR 1
#define REAL_DOUBLE 2

typedef int Arithmetic; // one of the above

// A constant, already rounded to the arithmetic of the kernel that will read it.
typedef union Number {
    double as_double;
    Pair as_pair;
    float as_float;
} Number;

typedef struct WideNumber {
    Number re, im;
    int32_t exponent;
} WideNumber;

// The exponent of a wide zero. Three of them can be summed without overflow.
#define WIDE_ZERO (-(1 << 29))
