#include "render/reference/big_complex.h"

#include <SDL_stdinc.h>

enum { LEADING_BITS = 120 };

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

void big_set_bits(BigComplex *a, mpfr_prec_t bits)
{
    mpfr_set_prec(a->re, bits);
    mpfr_set_prec(a->im, bits);
    mpfr_set_zero(a->re, 1);
    mpfr_set_zero(a->im, 1);
}

void big_round_to_bits(BigComplex *a, double bits)
{
    mpfr_prec_round(a->re, (mpfr_prec_t)bits, MPFR_RNDN);
    mpfr_prec_round(a->im, (mpfr_prec_t)bits, MPFR_RNDN);
}

void big_set(BigComplex *to, mpfr_srcptr re, mpfr_srcptr im)
{
    mpfr_set(to->re, re, MPFR_RNDN);
    mpfr_set(to->im, im, MPFR_RNDN);
}

void big_subtract(BigComplex *to, const BigComplex *a, const BigComplex *b)
{
    mpfr_sub(to->re, a->re, b->re, MPFR_RNDN);
    mpfr_sub(to->im, a->im, b->im, MPFR_RNDN);
}

void big_add_product(BigComplex *to, const BigComplex *a, const BigComplex *b, BigComplex *scratch)
{
    mpfr_fmms(scratch->re, a->re, b->re, a->im, b->im, MPFR_RNDN);
    mpfr_fmma(scratch->im, a->re, b->im, a->im, b->re, MPFR_RNDN);
    mpfr_add(to->re, to->re, scratch->re, MPFR_RNDN);
    mpfr_add(to->im, to->im, scratch->im, MPFR_RNDN);
}

static Wide part_to_wide(mpfr_srcptr part, bool is_imaginary)
{
    mpfr_exp_t exponent = 0;
    double mantissa = mpfr_get_d_2exp(&exponent, part, MPFR_RNDN);
    if (mantissa == 0 || exponent < WIDE_ZERO)
        return wide_zero();
    return wide_make(is_imaginary ? complex_make(0, mantissa) : complex_make(mantissa, 0), (int32_t)exponent);
}

Wide big_to_wide(const BigComplex *a)
{
    return wide_sum(part_to_wide(a->re, false), part_to_wide(a->im, true));
}

Wide big_difference(const BigComplex *a, const BigComplex *b)
{
    BigComplex difference;
    big_init(&difference, 64);
    big_subtract(&difference, a, b);
    Wide result = big_to_wide(&difference);
    big_clear(&difference);
    return result;
}

// `width` bits of the magnitude, from bit `first` on.
static int64_t read_bits(mpz_srcptr whole, size_t first, int width)
{
    uint64_t bits = mpz_getlimbn(whole, (mp_size_t)(first / 64)) >> first % 64;
    if (first % 64 != 0)
        bits |= mpz_getlimbn(whole, (mp_size_t)(first / 64 + 1)) << (64 - first % 64);
    return (int64_t)(bits & ((UINT64_C(1) << width) - 1));
}

void digits_from_part(int64_t *digits, size_t stride, int count, int width, mpfr_srcptr part)
{
    mpz_t whole;
    mpz_init(whole);
    if (!mpfr_zero_p(part)) {
        int64_t shift = mpfr_get_z_2exp(whole, part) + (int64_t)(count - 1) * width;
        (shift >= 0 ? mpz_mul_2exp : mpz_tdiv_q_2exp)(whole, whole,
                                                      (mp_bitcnt_t)(shift >= 0 ? shift : -shift));
    }
    int64_t carry = 0;
    for (int place = count - 1; place >= 0; place--) {
        int64_t digit = read_bits(whole, (size_t)(count - 1 - place) * (size_t)width, width) + carry;
        carry = place > 0 && digit >= INT64_C(1) << (width - 1);
        digits[(size_t)place * stride] = mpz_sgn(whole) * (digit - (carry << width));
    }
    mpz_clear(whole);
}

// Takes the digits times `sign` to an unsigned number. False, with a wrong result, if they were negative.
static bool pack_digits(mpz_ptr whole, const int64_t *digits, size_t stride, int count, int width, int sign)
{
    mp_size_t size = (mp_size_t)((size_t)count * (size_t)width / 64 + 3);
    mp_limb_t *limbs = mpz_limbs_write(whole, size);
    mpn_zero(limbs, size);
    int64_t carry = 0;
    for (int place = count - 1; place >= 0; place--) {
        carry += sign * digits[(size_t)place * stride];
        uint64_t bits = place > 0 ? (uint64_t)carry & ((UINT64_C(1) << width) - 1) : (uint64_t)carry;
        size_t first = (size_t)(count - 1 - place) * (size_t)width;
        limbs[first / 64] |= bits << first % 64;
        limbs[first / 64 + 1] |= bits >> 1 >> (63 - first % 64);
        carry >>= width;
    }
    mpz_limbs_finish(whole, sign * size);
    return carry >= 0;
}

void digits_to_part(mpfr_ptr part, const int64_t *digits, size_t stride, int count, int width)
{
    mpz_t whole;
    mpz_init(whole);
    if (!pack_digits(whole, digits, stride, count, width, 1))
        pack_digits(whole, digits, stride, count, width, -1);
    mpfr_set_z_2exp(part, whole, (mpfr_exp_t)(1 - count) * width, MPFR_RNDN);
    mpz_clear(whole);
}

static Int128 leading_bits_of(mpfr_srcptr part, int32_t exponent)
{
    MPFR_DECL_INIT(scaled, 128);
    mpfr_mul_2si(scaled, part, -exponent - LEADING_BITS / 2, MPFR_RNDN);
    int64_t digits[2];
    digits_from_part(digits, 1, 2, LEADING_BITS / 2 + 1, scaled);
    return int128_add(int128_product(digits[0], INT64_C(1) << LEADING_BITS / 2), int128_of(digits[1] / 2));
}

Wide point_from_big(const BigComplex *z)
{
    Wide rough = big_to_wide(z);
    if (rough.exponent == WIDE_ZERO)
        return rough;
    int32_t exponent = rough.exponent + 2 - LEADING_BITS;
    return point_from_leading_bits(
        (LeadingBits){leading_bits_of(z->re, exponent), leading_bits_of(z->im, exponent), exponent});
}
