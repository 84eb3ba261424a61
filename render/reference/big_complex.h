// Complex numbers in MPFR, and their way to and from the forms that orbits are computed and kept in.
#pragma once

#include "render/reference/point_rounding.h"

#include <stdio.h>

#include <mpfr.h>

typedef struct BigComplex {
    mpfr_t re, im;
} BigComplex;

void big_init(BigComplex *a, double bits); // to zero
void big_clear(BigComplex *a);
void big_set_bits(BigComplex *a, mpfr_prec_t bits); // and sets it to zero
void big_round_to_bits(BigComplex *a, double bits);
void big_set(BigComplex *to, mpfr_srcptr re, mpfr_srcptr im); // rounds to the precision of `to`

void big_subtract(BigComplex *to, const BigComplex *a, const BigComplex *b);

// to += a b. `scratch` is none of the others.
void big_add_product(BigComplex *to, const BigComplex *a, const BigComplex *b, BigComplex *scratch);

Wide big_to_wide(const BigComplex *a);
Wide big_difference(const BigComplex *a, const BigComplex *b);

// A part as `count` signed digits of `width` bits (at most 62), the whole part first. Digits are `stride`
// apart. On the way back they may be of any size below 2^62.
void digits_from_part(int64_t *digits, size_t stride, int count, int width, mpfr_srcptr part);
void digits_to_part(mpfr_ptr part, const int64_t *digits, size_t stride, int count, int width);

Wide point_from_big(const BigComplex *z); // as point_from_leading_bits gives it
