// Polynomials in two complex variables with a shared exponent. The term x^i y^j has the degree i + 2j, and
// terms past BIVARIATE_DEGREE are dropped, which leaves the others exact in sums and products.
#pragma once

#include "render/reference/host_wide.h"

// The two degrees that the kernels leave out show how far the rest can be trusted.
enum {
    BIVARIATE_DEGREE = POLYNOMIAL_DEGREE + 2,
    BIVARIATE_TERMS = (BIVARIATE_DEGREE / 2 + 1) * (BIVARIATE_DEGREE / 2 + 1),
};

typedef struct Bivariate {
    Complex terms[BIVARIATE_TERMS];
    int32_t exponent;
} Bivariate;

// Where x^i y^j is.
static inline int bivariate_index(int i, int j)
{
    return j * (BIVARIATE_DEGREE + 2 - j) + i;
}

// Adds factor * x^i y^j.
void bivariate_add_term(Bivariate *a, Wide factor, int i, int j);

// d (2Z + d), where d has no constant term.
Bivariate bivariate_first_step(const Bivariate *d, Wide z);

// outer(x, y * 2^y_shift), where neither polynomial has a constant term and y_shift <= 0.
Bivariate bivariate_compose(const Bivariate *outer, const Bivariate *x, int32_t y_shift);
