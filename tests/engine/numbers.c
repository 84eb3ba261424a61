// Seeded properties of Real and Wide against MPFR. Built once for each REAL_TYPE.
#include "kernels/number/wide.h"
#include "tests/check.h"

#include <stdio.h>

#include <mpfr.h>

enum { TRIALS = 4000, EXACT_BITS = 400 };

static uint64_t seed = 1;

typedef struct Long {
    mpfr_t parts[2];
} Long;

static Long expected, scratch[3];

static int open_numbers(void **state)
{
    (void)state;
    for (int part = 0; part < 2; part++)
        mpfr_inits2(EXACT_BITS, expected.parts[part], scratch[0].parts[part], scratch[1].parts[part],
                    scratch[2].parts[part], (mpfr_ptr)NULL);
    return 0;
}

static int close_numbers(void **state)
{
    (void)state;
    for (int part = 0; part < 2; part++)
        mpfr_clears(expected.parts[part], scratch[0].parts[part], scratch[1].parts[part],
                    scratch[2].parts[part], (mpfr_ptr)NULL);
    return 0;
}

static Real real_of(double value)
{
#if REAL_TYPE == REAL_PAIR
    return (Pair){(float)value, (float)(value - (float)value)};
#else
    return (Real)value;
#endif
}

static void set_real(mpfr_ptr to, Real a)
{
    mpfr_set_d(to, real_rough(a), MPFR_RNDN);
#if REAL_TYPE == REAL_PAIR
    assert_true(a.high + a.low == a.high); // the low part stays low
    mpfr_add_d(to, to, a.low, MPFR_RNDN);
#endif
}

static void set_wide(Long *to, Wide a)
{
    set_real(to->parts[0], a.mantissa.re);
    set_real(to->parts[1], a.mantissa.im);
    for (int part = 0; part < 2; part++)
        mpfr_mul_2si(to->parts[part], to->parts[part], a.exponent, MPFR_RNDN);
}

static int32_t random_exponent(int32_t most)
{
    return (int32_t)random_between(&seed, -most, most);
}

// Parts are often 0, or of very different sizes.
static Complex random_complex(void)
{
    double large = random_between(&seed, 1, 1.999) * (random_bits(&seed) % 2 ? 1 : -1);
    double small = ldexp(random_between(&seed, -1, 1), -(int)(random_bits(&seed) % 30));
    if (random_bits(&seed) % 8 == 0)
        small = 0;
    return random_bits(&seed) % 2 ? complex_make(real_of(large), real_of(small))
                                  : complex_make(real_of(small), real_of(large));
}

static Wide random_wide(int32_t exponent)
{
    return wide_make(random_complex(), exponent);
}

// Near, just out of the type's range, and far.
static int32_t random_gap(void)
{
    static const int32_t spans[] = {3, 60, ROUGH_BIAS + 60, 1000000};
    return random_exponent(spans[random_bits(&seed) % 4]);
}

static void expect_zero(void)
{
    mpfr_set_zero(expected.parts[0], 1);
    mpfr_set_zero(expected.parts[1], 1);
}

static void expect_more(Wide a, Wide b) // adds their product
{
    set_wide(&scratch[0], a);
    set_wide(&scratch[1], b);
    mpfr_t *x = scratch[0].parts;
    mpfr_t *y = scratch[1].parts;
    mpfr_fmms(scratch[2].parts[0], x[0], y[0], x[1], y[1], MPFR_RNDN);
    mpfr_fmma(scratch[2].parts[1], x[0], y[1], x[1], y[0], MPFR_RNDN);
    for (int part = 0; part < 2; part++)
        mpfr_add(expected.parts[part], expected.parts[part], scratch[2].parts[part], MPFR_RNDN);
}

// Within `roundings` of the type's own, at the size 2^exponent.
static void assert_expected(Wide actual, int32_t exponent, double roundings)
{
    set_wide(&scratch[0], actual);
    for (int part = 0; part < 2; part++) {
        mpfr_ptr error = scratch[0].parts[part];
        mpfr_sub(error, error, expected.parts[part], MPFR_RNDN);
        mpfr_mul_2si(error, error, REAL_BITS - exponent, MPFR_RNDN);
        assert_near(mpfr_get_d(error, MPFR_RNDN), 0, roundings);
    }
}

static void complex_arithmetic_is_right_to_its_last_bits(void **state)
{
    (void)state;
    for (int i = 0; i < TRIALS; i++) {
        Wide a = random_wide(0);
        Wide b = random_wide(0);
        Wide c =
            i % 4 ? random_wide(0) : wide_make(complex_negate(complex_multiply(a.mantissa, b.mantissa)), 0);
        expect_zero();
        expect_more(a, b);
        assert_expected(wide_make(complex_multiply(a.mantissa, b.mantissa), 0), 2, 2);
        expect_more(c, wide_one());
        assert_expected(wide_make(complex_fma(a.mantissa, b.mantissa, c.mantissa), 0), 2, 3);
        expect_zero();
        expect_more(a, a);
        expect_more(b, wide_one());
        assert_expected(wide_make(complex_square_plus(a.mantissa, b.mantissa), 0), 2, 3);
        expect_zero();
        expect_more(wide_twice(a), wide_one());
        expect_more(b, wide_one());
        assert_expected(wide_make(complex_twice_plus(a.mantissa, b.mantissa), 0), 2, 1);
    }
}

static void normalising_changes_nothing_but_the_form(void **state)
{
    (void)state;
    for (int i = 0; i < TRIALS; i++) {
        Wide a = wide_make(complex_shift(random_complex(), random_exponent(ROUGH_BIAS / 4)),
                           random_exponent(100000000));
        Wide normal = wide_normalise(a);
        expect_zero();
        expect_more(a, wide_one());
        assert_expected(normal, normal.exponent, 0);
        assert_true(complex_size(normal.mantissa) >= 1 && complex_size(normal.mantissa) < 2);
    }
}

static void wide_arithmetic_is_right_at_any_size(void **state)
{
    (void)state;
    for (int i = 0; i < TRIALS; i++) {
        Wide a = random_wide(random_exponent(30000000));
        Wide x = random_wide(random_exponent(30000000));
        Wide b = random_wide(a.exponent + random_gap());
        Wide y = random_wide(x.exponent + a.exponent - b.exponent + random_gap());
        expect_zero();
        expect_more(a, wide_one());
        expect_more(b, wide_one());
        assert_expected(wide_add(a, b), exponent_max(a.exponent, b.exponent), 2);
        expect_zero();
        expect_more(a, x);
        assert_expected(wide_multiply(a, x), a.exponent + x.exponent, 8);
        expect_more(b, y);
        assert_expected(wide_combine(a, x, b, y),
                        exponent_max(a.exponent + x.exponent, b.exponent + y.exponent), 24);
    }
}

static void zero_is_neutral_and_absorbing(void **state)
{
    (void)state;
    for (int i = 0; i < TRIALS; i++) {
        Wide a = random_wide(random_exponent(100000000));
        Wide cancelled = wide_add(a, wide_make(complex_negate(a.mantissa), a.exponent));
        assert_int_equal(wide_normalise(cancelled).exponent, WIDE_ZERO);
        assert_int_equal(wide_normalise(wide_multiply(a, wide_zero())).exponent, WIDE_ZERO);
        assert_int_equal(wide_normalise(wide_combine(wide_zero(), wide_zero(), a, wide_zero())).exponent,
                         WIDE_ZERO);
        expect_zero();
        expect_more(a, wide_one());
        assert_expected(wide_add(a, wide_zero()), a.exponent, 0);
        assert_expected(wide_combine(wide_zero(), wide_zero(), wide_one(), a), a.exponent, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(complex_arithmetic_is_right_to_its_last_bits),
        cmocka_unit_test(normalising_changes_nothing_but_the_form),
        cmocka_unit_test(wide_arithmetic_is_right_at_any_size),
        cmocka_unit_test(zero_is_neutral_and_absorbing),
    };
    return cmocka_run_group_tests(tests, open_numbers, close_numbers);
}
