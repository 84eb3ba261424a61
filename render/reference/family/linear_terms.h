// What a linear skip computes and how far it can be trusted, and the same for one followed by another.
#pragma once

#include "render/reference/family/family_orbit.h"

// A fold must not be crossed at all. Its share of the error is scaled so that the loosest limit, with the
// slack of a test by exponents, still keeps d short of it.
enum { FOLD_WEIGHT_EXPONENT = LOOSEST_SKIP_LIMIT + 4, NEVER_LINEAR = 1 << 28 };

// Its relative error is at most |d| * per_d + |dc| * per_dc.
typedef struct LinearTerms {
    WideJacobian a, b;
    Size per_d, per_dc;
    int32_t length;
    bool is_unusable;
} LinearTerms;

// An orbit's points by number.
typedef struct OrbitSteps {
    const CompiledFormula *formula;
    const FamilyPoints *points;
    const FamilyOrbit *orbit;
    double escape_norm; // no skip passes a point beyond this
} OrbitSteps;

static inline int32_t step_entry(const OrbitSteps *steps, int32_t point)
{
    return steps->orbit->span.first + point * steps->formula->width;
}

static inline int32_t step_line(const OrbitSteps *steps, int32_t point)
{
    return (steps->orbit->first_line + point) % steps->formula->line_count;
}

// The relative error of taking the step from a point as linear, for each unit of |d|. Its exponent is
// NEVER_LINEAR at 0, on a fold, and where a sample could have escaped.
Size step_error(const OrbitSteps *steps, int32_t point);

LinearTerms linear_terms_none(void);
void linear_terms_extend(LinearTerms *x, const LinearTerms *y);
void linear_terms_add_steps(LinearTerms *terms, const OrbitSteps *steps, int32_t first, int32_t end);
