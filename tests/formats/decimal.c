#include "render/view/decimal.h"

#include "tests/check.h"

#include <float.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static void read_into(const char *text, mpfr_ptr x)
{
    Decimal decimal;
    const char *fault = decimal_scan(text, strlen(text), DECIMAL_REAL, &decimal);
    if (fault)
        fail_msg("'%s' %s", text, fault);
    assert_true(decimal_to_mpfr(&decimal, 64, x));
}

static void assert_reads_as(const char *text, const char *expected)
{
    mpfr_t x;
    mpfr_init(x);
    read_into(text, x);
    char *written = decimal_format(x, 0);
    assert_string_equal(written, expected);
    free(written);
    mpfr_clear(x);
}

static void takes_numbers_as_people_write_them(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-0.75", "-0.75"},
        {"-0,75", "-0.75"},
        {"-0,750", "-0.75"},
        {" +.5 ", "0.5"},
        {"- 2.", "-2"},
        {"-0", "0"},
        {"0e99999999999", "0"},
        {"1E+014", "1e14"},
        {"1000000000000", "1e12"},
        {"1,000,000", "1000000"},
        {"1.000.000", "1000000"},
        {"1 000 000", "1000000"},
        {"1'000", "1000"},
        {"1,234.5", "1234.5"},
        {"1.234,5", "1234.5"},
        {"1.234", "1.234"},
        {"1,234e3", "1234"},
        {"1,000000", "1"},
        {"0.743 643\n887", "0.743643887"},
        {"0.12\\\n  34", "0.1234"},
        {"2.5620330788e1\n57", "2.5620330788e157"},
        {"1.5e-7", "0.00000015"},
        {"3e-400", "3e-400"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_reads_as(cases[i][0], cases[i][1]);
}

static void refuses_what_is_not_one_number(void **state)
{
    (void)state;
    static const char *const cases[] = {"",
                                        "-",
                                        ".",
                                        "e5",
                                        "1e",
                                        "1e6.12",
                                        "nan",
                                        "inf",
                                        "0x10",
                                        "1.2.3",
                                        "--1",
                                        "1,000",
                                        "12 34",
                                        "1e6 12",
                                        "0.5 -0.25",
                                        "0.5 0.25",
                                        "1,00,000",
                                        "1.5i",
                                        "1e99999999999999999999999"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Decimal decimal;
        if (!decimal_scan(cases[i], strlen(cases[i]), DECIMAL_REAL, &decimal))
            fail_msg("'%s' was taken", cases[i]);
    }
}

// UINT64_MAX stands for a refusal.
static uint64_t count_of(const char *text)
{
    Decimal decimal;
    uint64_t count;
    bool taken =
        !decimal_scan(text, strlen(text), DECIMAL_COUNT, &decimal) && decimal_to_count(&decimal, &count);
    return taken ? count : UINT64_MAX;
}

static void counts_are_exact_or_refused(void **state)
{
    (void)state;
    assert_true(count_of("1,000") == 1000 && count_of("1,000,000") == 1000000 && count_of("1000.0") == 1000);
    assert_true(count_of("5e13") == UINT64_C(50000000000000) && count_of("1.5E+003") == 1500);
    assert_true(count_of("4611686018427387903") == (UINT64_C(1) << 62) - 1 && count_of("0") == 0);
    static const char *const refused[] = {"1.000", "1.5",  "-1", "1e19", "18446744073709551617",
                                          "1e-3",  "10 00"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_true(count_of(refused[i]) == UINT64_MAX);
}

static void every_digit_comes_back(void **state)
{
    (void)state;
    uint64_t seed = 1;
    char text[604] = "-0.";
    for (size_t digits = 1; digits < 600; digits++) {
        for (size_t i = 0; i < digits; i++)
            text[3 + i] = (char)('1' + random_bits(&seed) % 9);
        text[3 + digits] = 0;
        assert_reads_as(text, text);
    }
}

static void doubles_and_magnitudes_come_back(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 500; i++) {
        Magnitude value =
            magnitude_make(random_between(&seed, 0.5, 1), (int32_t)random_between(&seed, -2000, 3e7));
        ShortDecimal text = decimal_of_magnitude(value);
        Decimal decimal;
        Magnitude back;
        assert_null(decimal_scan(text.text, strlen(text.text), DECIMAL_REAL, &decimal));
        assert_true(decimal_to_magnitude(&decimal, &back));
        assert_true(back.mantissa == value.mantissa && back.exponent == value.exponent);
    }
    assert_string_equal(decimal_of_double(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(decimal_of_double(-DBL_MAX).text, "-1.7976931348623157e308");
    assert_string_equal(decimal_of_float(0.1f).text, "0.1");
    assert_string_equal(decimal_rounded(29.999999999999996, 12).text, "30");
}

static void widening_keeps_the_decimal_value(void **state)
{
    (void)state;
    mpfr_t x, exact;
    mpfr_inits2(5000, x, exact, (mpfr_ptr)NULL);
    mpfr_set_ui(exact, 1, MPFR_RNDN);
    mpfr_div_ui(exact, exact, 10, MPFR_RNDN);
    read_into("0.1", x);
    assert_true(decimal_widen(x, 5000));
    assert_true(mpfr_equal_p(x, exact));
    mpfr_clears(x, exact, (mpfr_ptr)NULL);
}

static void the_locale_plays_no_part(void **state)
{
    (void)state;
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8") && !setlocale(LC_NUMERIC, "de-DE"))
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_reads_as("-0.75", "-0.75");
    assert_string_equal(decimal_of_double(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(decimal_of_double(1.6).text, "1.6");
    setlocale(LC_NUMERIC, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_numbers_as_people_write_them),
        cmocka_unit_test(refuses_what_is_not_one_number),
        cmocka_unit_test(counts_are_exact_or_refused),
        cmocka_unit_test(every_digit_comes_back),
        cmocka_unit_test(doubles_and_magnitudes_come_back),
        cmocka_unit_test(widening_keeps_the_decimal_value),
        cmocka_unit_test(the_locale_plays_no_part),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
