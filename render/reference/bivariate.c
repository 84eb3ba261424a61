#include "render/reference/bivariate.h"

// Below the largest term. Products of smaller ones would be subnormal, which is slow.
enum { NEGLIGIBLE_EXPONENT = -300 };

static double power_or_zero(int64_t exponent)
{
    return exponent < NEGLIGIBLE_EXPONENT ? 0 : rough_power_of_two((int32_t)exponent);
}

static void shift_to(Bivariate *a, int32_t exponent)
{
    double factor = power_or_zero((int64_t)a->exponent - exponent);
    for (int k = 0; k < BIVARIATE_TERMS; k++)
        a->terms[k] = complex_scale(a->terms[k], factor);
    a->exponent = exponent;
}

static void normalise(Bivariate *a)
{
    double largest = 0;
    for (int k = 0; k < BIVARIATE_TERMS; k++)
        largest = rough_larger(largest, complex_size(a->terms[k]));
    double factor = largest > 0 ? rough_normaliser(largest) : 0;
    double least = largest * power_or_zero(NEGLIGIBLE_EXPONENT);
    for (int k = 0; k < BIVARIATE_TERMS; k++)
        a->terms[k] = complex_scale(a->terms[k], complex_size(a->terms[k]) > least ? factor : 0);
    a->exponent = largest > 0 ? exponent_max(a->exponent + rough_exponent(largest), WIDE_ZERO) : WIDE_ZERO;
}

void bivariate_add_term(Bivariate *a, Wide factor, int i, int j)
{
    if (factor.exponent > a->exponent)
        shift_to(a, factor.exponent);
    Complex *term = &a->terms[bivariate_index(i, j)];
    *term = complex_add(
        *term, complex_scale(factor.mantissa, power_or_zero((int64_t)factor.exponent - a->exponent)));
}

// The terms of ab up to this degree.
static Bivariate multiply(const Bivariate *a, const Bivariate *b, int degree)
{
    Bivariate product = {.exponent = a->exponent + b->exponent};
    for (int j = 0; 2 * j <= degree; j++) {
        for (int i = 0; i + 2 * j <= degree; i++) {
            Complex factor = a->terms[bivariate_index(i, j)];
            int left = complex_size(factor) > 0 ? degree - i - 2 * j : -1;
            for (int row = 0; 2 * row <= left; row++) {
                const Complex *from = &b->terms[bivariate_index(0, row)];
                Complex *to = &product.terms[bivariate_index(i, j + row)];
                for (int k = 0; k + 2 * row <= left; k++)
                    to[k] = complex_fma(factor, from[k], to[k]);
            }
        }
    }
    normalise(&product);
    return product;
}

Bivariate bivariate_first_step(const Bivariate *d, Wide z)
{
    Bivariate factor = *d;
    bivariate_add_term(&factor, wide_twice(z), 0, 0);
    return multiply(d, &factor, BIVARIATE_DEGREE);
}

// By Horner's rule in x. What is still to be multiplied by x^i needs i degrees fewer.
Bivariate bivariate_compose(const Bivariate *outer, const Bivariate *x, int32_t y_shift)
{
    Bivariate sum = {.exponent = WIDE_ZERO};
    for (int i = BIVARIATE_DEGREE; i >= 0; i--) {
        if (sum.exponent > WIDE_ZERO)
            sum = multiply(x, &sum, BIVARIATE_DEGREE - i);
        for (int j = 0; i + 2 * j <= BIVARIATE_DEGREE; j++) {
            int64_t exponent = outer->exponent + (int64_t)j * y_shift;
            Complex term = outer->terms[bivariate_index(i, j)];
            if (exponent > WIDE_ZERO && complex_size(term) > 0)
                bivariate_add_term(&sum, wide_normalise(wide_make(term, (int32_t)exponent)), 0, j);
        }
    }
    return sum;
}
