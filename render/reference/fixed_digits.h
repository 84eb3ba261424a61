// The form of fixed.h for short numbers: signed digits of 60 bits. With room to spare in each, a column of
// products sums without carries, signs or calls, which beats GMP until its faster methods and a second
// thread pay.
#pragma once

#include "render/reference/host_wide.h"

#include <stdio.h>

#include <mpfr.h>

enum { DIGIT_BITS = 60, MOST_DIGITS = 100 };

// One place of a complex number, each part from -2^59 to 2^59. Place 0 is the whole part.
typedef struct Digit {
    int64_t re, im;
    int64_t sum; // re + im
} Digit;

typedef struct DigitOrbit {
    Digit z[MOST_DIGITS + 1], c[MOST_DIGITS + 1], mark[MOST_DIGITS]; // z is 0 past the places in use
    int capacity, used;
    int32_t least_bits, most_bits; // for which `used` is right
} DigitOrbit;

// Whether the digits can hold numbers up to `largest`, with an error near 2^-bits.
bool digits_suffice(double largest, int32_t bits);

void digits_open(DigitOrbit *orbit, mpfr_srcptr const c[2], mpfr_srcptr const z[2], int32_t most_bits);

void digits_step(DigitOrbit *orbit, int32_t bits);

Wide digits_value(const DigitOrbit *orbit);

void digits_set_mark(DigitOrbit *orbit);
Wide digits_distance_to_mark(const DigitOrbit *orbit);
