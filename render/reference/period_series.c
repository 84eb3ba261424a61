#include "render/reference/period_series.h"

#include <SDL_stdinc.h>
#include <stdlib.h>

enum {
    LEAST_BITS_A_TERM = 16, // so that the period is nearly linear as far as the last orbit's start
    FACTORIAL_BITS = 7,     // (n + 1)! is below 2^(7n) for every n in use
    SPARE_BITS = 24,
};

// The k-th Taylor coefficient is at most |A| errors.q^(k - 1). Interpolation at n + 1 points errs by the next
// coefficient times the distances to them, whose product is at most |z^2| h^n (n + 1)!.
int period_series_terms_needed(const SkipTerms *period, int32_t spacing_exponent, int32_t square_exponent,
                               int32_t error_exponent)
{
    int32_t bits_a_term = -(spacing_exponent + period->errors.q.exponent + 1);
    if (bits_a_term < LEAST_BITS_A_TERM || square_exponent > spacing_exponent)
        return MOST_SERIES_TERMS + 1;
    bits_a_term -= FACTORIAL_BITS;
    int32_t bits = period->a.exponent + square_exponent + 4 - error_exponent;
    return SDL_clamp((bits + bits_a_term - 1) / bits_a_term, 1, MOST_SERIES_TERMS + 1);
}

bool period_series_allocate(PeriodSeries *series, int terms, mpfr_prec_t bits, Error *error)
{
    series->differences = malloc((size_t)(terms + 1) * sizeof *series->differences);
    if (!series->differences)
        return error_no_memory(error, "the reference orbit");
    series->terms = terms;
    for (int k = 0; k <= terms; k++)
        big_init(&series->differences[k], (double)bits);
    return true;
}

void period_series_clear(PeriodSeries *series)
{
    for (int k = 0; series->differences && k <= series->terms; k++)
        big_clear(&series->differences[k]);
    free(series->differences);
    *series = (PeriodSeries){0};
}

void period_series_take_differences(PeriodSeries *series)
{
    BigComplex *values = series->differences;
    for (int order = 1; order <= series->terms; order++)
        for (int k = series->terms; k >= order; k--)
            big_subtract(&values[k], &values[k], &values[k - 1]);
}

// With t = z^2 / h, the sum from term k on is difference k plus (t - k) / (k + 1) times the sum after it.
// Each has just the bits that reach above the error.
void period_series_apply(const PeriodSeries *series, int terms, int32_t error_exponent, BigComplex *z)
{
    BigComplex t, factor, sum, scratch;
    BigComplex *numbers[] = {&t, &factor, &sum, &scratch};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_init(numbers[i], (double)mpfr_get_prec(series->differences->re));
    big_add_product(&t, z, z, &scratch);
    mpfr_mul_2si(t.re, t.re, -series->spacing_exponent, MPFR_RNDN);
    mpfr_mul_2si(t.im, t.im, -series->spacing_exponent, MPFR_RNDN);
    big_set(&sum, series->differences[terms].re, series->differences[terms].im);
    for (int k = terms - 1; k >= 0; k--) {
        mpfr_prec_t bits = exponent_max(big_to_wide(&sum).exponent - error_exponent, 0) + SPARE_BITS;
        big_set_bits(&factor, bits);
        big_set_bits(&scratch, bits);
        big_set_bits(z, bits);
        big_set(z, sum.re, sum.im);
        mpfr_sub_ui(factor.re, t.re, (unsigned)k, MPFR_RNDN);
        mpfr_div_ui(factor.re, factor.re, (unsigned)k + 1, MPFR_RNDN);
        mpfr_div_ui(factor.im, t.im, (unsigned)k + 1, MPFR_RNDN);
        big_set(&sum, series->differences[k].re, series->differences[k].im);
        big_add_product(&sum, z, &factor, &scratch);
    }
    mpfr_swap(z->re, sum.re);
    mpfr_swap(z->im, sum.im);
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_clear(numbers[i]);
}
