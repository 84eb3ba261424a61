#include "render/find/critical_orbit.h"

#define BITS_BETWEEN_REPORTS (1 << 18) // about a millisecond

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
