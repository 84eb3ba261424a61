#include "render/reference/period_series.h"

enum { SPARE_BITS = 48, WORK_BETWEEN_REPORTS = 1 << 19 };

void period_series_clear(PeriodSeries *series)
{
    if (series->terms == 0)
        return;
    for (int k = 0; k <= series->terms; k++)
        big_clear(&series->coefficients[k]);
    big_clear(&series->square);
    big_clear(&series->sum);
    big_clear(&series->scratch);
    series->terms = 0;
}

// Where the last term is just large enough to matter, each has a like share of the bits fewer to contribute.
static void allocate(PeriodSeries *series, int terms, double bits)
{
    series->terms = terms;
    big_init(&series->coefficients[0], bits);
    for (int k = 1; k <= terms; k++)
        big_init(&series->coefficients[k], fmin(bits, bits * (terms - k + 1) / terms + SPARE_BITS));
    big_init(&series->square, bits);
    big_init(&series->sum, bits);
    big_init(&series->scratch, bits);
}

// A coefficient of the square reads none after its own, so they are replaced from the last.
static void square_and_add(PeriodSeries *series, const BigComplex *c)
{
    BigComplex *f = series->coefficients;
    BigComplex *sum = &series->sum;
    for (int k = series->terms; k >= 0; k--) {
        big_set_bits(sum, mpfr_get_prec(f[k].re));
        big_set_bits(&series->scratch, mpfr_get_prec(f[k].re));
        for (int i = 0; 2 * i < k; i++)
            big_add_product(sum, &f[i], &f[k - i], &series->scratch);
        mpfr_mul_2ui(sum->re, sum->re, 1, MPFR_RNDN);
        mpfr_mul_2ui(sum->im, sum->im, 1, MPFR_RNDN);
        if (k == 0)
            big_set(sum, c->re, c->im);
        if (k % 2 == 0)
            big_add_product(sum, &f[k / 2], &f[k / 2], &series->scratch);
        big_set(&f[k], sum->re, sum->im);
    }
}

bool period_series_make(PeriodSeries *series, const BigComplex *c, uint64_t period, int terms,
                        bool (*report)(void *context, Error *error), void *context, Error *error)
{
    double bits = (double)mpfr_get_prec(c->re);
    period_series_clear(series);
    allocate(series, terms, bits);
    big_set(&series->coefficients[0], c->re, c->im);
    mpfr_set_ui(series->coefficients[1].re, 1, MPFR_RNDN);
    double work = 0;
    for (uint64_t n = 1; n < period; n++) {
        square_and_add(series, c);
        work += period_series_products(terms) * bits;
        if (work < WORK_BETWEEN_REPORTS)
            continue;
        work = 0;
        if (!report(context, error)) {
            period_series_clear(series);
            return false;
        }
    }
    return true;
}

void period_series_apply(PeriodSeries *series, int terms, BigComplex *z)
{
    const BigComplex *f = series->coefficients;
    big_set_bits(&series->square, mpfr_get_prec(f->re));
    big_add_product(&series->square, z, z, &series->scratch);
    big_set(z, f[terms].re, f[terms].im);
    for (int k = terms - 1; k >= 0; k--) {
        big_set(&series->sum, f[k].re, f[k].im);
        big_add_product(&series->sum, z, &series->square, &series->scratch);
        big_set(z, series->sum.re, series->sum.im);
    }
}
