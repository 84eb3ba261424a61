// Seeded properties of the reference's fixed-point steps, against MPFR.
#include "render/reference/fixed_point.h"

#include "tests/check.h"

enum { STEPS = 6, GROWTH_BITS = 2 * STEPS + 4 }; // a step at most quadruples an error

static uint64_t seed = 2;

typedef struct Pairing {
    FixedOrbit fixed;
    mpfr_t z[2], c[2], scratch[2];
} Pairing;

// Random bits, or runs of equal ones, which make carries travel.
static void set_random(mpfr_ptr x, gmp_randstate_t random, double bound)
{
    mpz_t bits;
    mpz_init(bits);
    (random_bits(&seed) % 2 ? mpz_rrandomb : mpz_urandomb)(bits, random, (mp_bitcnt_t)mpfr_get_prec(x));
    mpfr_set_z_2exp(x, bits, -mpfr_get_prec(x), MPFR_RNDN);
    mpfr_mul_d(x, x, random_bits(&seed) % 2 ? bound : -bound, MPFR_RNDN);
    if (random_bits(&seed) % 16 == 0)
        mpfr_set_zero(x, 1);
    mpz_clear(bits);
}

static void pairing_open(Pairing *pairing, int32_t bits)
{
    gmp_randstate_t random;
    gmp_randinit_lc_2exp_size(random, 64);
    gmp_randseed_ui(random, (uint32_t)random_bits(&seed));
    for (int part = 0; part < 2; part++) {
        mpfr_inits2(bits + 200, pairing->z[part], pairing->c[part], pairing->scratch[part], (mpfr_ptr)NULL);
        set_random(pairing->z[part], random, 1);
        set_random(pairing->c[part], random, 0.5);
    }
    gmp_randclear(random);
    Error error;
    assert_ok(fixed_open(&pairing->fixed, (mpfr_srcptr[]){pairing->c[0], pairing->c[1]},
                         (mpfr_srcptr[]){pairing->z[0], pairing->z[1]}, 32, bits, &error),
              error);
}

static void pairing_close(Pairing *pairing)
{
    fixed_close(&pairing->fixed);
    for (int part = 0; part < 2; part++)
        mpfr_clears(pairing->z[part], pairing->c[part], pairing->scratch[part], (mpfr_ptr)NULL);
}

static void pairing_step(Pairing *pairing, int32_t bits)
{
    mpfr_t *z = pairing->z;
    mpfr_fmms(pairing->scratch[0], z[0], z[0], z[1], z[1], MPFR_RNDN);
    mpfr_fmma(pairing->scratch[1], z[0], z[1], z[0], z[1], MPFR_RNDN);
    for (int part = 0; part < 2; part++)
        mpfr_add(z[part], pairing->scratch[part], pairing->c[part], MPFR_RNDN);
    fixed_step(&pairing->fixed, bits);
}

static void read_limbs(mpfr_ptr value, const LimbOrbit *orbit, int part)
{
    mpz_t limbs;
    mpz_roinit_n(limbs, orbit->z[part].limbs + orbit->capacity - orbit->used,
                 orbit->z[part].negative ? -orbit->used : orbit->used);
    mpfr_set_z_2exp(value, limbs, (mpfr_exp_t)orbit->whole_bits - 64 * orbit->used, MPFR_RNDN);
}

static void read_digits(mpfr_ptr value, mpfr_ptr digit, const DigitOrbit *orbit, int part)
{
    mpfr_set_zero(value, 1);
    for (int place = 0; place < orbit->used; place++) {
        mpfr_set_sj_2exp(digit, part ? orbit->z[place].im : orbit->z[place].re, (intmax_t)-DIGIT_BITS * place,
                         MPFR_RNDN);
        mpfr_add(value, value, digit, MPFR_RNDN);
    }
}

// The error of a part, in units of 2^-bits.
static double error_of(Pairing *pairing, int part, int32_t bits)
{
    mpfr_ptr error = pairing->scratch[0];
    if (pairing->fixed.in_digits)
        read_digits(error, pairing->scratch[1], &pairing->fixed.digits, part);
    else
        read_limbs(error, &pairing->fixed.limbs, part);
    mpfr_sub(error, error, pairing->z[part], MPFR_RNDN);
    mpfr_mul_2si(error, error, bits, MPFR_RNDN);
    return mpfr_get_d(error, MPFR_RNDN);
}

static void steps_keep_the_bits_asked_for_while_the_precision_varies(void **state)
{
    (void)state;
    for (int i = 0; i < 1500; i++) {
        int32_t most_bits = (int32_t)exp2(random_between(&seed, 6, 14));
        int32_t least_bits = most_bits;
        Pairing pairing;
        pairing_open(&pairing, most_bits);
        for (int step = 0; step < STEPS && complex_norm(wide_at(fixed_value(&pairing.fixed), 0)) < 4;
             step++) {
            int32_t bits = i % 2 ? most_bits : (int32_t)random_between(&seed, 64, most_bits);
            least_bits = SDL_min(least_bits, bits);
            pairing_step(&pairing, bits);
            Complex value = wide_at(fixed_value(&pairing.fixed), 0);
            double tolerance = 0x1p-51 * complex_size(value) + ldexp(1, GROWTH_BITS - least_bits);
            for (int part = 0; part < 2; part++) {
                assert_near(error_of(&pairing, part, least_bits), 0, ldexp(1, 2 * step + 6));
                assert_near(part ? value.im : value.re, mpfr_get_d(pairing.z[part], MPFR_RNDN), tolerance);
            }
        }
        pairing_close(&pairing);
    }
}

// From z = 2^-n with c = 0, the first step goes to 2^-2n.
static void tiny_values_and_gaps_keep_their_exponents(void **state)
{
    (void)state;
    mpfr_t zero, tiny;
    mpfr_inits2(64, zero, tiny, (mpfr_ptr)NULL);
    mpfr_set_zero(zero, 1);
    for (int n = 60; n < 1500; n += 7) {
        int32_t bits = n % 2 ? 3100 : 9000;
        Error error;
        FixedOrbit fixed;
        mpfr_set_si_2exp(tiny, -1, -n, MPFR_RNDN);
        assert_ok(
            fixed_open(&fixed, (mpfr_srcptr[]){zero, zero}, (mpfr_srcptr[]){zero, tiny}, 32, bits, &error),
            error);
        assert_int_equal(fixed.in_digits, n % 2);
        fixed_set_mark(&fixed);
        assert_int_equal(fixed_distance_to_mark(&fixed).exponent, WIDE_ZERO);
        fixed_step(&fixed, bits);
        Complex value = wide_at(fixed_value(&fixed), -2 * n);
        Complex gap = wide_at(fixed_distance_to_mark(&fixed), -n);
        assert_true(value.re == -1 && value.im == 0);
        assert_near(gap.re, 0, 1e-15);
        assert_near(gap.im, 1, 1e-15);
        fixed_close(&fixed);
    }
    mpfr_clears(zero, tiny, (mpfr_ptr)NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_keep_the_bits_asked_for_while_the_precision_varies),
        cmocka_unit_test(tiny_values_and_gaps_keep_their_exponents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
