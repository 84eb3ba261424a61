// Numbers of any length to and from decimal text, whatever the locale.
#pragma once

#include "render/view/view.h"

// Enough to place a view at the deepest zoom.
#define DECIMAL_MAX_DIGITS 10100000

// A number whose spelling has been checked. It borrows its text.
typedef struct Decimal {
    bool negative;
    const char *first; // the first digit that is not 0; separators may lie among those that follow
    size_t digits;     // from there to the last that is not 0; none for zero
    int64_t exponent;  // the value is 0.DIGITS * 10^exponent
} Decimal;

typedef enum DecimalKind {
    DECIMAL_REAL,
    DECIMAL_COUNT, // "1,000" is a thousand
} DecimalKind;

// Checks a number as people write it: with a sign, a decimal point or comma, an exponent, digits in groups,
// or wrapped over lines. Returns NULL, or what is wrong with it, such as "is not a number". Allocates
// nothing.
const char *decimal_scan(const char *text, size_t size, DecimalKind kind, Decimal *decimal);

// False unless it is a whole number from 0 to 10^19 - 1.
bool decimal_to_count(const Decimal *decimal, uint64_t *count);

// The functions below fail only when memory runs out.

// Gives `x` at least `bits` of precision, and enough for decimal_format to return the same digits.
bool decimal_to_mpfr(const Decimal *decimal, mpfr_prec_t bits, mpfr_ptr x);
bool decimal_to_magnitude(const Decimal *decimal, Magnitude *magnitude); // drops the sign

// All the digits that `x` holds, taken as exact to at least `bits`. The caller frees the text.
char *decimal_format(mpfr_srcptr x, mpfr_prec_t bits);

// Raises the precision of the number that `x` was read from: 0.1 stays 0.1 to the last bit.
bool decimal_widen(mpfr_ptr x, mpfr_prec_t bits);

typedef struct ShortDecimal {
    char text[56];
} ShortDecimal;

// The shortest text that reads back as the same finite value.
ShortDecimal decimal_of_magnitude(Magnitude value);
ShortDecimal decimal_of_double(double value);
ShortDecimal decimal_of_float(float value);

// Rounded to at most 17 significant digits.
ShortDecimal decimal_rounded(double value, int digits);
