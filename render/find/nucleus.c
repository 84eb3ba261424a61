#include "render/find/nucleus.h"

#define GUARD_BITS 64    // cover the rounding of a long orbit
#define RESOLVED_BITS 64 // that must be right, below the component's size
#define SETTLED_BITS 16  // gained by a step once the method converges quadratically
#define CRAWL_PASSES 6
#define MAX_PASSES 80
#define MAX_BITS 4e7 // a little past the deepest view

// What one pass along the orbit tells. Lengths are base-2 logarithms.
typedef struct Pass {
    double step;      // from the old c to the new
    double curvature; // a step of length e leaves an error of curvature * e^2
    uint64_t divisor; // of the period: the one whose nucleus seems nearest, or 0
    double divisor_distance;
} Pass;

// dz/dc in big numbers. A step gains no more digits than this has.
typedef struct BigDerivative {
    BigComplex value, z;
    mpfr_t products[2];
} BigDerivative;

static void derivative_init(BigDerivative *d, double bits)
{
    big_init(&d->value, bits);
    big_init(&d->z, bits);
    mpfr_inits2((mpfr_prec_t)bits, d->products[0], d->products[1], (mpfr_ptr)NULL);
    mpfr_set_ui(d->value.re, 1, MPFR_RNDN);
}

static void derivative_clear(BigDerivative *d)
{
    big_clear(&d->value);
    big_clear(&d->z);
    mpfr_clears(d->products[0], d->products[1], (mpfr_ptr)NULL);
}

// value *= z
static void derivative_multiply(BigDerivative *d, const BigComplex *z)
{
    big_set(&d->z, z->re, z->im);
    mpfr_mul(d->products[0], d->value.im, d->z.im, MPFR_RNDN);
    mpfr_mul(d->products[1], d->value.re, d->z.im, MPFR_RNDN);
    mpfr_mul(d->value.re, d->value.re, d->z.re, MPFR_RNDN);
    mpfr_mul(d->value.im, d->value.im, d->z.re, MPFR_RNDN);
    mpfr_sub(d->value.re, d->value.re, d->products[0], MPFR_RNDN);
    mpfr_add(d->value.im, d->value.im, d->products[1], MPFR_RNDN);
}

static void derivative_step(BigDerivative *d, const BigComplex *z)
{
    derivative_multiply(d, z);
    mpfr_mul_2ui(d->value.re, d->value.re, 1, MPFR_RNDN);
    mpfr_mul_2ui(d->value.im, d->value.im, 1, MPFR_RNDN);
    mpfr_add_ui(d->value.re, d->value.re, 1, MPFR_RNDN);
}

// c -= z / derivative, which spoils the derivative. False if that is zero.
static bool take_step(BigComplex *c, const BigComplex *z, BigDerivative *d)
{
    mpfr_ptr norm = d->products[0];
    mpfr_fmma(norm, d->value.re, d->value.re, d->value.im, d->value.im, MPFR_RNDN);
    if (!mpfr_regular_p(norm))
        return false;
    mpfr_div(d->value.re, d->value.re, norm, MPFR_RNDN);
    mpfr_div(d->value.im, d->value.im, norm, MPFR_RNDN);
    mpfr_neg(d->value.im, d->value.im, MPFR_RNDN);
    derivative_multiply(d, z);
    mpfr_sub(c->re, c->re, d->value.re, MPFR_RNDN);
    mpfr_sub(c->im, c->im, d->value.im, MPFR_RNDN);
    return true;
}

// The second derivative of z by c and by x, one step on, given the first by x.
static Wide second_derivative_step(const CriticalOrbit *orbit, Wide second, Wide by_x)
{
    return wide_twice(wide_sum(wide_product(orbit->rounded, second), wide_product(orbit->by_c, by_x)));
}

static Wide inverse_or_zero(Wide a)
{
    return complex_norm(a.mantissa) == 0 ? wide_zero() : wide_inverse(a);
}

// Heiland-Allen's estimates of size and shape. `shape` is near 0 for a cardioid and near -1 for a disc.
static void measure(Nucleus *nucleus, Pass *pass, const CriticalOrbit *orbit, Wide by_c_c, Wide by_c_z)
{
    Wide curvature = wide_product(by_c_c, inverse_or_zero(wide_twice(orbit->by_c)));
    Wide twist = wide_product(by_c_z, inverse_or_zero(orbit->by_z));
    nucleus->scale = inverse_or_zero(wide_product(orbit->by_c, orbit->by_z));
    Wide shape = wide_product(wide_sum(curvature, twist), nucleus->scale);
    nucleus->is_cardioid = wide_sum(wide_twice(shape), wide_one()).mantissa.re > 0;
    pass->step = critical_log2_distance(orbit);
    pass->curvature = log2_modulus(curvature);
}

static Outcome run_pass(Nucleus *nucleus, double bits, double derivative_bits, Pass *pass, Effort *effort)
{
    CriticalOrbit orbit;
    BigDerivative derivative;
    critical_init(&orbit, &nucleus->c, bits);
    derivative_init(&derivative, derivative_bits);
    Wide by_c_c = wide_zero(), by_c_z = by_c_c;
    *pass = (Pass){.divisor_distance = INFINITY};

    Outcome outcome = OUTCOME_FOUND;
    while (outcome == OUTCOME_FOUND && orbit.n < nucleus->period) {
        // A multiple of the true period seems as near as the period itself, hence the margin.
        if (nucleus->period % orbit.n == 0 && critical_log2_distance(&orbit) < pass->divisor_distance - 1) {
            pass->divisor = orbit.n;
            pass->divisor_distance = critical_log2_distance(&orbit);
        }
        by_c_c = second_derivative_step(&orbit, by_c_c, orbit.by_c);
        by_c_z = second_derivative_step(&orbit, by_c_z, orbit.by_z);
        derivative_step(&derivative, &orbit.z);
        if (!critical_step(&orbit, effort, "Homing in", (double)orbit.n / (double)nucleus->period))
            outcome = OUTCOME_CANCELLED;
        else if (orbit.rounded.exponent > 64 || orbit.by_c.exponent > MAX_BITS)
            outcome = OUTCOME_NOTHING;
    }
    if (outcome == OUTCOME_FOUND) {
        measure(nucleus, pass, &orbit, by_c_c, by_c_z);
        mpfr_prec_round(nucleus->c.re, (mpfr_prec_t)bits, MPFR_RNDN);
        mpfr_prec_round(nucleus->c.im, (mpfr_prec_t)bits, MPFR_RNDN);
        if (!take_step(&nucleus->c, &orbit.z, &derivative))
            outcome = OUTCOME_NOTHING;
    }
    derivative_clear(&derivative);
    critical_clear(&orbit);
    return outcome;
}

// Each pass has just the precision for the digits that it is expected to make right.
static Outcome converge(Nucleus *nucleus, const BigComplex *start, double log2_reach, Effort *effort)
{
    double bits = (double)mpfr_get_prec(start->re), derivative_bits = 2 * GUARD_BITS;
    for (int passes = 0; passes < MAX_PASSES && bits <= MAX_BITS; passes++) {
        Pass pass;
        Outcome outcome = run_pass(nucleus, bits, derivative_bits, &pass, effort);
        if (outcome != OUTCOME_FOUND)
            return outcome;
        if (log2_modulus(big_difference(&nucleus->c, start)) > log2_reach)
            return OUTCOME_NOTHING;

        double rounding = GUARD_BITS / 2.0 - bits;
        bool is_settled = pass.curvature + pass.step < -SETTLED_BITS;
        // Toward a larger component it crawls, since the roots on that look like one multiple root.
        bool is_crawling = passes >= CRAWL_PASSES && pass.curvature + pass.step > -2;
        if ((is_settled || is_crawling) && pass.divisor_distance < fmax(pass.step, rounding) + 4) {
            nucleus->period = pass.divisor;
            continue;
        }
        double gain = fmin(-(pass.curvature + pass.step), derivative_bits - GUARD_BITS / 2.0);
        double remaining = fmax(pass.step - gain, rounding);
        double goal = log2_modulus(nucleus->scale) - RESOLVED_BITS;
        if (is_settled && remaining <= goal)
            return OUTCOME_FOUND;
        double expected = fmax(pass.curvature + 2 * remaining, goal);
        bits = fmax(bits, ceil(GUARD_BITS - expected));
        derivative_bits = fmin(bits, ceil(2 * GUARD_BITS + fmax(remaining - expected, 0)));
    }
    return OUTCOME_NOTHING;
}

Outcome nucleus_refine(Nucleus *nucleus, double log2_reach, Effort *effort)
{
    BigComplex start;
    big_init(&start, (double)mpfr_get_prec(nucleus->c.re));
    big_set(&start, nucleus->c.re, nucleus->c.im);
    Outcome outcome = converge(nucleus, &start, log2_reach, effort);
    big_clear(&start);
    return outcome;
}
