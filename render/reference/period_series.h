// A whole period of z <- z^2 + c as a power series in z^2, in big numbers. This is the minibrot's own map:
// its first two terms are a quadratic map again, and the others make it as exact as the orbit needs.
#pragma once

#include "render/base/progress.h"
#include "render/reference/big_complex.h"

enum { MOST_SERIES_TERMS = 32 };

// Starts zeroed.
typedef struct PeriodSeries {
    int terms; // after the constant; 0 until it is made
    BigComplex coefficients[MOST_SERIES_TERMS + 1];
    BigComplex square, sum, scratch;
} PeriodSeries;

// The products in one step of making a series.
static inline double period_series_products(int terms)
{
    return terms * terms / 4.0 + terms + 1;
}

// `report` is called often, and returns false to cancel. That leaves the series unmade.
bool period_series_make(PeriodSeries *series, const BigComplex *c, uint64_t period, int terms,
                        bool (*report)(void *context, Error *error), void *context, Error *error);
void period_series_clear(PeriodSeries *series);

// Advances z by the period, with the first `terms` terms.
void period_series_apply(PeriodSeries *series, int terms, BigComplex *z);
