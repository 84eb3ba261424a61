#include "render/view/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BITS_PER_DIGIT 3.321928094887362
#define MAX_EXPONENT (INT64_C(3) * DECIMAL_MAX_DIGITS)
#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(word) #word

enum {
    LONG_NUMBER = 12, // characters after which a blank is taken for wrapping, and not for a second number
    LAYOUT_ROOM = 30, // for a sign, a point, padding zeros or an exponent, and the terminator
    SHORT_ZEROS = 5,
    MAX_COUNT_DIGITS = 19,
};

static const char not_a_number[] = "is not a number";

typedef struct Scanner {
    const char *start, *at, *end;
} Scanner;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\n' || c == '\\'; // a backslash ends a wrapped line
}

static bool next_is(const Scanner *scanner, const char *choices)
{
    return scanner->at < scanner->end && *scanner->at && strchr(choices, *scanner->at);
}

static void skip_blanks(Scanner *scanner)
{
    while (scanner->at < scanner->end && is_blank(*scanner->at))
        scanner->at++;
}

static size_t skip_run(Scanner *scanner)
{
    const char *start = scanner->at;
    while (scanner->at < scanner->end && is_digit(*scanner->at))
        scanner->at++;
    return (size_t)(scanner->at - start);
}

// Passes digits and the blanks that wrapping has put among them, and counts the digits.
static size_t skip_digits(Scanner *scanner, bool in_fraction)
{
    size_t count = skip_run(scanner);
    while (next_is(scanner, " \n\\") && (in_fraction || scanner->at - scanner->start >= LONG_NUMBER)) {
        skip_blanks(scanner);
        count += skip_run(scanner);
    }
    return count;
}

static bool skip_sign(Scanner *scanner)
{
    bool negative = next_is(scanner, "-");
    if (next_is(scanner, "+-"))
        scanner->at++;
    skip_blanks(scanner);
    return negative;
}

// Passes a whole part in groups of three, if there is one here, and counts its digits. Sets `doubtful` when
// its only separator could as well be the decimal mark.
static size_t skip_groups(Scanner *scanner, DecimalKind kind, bool *doubtful)
{
    Scanner ahead = *scanner;
    size_t lead = skip_run(&ahead);
    if (lead == 0 || lead > 3 || *scanner->at == '0' || !next_is(&ahead, ",. '_"))
        return 0;
    const char separator[] = {*ahead.at, 0};
    size_t groups = 0;
    for (; next_is(&ahead, separator); groups++) {
        ahead.at++;
        if (skip_run(&ahead) != 3)
            return 0;
    }
    if (groups == 1 && strchr(",.", *separator) && !next_is(&ahead, ",.")) {
        if (ahead.at < ahead.end || (kind == DECIMAL_REAL && *separator == '.'))
            return 0;
        *doubtful = kind == DECIMAL_REAL || *separator == '.';
    }
    *scanner = ahead;
    return lead + 3 * groups;
}

static bool scan_exponent(Scanner *scanner, int64_t *exponent)
{
    scanner->at++;
    skip_blanks(scanner);
    bool negative = skip_sign(scanner);
    const char *digit = scanner->at;
    if (skip_digits(scanner, false) == 0)
        return false;
    for (; digit < scanner->at; digit++)
        if (is_digit(*digit) && *exponent < INT64_MAX / 100)
            *exponent = *exponent * 10 + (*digit - '0');
    *exponent = negative ? -*exponent : *exponent;
    return true;
}

// Finds the significant digits between `from` and `to`, and counts the zeros before them.
static int64_t find_significant(const char *from, const char *to, Decimal *decimal)
{
    int64_t zeros = 0;
    for (; from < to && (*from == '0' || !is_digit(*from)); from++)
        zeros += *from == '0';
    decimal->first = from;
    for (size_t count = 0; from < to; from++) {
        count += is_digit(*from);
        if (is_digit(*from) && *from != '0')
            decimal->digits = count;
    }
    return zeros;
}

const char *decimal_scan(const char *text, size_t size, DecimalKind kind, Decimal *decimal)
{
    Scanner scanner = {text, text, text + size};
    skip_blanks(&scanner);
    scanner.start = scanner.at;
    while (scanner.end > scanner.at && is_blank(scanner.end[-1]))
        scanner.end--;
    *decimal = (Decimal){.negative = skip_sign(&scanner)};

    const char *mantissa = scanner.at;
    bool doubtful = false;
    size_t whole = skip_groups(&scanner, kind, &doubtful);
    size_t fraction = 0;
    if (whole == 0)
        whole = skip_digits(&scanner, false);
    if (next_is(&scanner, ".,")) {
        scanner.at++;
        fraction = skip_digits(&scanner, kind == DECIMAL_REAL);
    }
    int64_t zeros = find_significant(mantissa, scanner.at, decimal);
    int64_t exponent = 0;
    skip_blanks(&scanner);
    if (whole + fraction == 0 || (next_is(&scanner, "eE") && !scan_exponent(&scanner, &exponent)) ||
        scanner.at != scanner.end)
        return not_a_number;
    if (doubtful)
        return "is ambiguous: write thousands with no separator, and a fraction with a point";
    if (whole + fraction - (size_t)zeros > DECIMAL_MAX_DIGITS)
        return "has more digits than the limit of " TEXT_OF(DECIMAL_MAX_DIGITS);
    if (decimal->digits == 0)
        decimal->negative = false;
    else
        decimal->exponent = exponent + (int64_t)whole - zeros;
    return llabs(decimal->exponent) > MAX_EXPONENT ? "has an exponent far past the limit" : NULL;
}

static void copy_digits(const Decimal *decimal, char *out)
{
    const char *from = decimal->first;
    for (size_t count = 0; count < decimal->digits; from++)
        if (is_digit(*from))
            out[count++] = *from;
}

bool decimal_to_count(const Decimal *decimal, uint64_t *count)
{
    if (decimal->negative || decimal->exponent > MAX_COUNT_DIGITS ||
        (int64_t)decimal->digits > decimal->exponent)
        return false;
    char digits[MAX_COUNT_DIGITS];
    memset(digits, '0', sizeof digits);
    copy_digits(decimal, digits);
    *count = 0;
    for (int i = 0; i < decimal->exponent; i++)
        *count = *count * 10 + (uint64_t)(digits[i] - '0');
    return true;
}

// Rounds to the precision that `x` has.
static bool round_into(const Decimal *decimal, mpfr_ptr x)
{
    char *text = malloc(decimal->digits + LAYOUT_ROOM);
    if (!text)
        return false;
    text[0] = decimal->negative ? '-' : '+';
    text[1] = '0';
    copy_digits(decimal, text + 2);
    snprintf(text + 2 + decimal->digits, LAYOUT_ROOM - 2, "e%" PRId64,
             decimal->exponent - (int64_t)decimal->digits);
    mpfr_strtofr(x, text, NULL, 10, MPFR_RNDN);
    free(text);
    return true;
}

// Two spare bits make decimal to binary and back exact, and a second trip adds no digits.
static mpfr_prec_t bits_for_digits(size_t digits)
{
    return (mpfr_prec_t)ceil((double)digits * BITS_PER_DIGIT) + 2;
}

static size_t digits_in_bits(mpfr_prec_t bits)
{
    return (size_t)fmin(fmax((double)(bits - 2) / BITS_PER_DIGIT, 2), DECIMAL_MAX_DIGITS);
}

bool decimal_to_mpfr(const Decimal *decimal, mpfr_prec_t bits, mpfr_ptr x)
{
    mpfr_prec_t needed = bits_for_digits(decimal->digits);
    mpfr_set_prec(x, needed > bits ? needed : bits);
    return round_into(decimal, x);
}

bool decimal_to_magnitude(const Decimal *decimal, Magnitude *magnitude)
{
    mpfr_t x;
    mpfr_init2(x, DBL_MANT_DIG);
    bool done = round_into(decimal, x);
    mpfr_exp_t exponent = 0;
    double mantissa = done ? fabs(mpfr_get_d_2exp(&exponent, x, MPFR_RNDN)) : 0;
    *magnitude = magnitude_make(mantissa, (int32_t)exponent);
    mpfr_clear(x);
    return done;
}

// Writes `x` to `digits` places, without trailing zeros, into `digits + zeros + LAYOUT_ROOM` bytes. With more
// than `zeros` after the point it takes an exponent.
static void lay_out(mpfr_srcptr x, size_t digits, size_t zeros, char *out)
{
    if (mpfr_zero_p(x)) {
        memcpy(out, "0", 2);
        return;
    }
    char *source = out + zeros + LAYOUT_ROOM / 2; // clear of what is put before the digits
    mpfr_exp_t point = 0;
    mpfr_get_str(source, &point, 10, digits, x, MPFR_RNDN);
    if (*source == '-')
        *out++ = *source++;
    while (source[digits - 1] == '0')
        digits--;
    bool plain = point >= -(mpfr_exp_t)zeros && point <= 7;
    size_t whole = !plain ? 1 : point > 0 ? (size_t)point : 0;
    if (whole == 0)
        *out++ = '0';
    for (size_t i = 0; i < whole; i++)
        *out++ = (char)(i < digits ? source[i] : '0');
    if (digits > whole) {
        *out++ = '.';
        for (mpfr_exp_t i = point; plain && i < 0; i++)
            *out++ = '0';
        memmove(out, source + whole, digits - whole);
        out += digits - whole;
    }
    *out = 0;
    if (!plain)
        snprintf(out, LAYOUT_ROOM / 2, "e%d", (int)(point - 1));
}

char *decimal_format(mpfr_srcptr x, mpfr_prec_t bits)
{
    size_t digits = digits_in_bits(mpfr_get_prec(x) > bits ? mpfr_get_prec(x) : bits);
    size_t exact = (size_t)mpfr_min_prec(x) + (mpfr_zero_p(x) ? 0 : (size_t)llabs(mpfr_get_exp(x))) + 2;
    if (exact < digits)
        digits = exact;
    char *text = malloc(2 * digits + LAYOUT_ROOM);
    if (text)
        lay_out(x, digits, digits, text);
    return text;
}

bool decimal_widen(mpfr_ptr x, mpfr_prec_t bits)
{
    if (mpfr_get_prec(x) >= bits)
        return true;
    char *text = decimal_format(x, 0);
    Decimal decimal;
    bool done = text && !decimal_scan(text, strlen(text), DECIMAL_REAL, &decimal) &&
                decimal_to_mpfr(&decimal, bits, x);
    free(text);
    return done;
}

// `value` * 2^exponent in the fewest digits, from `digits` up, that give it back at a precision of `bits`.
static ShortDecimal shortest(double value, int32_t exponent, mpfr_prec_t bits, size_t digits)
{
    mpfr_t x, back;
    mpfr_inits2(bits, x, back, (mpfr_ptr)NULL);
    mpfr_set_d(x, value, MPFR_RNDN);
    mpfr_mul_2si(x, x, exponent, MPFR_RNDN);
    ShortDecimal result;
    do {
        lay_out(x, digits, SHORT_ZEROS, result.text);
        mpfr_strtofr(back, result.text, NULL, 10, MPFR_RNDN);
    } while (!mpfr_equal_p(x, back) && ++digits <= DBL_DECIMAL_DIG);
    mpfr_clears(x, back, (mpfr_ptr)NULL);
    return result;
}

ShortDecimal decimal_of_magnitude(Magnitude value)
{
    return shortest(value.mantissa, value.exponent, DBL_MANT_DIG, DBL_DIG);
}

ShortDecimal decimal_of_double(double value)
{
    return shortest(value, 0, DBL_MANT_DIG, DBL_DIG);
}

ShortDecimal decimal_of_float(float value)
{
    return shortest(value, 0, FLT_MANT_DIG, FLT_DIG);
}

ShortDecimal decimal_rounded(double value, int digits)
{
    mpfr_t x;
    mpfr_init2(x, DBL_MANT_DIG);
    mpfr_set_d(x, value, MPFR_RNDN);
    ShortDecimal result;
    lay_out(x, (size_t)digits, SHORT_ZEROS, result.text);
    mpfr_clear(x);
    return result;
}
