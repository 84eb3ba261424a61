#include "render/find/critical_orbit.h"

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

double log2_modulus(Wide a)
{
    double norm = complex_norm(a.mantissa);
    return (norm == 0 ? 0 : log2(norm) / 2) + a.exponent;
}

static Wide part_to_wide(mpfr_srcptr part, bool is_imaginary)
{
    long exponent = 0; // MPFR's type
    double mantissa = mpfr_get_d_2exp(&exponent, part, MPFR_RNDN);
    if (mantissa == 0 || exponent < WIDE_ZERO)
        return wide_zero();
    return wide_make(is_imaginary ? complex_make(0, mantissa) : complex_make(mantissa, 0), (int32_t)exponent);
}

static Wide big_to_wide(const BigComplex *a)
{
    return wide_sum(part_to_wide(a->re, false), part_to_wide(a->im, true));
}

Wide big_difference(const BigComplex *a, const BigComplex *b)
{
    BigComplex difference;
    big_init(&difference, 64);
    mpfr_sub(difference.re, a->re, b->re, MPFR_RNDN);
    mpfr_sub(difference.im, a->im, b->im, MPFR_RNDN);
    Wide result = big_to_wide(&difference);
    big_clear(&difference);
    return result;
}

void critical_init(CriticalOrbit *orbit, const BigComplex *c, double bits)
{
    big_init(&orbit->c, bits);
    big_init(&orbit->z, bits);
    mpfr_inits2((mpfr_prec_t)bits, orbit->sum, orbit->difference, (mpfr_ptr)NULL);
    big_set(&orbit->c, c->re, c->im);
    big_set(&orbit->z, c->re, c->im);
    orbit->n = 1;
    orbit->rounded = big_to_wide(&orbit->z);
    orbit->by_c = orbit->by_z = wide_one();
}

void critical_clear(CriticalOrbit *orbit)
{
    big_clear(&orbit->c);
    big_clear(&orbit->z);
    mpfr_clears(orbit->sum, orbit->difference, (mpfr_ptr)NULL);
}

bool critical_step(CriticalOrbit *orbit, Effort *effort, const char *activity, double share)
{
    Wide twice_z = wide_twice(orbit->rounded);
    orbit->by_c = wide_sum(wide_product(twice_z, orbit->by_c), wide_one());
    orbit->by_z = wide_product(twice_z, orbit->by_z);

    BigComplex *z = &orbit->z;
    mpfr_add(orbit->sum, z->re, z->im, MPFR_RNDN);
    mpfr_sub(orbit->difference, z->re, z->im, MPFR_RNDN);
    mpfr_mul(z->im, z->re, z->im, MPFR_RNDN);
    mpfr_mul_2ui(z->im, z->im, 1, MPFR_RNDN);
    mpfr_add(z->im, z->im, orbit->c.im, MPFR_RNDN);
    mpfr_mul(z->re, orbit->sum, orbit->difference, MPFR_RNDN);
    mpfr_add(z->re, z->re, orbit->c.re, MPFR_RNDN);
    orbit->rounded = big_to_wide(z);
    orbit->n++;

    effort->steps++;
    effort->unreported += (uint64_t)mpfr_get_prec(z->re);
    if (effort->unreported < BITS_BETWEEN_REPORTS)
        return true;
    effort->unreported = 0;
    return progress_report(effort->progress, activity, share, effort->error);
}

bool critical_escaped(const CriticalOrbit *orbit)
{
    return orbit->rounded.exponent >= 4;
}

double critical_log2_distance(const CriticalOrbit *orbit)
{
    return log2_modulus(orbit->rounded) - log2_modulus(orbit->by_c);
}
