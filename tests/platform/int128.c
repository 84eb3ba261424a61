// The MSVC branch of int128.h, against GMP. Other compilers take it too, with the intrinsics in msvc/.
#include "tests/check.h"

#include <gmp.h>

#if defined(_MSC_VER)
#include "render/reference/int128.h"
#else
#define _MSC_VER 1940 // NOLINT(bugprone-reserved-identifier)
#include "render/reference/int128.h"
#undef _MSC_VER
#endif

enum { ROUNDS = 20000 };

// Leans toward the values at which a carry or a sign changes.
static uint64_t random_word(uint64_t *seed)
{
    static const uint64_t edges[] = {0, 1, UINT64_MAX, UINT64_MAX - 1, INT64_MAX, (uint64_t)INT64_MAX + 1};
    uint64_t choice = random_bits(seed) % 12;
    return choice < 6 ? edges[choice] : random_bits(seed);
}

// From two's complement words, the lowest first.
static void set_signed(mpz_t number, const uint64_t *words, size_t count)
{
    mpz_import(number, count, -1, sizeof *words, 0, 0, words);
    if (words[count - 1] >> 63)
        mpz_cdiv_r_2exp(number, number, (mp_bitcnt_t)(64 * count));
}

static void assert_wraps_to(Int128 actual, mpz_t expected)
{
    uint64_t words[2] = {0, 0};
    mpz_fdiv_r_2exp(expected, expected, 128);
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, expected);
    assert_int_equal(int128_low(actual), words[0]);
    assert_int_equal(actual.high, words[1]);
}

static void every_operation_agrees_with_gmp(void **state)
{
    (void)state;
    uint64_t seed = 128;
    mpz_t x, y, result;
    mpz_inits(x, y, result, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t words[4];
        for (int i = 0; i < 4; i++)
            words[i] = random_word(&seed);
        set_signed(x, words, 1);
        set_signed(y, words + 1, 1);
        mpz_mul(result, x, y);
        assert_wraps_to(int128_product((int64_t)words[0], (int64_t)words[1]), result);
        assert_wraps_to(int128_of((int64_t)words[0]), x);

        Int128 a = {words[0], words[1]}, b = {words[2], words[3]};
        set_signed(x, words, 2);
        set_signed(y, words + 2, 2);
        mpz_add(result, x, y);
        assert_wraps_to(int128_add(a, b), result);
        mpz_sub(result, x, y);
        assert_wraps_to(int128_subtract(a, b), result);
        int bits = 1 + round % 63;
        mpz_fdiv_q_2exp(result, x, (mp_bitcnt_t)bits);
        assert_wraps_to(int128_shift_down(a, bits), result);
    }
    mpz_clears(x, y, result, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_operation_agrees_with_gmp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
