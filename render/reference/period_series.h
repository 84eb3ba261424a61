// A whole period of z <- z^2 + c as a polynomial in z^2, in big numbers. This is the minibrot's own map: its
// first two terms are a quadratic map again, and the others make it as exact as the orbit needs.
//
// It interpolates the results of plain orbits from z^2 = 0, h, 2h and so on, in Newton's form. So n terms
// cost n + 1 orbits, which can run side by side.
#pragma once

#include "render/base/error.h"
#include "render/reference/big_complex.h"
#include "render/reference/skip_terms.h"

enum { MOST_SERIES_TERMS = 255 };

// Starts zeroed.
typedef struct PeriodSeries {
    int terms;                // after the constant; 0 until it is made
    int32_t spacing_exponent; // of h; it serves any |z^2| up to h
    int32_t noise_exponent;   // of its result's rounding errors
    BigComplex *differences;
} PeriodSeries;

// The error bound: how many terms leave an error below 2^error_exponent, for a |z^2| below 2^square_exponent.
// More than MOST_SERIES_TERMS if no number will do.
int period_series_terms_needed(const SkipTerms *period, int32_t spacing_exponent, int32_t square_exponent,
                               int32_t error_exponent);

// Makes room for the orbits' results in `differences`. Their errors must lie `terms` + 1 bits below the
// noise.
bool period_series_allocate(PeriodSeries *series, int terms, mpfr_prec_t bits, Error *error);
void period_series_take_differences(PeriodSeries *series);
void period_series_clear(PeriodSeries *series);

// Advances z by the period, with the first `terms` terms. It takes the precision of the series.
void period_series_apply(const PeriodSeries *series, int terms, int32_t error_exponent, BigComplex *z);
