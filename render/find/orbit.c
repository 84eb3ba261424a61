#include "render/find/orbit.h"

#define BITS_BETWEEN_REPORTS (1 << 18) // about a millisecond

void big_init(BigComplex *a, double bits)
{
    mpfr_inits2((mpfr_prec_t)bits, a->re, a->im, (mpfr_ptr)NULL);
    mpfr_set_zero(a->re, 1);
    mpfr_set_zero(a->im, 1);
}

void big_clear(BigComplex *a)
{
    mpfr_clears(a->re, a->im, (mpfr_ptr)NULL);
}

void big_set(BigComplex *to, mpfr_srcptr re, mpfr_srcptr im)
{
    mpfr_set(to->re, re, MPFR_RNDN);
    mpfr_set(to->im, im, MPFR_RNDN);
}

static double mantissa_of(mpfr_srcptr value, int64_t *exponent)
{
    long shift = 0; // MPFR's type
    double mantissa = mpfr_get_d_2exp(&shift, value, MPFR_RNDN);
    *exponent = mantissa == 0 ? SLOPE_ZERO_EXPONENT : shift;
    return mantissa;
}

Slope big_to_slope(const BigComplex *a)
{
    Slope re = {0}, im = {0};
    re.re = mantissa_of(a->re, &re.exponent);
    im.im = mantissa_of(a->im, &im.exponent);
    return slope_add(re, im);
}

Slope big_difference(const BigComplex *a, const BigComplex *b)
{
    BigComplex difference;
    big_init(&difference, 64);
    mpfr_sub(difference.re, a->re, b->re, MPFR_RNDN);
    mpfr_sub(difference.im, a->im, b->im, MPFR_RNDN);
    Slope result = big_to_slope(&difference);
    big_clear(&difference);
    return result;
}

void orbit_init(Orbit *orbit, const BigComplex *c, double bits)
{
    big_init(&orbit->c, bits);
    big_init(&orbit->z, bits);
    mpfr_inits2((mpfr_prec_t)bits, orbit->sum, orbit->difference, (mpfr_ptr)NULL);
    big_set(&orbit->c, c->re, c->im);
    big_set(&orbit->z, c->re, c->im);
    orbit->n = 1;
    orbit->rounded = big_to_slope(&orbit->z);
    orbit->by_c = orbit->by_z = slope_make(1, 0, 0);
}

void orbit_clear(Orbit *orbit)
{
    big_clear(&orbit->c);
    big_clear(&orbit->z);
    mpfr_clears(orbit->sum, orbit->difference, (mpfr_ptr)NULL);
}

bool orbit_step(Orbit *orbit, Effort *effort, const char *stage, double share)
{
    Slope twice_z = slope_twice(orbit->rounded);
    orbit->by_c = slope_add(slope_multiply(twice_z, orbit->by_c), (Slope){0.5, 0, 1});
    orbit->by_z = slope_multiply(twice_z, orbit->by_z);

    BigComplex *z = &orbit->z;
    mpfr_add(orbit->sum, z->re, z->im, MPFR_RNDN);
    mpfr_sub(orbit->difference, z->re, z->im, MPFR_RNDN);
    mpfr_mul(z->im, z->re, z->im, MPFR_RNDN);
    mpfr_mul_2ui(z->im, z->im, 1, MPFR_RNDN);
    mpfr_add(z->im, z->im, orbit->c.im, MPFR_RNDN);
    mpfr_mul(z->re, orbit->sum, orbit->difference, MPFR_RNDN);
    mpfr_add(z->re, z->re, orbit->c.re, MPFR_RNDN);
    orbit->rounded = big_to_slope(z);
    orbit->n++;

    effort->steps++;
    effort->unreported += (uint64_t)mpfr_get_prec(z->re);
    if (effort->unreported < BITS_BETWEEN_REPORTS)
        return true;
    effort->unreported = 0;
    return progress_report(effort->progress, stage, share, effort->error);
}

bool orbit_escaped(const Orbit *orbit)
{
    return orbit->rounded.exponent > 4;
}

double orbit_log2_distance(const Orbit *orbit)
{
    return slope_log2(orbit->rounded) - slope_log2(orbit->by_c);
}
