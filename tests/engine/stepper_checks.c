#include "tests/engine/stepper_checks.h"

#include "tests/check.h"

enum { STEPS = 12, LEAST_BITS = 100 };

static uint64_t seed = 2;
static Error error;

// A stepper, and the same orbit with bits to spare.
typedef struct Pairing {
    Stepper *stepper;
    BigComplex z, c, next, scratch;
} Pairing;

// Random bits, or runs of equal ones, which make carries travel.
static void set_random(mpfr_ptr x, double bound)
{
    gmp_randstate_t random;
    gmp_randinit_lc_2exp_size(random, 64);
    gmp_randseed_ui(random, (uint32_t)random_bits(&seed));
    mpz_t bits;
    mpz_init(bits);
    (random_bits(&seed) % 2 ? mpz_rrandomb : mpz_urandomb)(bits, random, (mp_bitcnt_t)mpfr_get_prec(x));
    mpfr_set_z_2exp(x, bits, -mpfr_get_prec(x), MPFR_RNDN);
    mpfr_mul_d(x, x, random_bits(&seed) % 2 ? bound : -bound, MPFR_RNDN);
    if (random_bits(&seed) % 16 == 0)
        mpfr_set_zero(x, 1);
    mpz_clear(bits);
    gmp_randclear(random);
}

// A fraction whose digits are all as large as digits of some width can be, which fills every column.
static void set_extreme(mpfr_ptr x)
{
    static const int widths[] = {7, 22, 23, 28, 60};
    mpfr_set_ui_2exp(x, 1, widths[random_bits(&seed) % SDL_arraysize(widths)], MPFR_RNDN);
    mpfr_ui_div(x, 1, x, MPFR_RNDN);
    mpfr_ui_sub(x, 1, x, MPFR_RNDN);
    mpfr_d_div(x, random_bits(&seed) % 2 ? 0.5 : -0.5, x, MPFR_RNDN);
}

static void pairing_init(Pairing *pairing, int32_t bits)
{
    BigComplex *numbers[] = {&pairing->z, &pairing->c, &pairing->next, &pairing->scratch};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_init(numbers[i], bits + 200);
}

static void pairing_start(Pairing *pairing, const StepperTrial *trial, int32_t bits)
{
    pairing->stepper = trial->open(&(StepperSetup){&pairing->c, 40, bits, NULL}, &trial->device, &error);
    assert_ok(pairing->stepper, error);
    pairing->stepper->functions->load(pairing->stepper, &pairing->z);
}

static void pairing_close(Pairing *pairing)
{
    stepper_close(pairing->stepper);
    BigComplex *numbers[] = {&pairing->z, &pairing->c, &pairing->next, &pairing->scratch};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_clear(numbers[i]);
}

static Wide pairing_step(Pairing *pairing, int32_t bits)
{
    big_set(&pairing->next, pairing->c.re, pairing->c.im);
    big_add_product(&pairing->next, &pairing->z, &pairing->z, &pairing->scratch);
    big_set(&pairing->z, pairing->next.re, pairing->next.im);
    Wide z;
    assert_ok(pairing->stepper->functions->step(pairing->stepper, bits, &z, &error), error);
    return z;
}

static void assert_same_point(Wide actual, Wide expected)
{
    assert_int_equal(actual.exponent, expected.exponent);
    assert_true(actual.mantissa.re == expected.mantissa.re && actual.mantissa.im == expected.mantissa.im);
}

static void check_one_orbit(const StepperTrial *trial, int32_t most_bits, bool varies)
{
    Pairing pairing;
    pairing_init(&pairing, most_bits);
    set_random(pairing.z.re, 1);
    set_random(pairing.z.im, 1);
    set_random(pairing.c.re, 0.5);
    set_random(pairing.c.im, 0.5);
    if (random_bits(&seed) % 4 == 0) {
        set_extreme(pairing.z.re);
        set_extreme(pairing.z.im);
    }
    pairing_start(&pairing, trial, most_bits);
    const StepperFunctions *functions = pairing.stepper->functions;
    int32_t least_bits = most_bits;
    for (int step = 0; step < STEPS && complex_norm(wide_at(big_to_wide(&pairing.z), 0)) < 4; step++) {
        int32_t bits = varies ? (int32_t)random_between(&seed, LEAST_BITS, most_bits) : most_bits;
        least_bits = SDL_min(least_bits, bits);
        int32_t error_exponent = 2 * step + 5 - least_bits; // a step at most quadruples an error
        Wide rough = pairing_step(&pairing, bits);
        Wide exact = point_from_big(&pairing.z);
        if (exact.exponent > error_exponent + 85) {
            assert_same_point(functions->point(pairing.stepper), exact);
            assert_near(wide_at(rough, exact.exponent).re, exact.mantissa.re, 0x1p-48);
            assert_near(wide_at(rough, exact.exponent).im, exact.mantissa.im, 0x1p-48);
        }
        if (step % 5 == 0) {
            assert_ok(functions->read(pairing.stepper, &pairing.next, &error), error);
            assert_true(big_difference(&pairing.next, &pairing.z).exponent <= error_exponent);
        }
    }
    pairing_close(&pairing);
}

void check_stepper_keeps_its_bits(const StepperTrial *trial)
{
    for (int i = 0; i < trial->count; i++) {
        double bits = exp2(random_between(&seed, log2(LEAST_BITS), log2(trial->most_bits)));
        check_one_orbit(trial, i % 8 == 0 ? trial->most_bits : (int32_t)bits, i % 2);
    }
}

void check_stepper_keeps_tiny_points(const StepperTrial *trial)
{
    for (int n = 1; n < 1400; n += 13) {
        Pairing pairing;
        pairing_init(&pairing, 3100);
        mpfr_set_d(pairing.z.re, random_between(&seed, -1, 1), MPFR_RNDN);
        mpfr_set_si(pairing.z.im, n % 3 - 1, MPFR_RNDN);
        mpfr_mul_2si(pairing.z.re, pairing.z.re, -n, MPFR_RNDN);
        mpfr_mul_2si(pairing.z.im, pairing.z.im, -n, MPFR_RNDN);
        pairing_start(&pairing, trial, 3100);
        pairing_step(&pairing, 3100);
        assert_same_point(pairing.stepper->functions->point(pairing.stepper), point_from_big(&pairing.z));
        assert_true(point_from_big(&pairing.z).exponent <= 1 - 2 * n);
        pairing_close(&pairing);
    }
}
