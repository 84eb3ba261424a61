#include "render/reference/fixed_digits.h"

#include "render/reference/int128.h"

#include <SDL_stdinc.h>

enum { LOST_BITS = 7 }; // to the columns that are left out

#define HALF_BASE (INT64_C(1) << (DIGIT_BITS - 1))

static int digits_for(int32_t bits)
{
    return 2 + (int)((unsigned)(bits + LOST_BITS - 1) / DIGIT_BITS);
}

bool digits_suffice(double largest, int32_t bits)
{
    return largest < (double)HALF_BASE && digits_for(bits) <= MOST_DIGITS;
}

// Returns the last digit of `*carry + column`, and leaves the others in `*carry`.
static inline int64_t take_digit(Int128 *carry, Int128 column, int64_t added)
{
    Int128 total = int128_add(*carry, int128_add(column, int128_of(added + HALF_BASE)));
    *carry = int128_shift_down(total, DIGIT_BITS);
    return (int64_t)(int128_low(total) & (2 * HALF_BASE - 1)) - HALF_BASE;
}

static inline Digit digit_make(int64_t re, int64_t im)
{
    return (Digit){re, im, re + im};
}

static void set_number(Digit *number, int count, mpfr_srcptr const parts[2])
{
    mpfr_t rest[2];
    for (int part = 0; part < 2; part++) {
        mpfr_init2(rest[part], mpfr_get_prec(parts[part]) + 1);
        mpfr_set(rest[part], parts[part], MPFR_RNDN);
    }
    for (int place = 0; place < count; place++) {
        int64_t digits[2];
        for (int part = 0; part < 2; part++) {
            MPFR_DECL_INIT(whole, 64);
            mpfr_round(whole, rest[part]);
            digits[part] = mpfr_get_sj(whole, MPFR_RNDN);
            mpfr_sub(rest[part], rest[part], whole, MPFR_RNDN);
            mpfr_mul_2ui(rest[part], rest[part], DIGIT_BITS, MPFR_RNDN);
        }
        number[place] = digit_make(digits[0], digits[1]);
    }
    mpfr_clear(rest[0]);
    mpfr_clear(rest[1]);
}

void digits_open(DigitOrbit *orbit, mpfr_srcptr const c[2], mpfr_srcptr const z[2], int32_t most_bits)
{
    memset(orbit, 0, sizeof *orbit);
    orbit->capacity = orbit->used = digits_for(most_bits);
    set_number(orbit->c, orbit->used, c);
    if (z)
        set_number(orbit->z, orbit->used, z);
}

static void use_digits(DigitOrbit *orbit, int32_t bits)
{
    int used = SDL_min(digits_for(bits), orbit->capacity);
    if (used < orbit->used)
        memset(orbit->z + used, 0, (size_t)(orbit->used - used) * sizeof *orbit->z);
    orbit->used = used;
    orbit->most_bits = used < orbit->capacity ? (used - 1) * DIGIT_BITS - LOST_BITS : INT32_MAX;
    orbit->least_bits = (used - 2) * DIGIT_BITS - LOST_BITS + 1;
}

// Sums for three squares, which take a quarter fewer products than x^2 - y^2 and 2xy would.
typedef struct Squares {
    Int128 re, im, sum;
} Squares;

static inline Squares add_products(Squares squares, const Digit *a, const Digit *b)
{
    return (Squares){int128_add(squares.re, int128_product(a->re, b->re)),
                     int128_add(squares.im, int128_product(a->im, b->im)),
                     int128_add(squares.sum, int128_product(a->sum, b->sum))};
}

static inline Squares sum_column(const Digit *z, int place)
{
    Squares squares = {int128_of(0), int128_of(0), int128_of(0)};
    const Digit *a = z;
    const Digit *b = z + place;
    for (; a < b; a++, b--)
        squares = add_products(squares, a, b);
    squares = (Squares){int128_add(squares.re, squares.re), int128_add(squares.im, squares.im),
                        int128_add(squares.sum, squares.sum)};
    return a == b ? add_products(squares, a, a) : squares;
}

// A column reads no place after its own, so z is replaced from its far end. One more column than z has
// places is summed, for its carry.
void digits_step(DigitOrbit *orbit, int32_t bits)
{
    if (bits < orbit->least_bits || bits > orbit->most_bits) // a branch, so the step need not wait for `bits`
        use_digits(orbit, bits);
    int used = orbit->used;
    Int128 carry_re = int128_of(0);
    Int128 carry_im = int128_of(0);
    for (int place = used; place >= 0; place--) {
        Squares squares = sum_column(orbit->z, place);
        Int128 re = int128_subtract(squares.re, squares.im);
        Int128 im = int128_subtract(squares.sum, int128_add(squares.re, squares.im));
        orbit->z[place] = digit_make(take_digit(&carry_re, re, orbit->c[place].re),
                                     take_digit(&carry_im, im, orbit->c[place].im));
    }
    orbit->z[used] = digit_make(0, 0);
}

// Both parts are read from the same places: those that lead the larger one.
static Wide to_wide(const Digit *number, int count)
{
    int top = 0;
    while (top < count - 2 && number[top].re == 0 && number[top].im == 0)
        top++;
    const Digit *lead = number + top;
    return wide_normalise(wide_make(complex_make((double)lead[0].re + 0x1p-60 * (double)lead[1].re,
                                                 (double)lead[0].im + 0x1p-60 * (double)lead[1].im),
                                    -DIGIT_BITS * top));
}

Wide digits_value(const DigitOrbit *orbit)
{
    return to_wide(orbit->z, orbit->used);
}

void digits_set_mark(DigitOrbit *orbit)
{
    memcpy(orbit->mark, orbit->z, (size_t)orbit->capacity * sizeof *orbit->z);
}

Wide digits_distance_to_mark(const DigitOrbit *orbit)
{
    Digit gap[MOST_DIGITS] = {0};
    Int128 carry_re = int128_of(0);
    Int128 carry_im = int128_of(0);
    for (int place = orbit->used - 1; place >= 0; place--)
        gap[place] = digit_make(take_digit(&carry_re, int128_of(orbit->z[place].re), -orbit->mark[place].re),
                                take_digit(&carry_im, int128_of(orbit->z[place].im), -orbit->mark[place].im));
    return to_wide(gap, orbit->used);
}
