// The secant method. It takes more passes along the orbit than Newton's, but each is a plain reference orbit,
// with no derivative in big numbers.
#include "render/find/nucleus.h"

#define GUARD_BITS 48    // cover the rounding of a long orbit
#define RESOLVED_BITS 64 // that must be right, below the component's size
#define SETTLED_BITS 16  // gained by a step once the method converges fast
#define SLOPE_BITS 30    // that are right in a derivative in doubles
#define CRAWL_PASSES 6
#define MAX_PASSES 80
#define MAX_BITS 4e7 // a little past the deepest view

// Where a pass along the orbit started and ended.
typedef struct Pass {
    BigComplex c, z;
    double step; // the log2 of the distance to the nucleus; INFINITY before the first pass
} Pass;

static Wide inverse_or_zero(Wide a)
{
    return complex_norm(a.mantissa) == 0 ? wide_zero() : wide_inverse(a);
}

// Heiland-Allen's estimates of size and shape. `shape` is near 0 for a cardioid and near -1 for a disc.
// Returns the log2 of the curvature: a Newton step of length e leaves an error of curvature * e^2.
static double measure(Nucleus *nucleus, const CriticalOrbit *orbit)
{
    Wide curvature = wide_product(orbit->by_c_c, inverse_or_zero(wide_twice(orbit->by_c)));
    Wide twist = wide_product(orbit->by_c_z, inverse_or_zero(orbit->by_z));
    nucleus->scale = inverse_or_zero(wide_product(orbit->by_c, orbit->by_z));
    Wide shape = wide_product(wide_sum(curvature, twist), nucleus->scale);
    nucleus->is_cardioid = wide_sum(wide_twice(shape), wide_one()).mantissa.re > 0;
    return log2_modulus(curvature);
}

// c -= z run / rise, where run and rise are the differences in c and z from the last pass, or if there is
// none, 1 and the derivative.
static void take_step(BigComplex *c, const Pass *pass, const Pass *last, Wide by_c, double bits)
{
    BigComplex run, rise, product, scratch;
    BigComplex *numbers[] = {&run, &rise, &product, &scratch};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_init(numbers[i], bits);
    if (last) {
        big_subtract(&run, &pass->c, &last->c);
        big_subtract(&rise, &pass->z, &last->z);
    } else {
        mpfr_set_ui_2exp(run.re, 1, -by_c.exponent, MPFR_RNDN);
        mpfr_set_d(rise.re, by_c.mantissa.re, MPFR_RNDN);
        mpfr_set_d(rise.im, by_c.mantissa.im, MPFR_RNDN);
    }
    big_add_product(&product, &pass->z, &run, &scratch);
    mpfr_fmma(scratch.re, rise.re, rise.re, rise.im, rise.im, MPFR_RNDN);
    if (mpfr_regular_p(scratch.re)) {
        mpfr_div(rise.re, rise.re, scratch.re, MPFR_RNDN);
        mpfr_div(rise.im, rise.im, scratch.re, MPFR_RNDN);
        mpfr_neg(rise.re, rise.re, MPFR_RNDN);
        big_add_product(c, &product, &rise, &scratch);
    }
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_clear(numbers[i]);
}

// Each pass has just the precision for the digits that it is expected to make right.
static Outcome converge(Nucleus *nucleus, const BigComplex *start, const Homing *homing, Pass passes[2],
                        Effort *effort)
{
    double bits = (double)mpfr_get_prec(start->re);
    for (int count = 0; count < MAX_PASSES && bits <= MAX_BITS; count++) {
        Pass *pass = &passes[count % 2], *last = &passes[1 - count % 2];
        big_round_to_bits(&nucleus->c, bits);
        big_set_bits(&pass->c, (mpfr_prec_t)bits);
        big_set(&pass->c, nucleus->c.re, nucleus->c.im);
        CriticalOrbit orbit;
        CriticalRequest request = {&pass->c, ORBIT_GUARD_BITS - 16 - bits, nucleus->period, true,
                                   "Homing in"};
        if (!critical_orbit_follow(&orbit, &request, &pass->z, effort))
            return OUTCOME_CANCELLED;
        if (orbit.cut == CUT_ESCAPED || orbit.by_c.exponent == WIDE_ZERO)
            return OUTCOME_NOTHING;
        nucleus->period = orbit.n;
        double curvature = measure(nucleus, &orbit);
        double rounding = GUARD_BITS / 2.0 - bits;
        pass->step = fmax(orbit.distance, rounding);
        bool by_secant =
            isfinite(last->step) && curvature + last->step < -SLOPE_BITS && pass->step < last->step - 1;
        take_step(&nucleus->c, pass, by_secant ? last : NULL, orbit.by_c, bits);
        if (log2_modulus(big_difference(&nucleus->c, start)) > homing->log2_reach)
            return OUTCOME_NOTHING;

        bool is_settled = curvature + pass->step < -SETTLED_BITS;
        // Toward a larger component it crawls, since the roots on that look like one multiple root.
        bool is_crawling = count >= CRAWL_PASSES && curvature + pass->step > -2;
        if ((is_settled || is_crawling) && orbit.divisor_distance < pass->step + 4) {
            nucleus->period = orbit.divisor;
            pass->step = INFINITY;
            continue;
        }
        double last_rounding = GUARD_BITS / 2.0 - (double)mpfr_get_prec(last->c.re);
        double slope_error = by_secant ? fmax(curvature + last->step, last_rounding - last->step)
                                       : fmax(curvature + pass->step, -SLOPE_BITS);
        double remaining = fmax(pass->step + slope_error, rounding);
        double goal = log2_modulus(nucleus->scale) - RESOLVED_BITS;
        if (is_settled && (remaining <= goal || !homing->is_wanted(homing->context, nucleus)))
            return OUTCOME_FOUND;
        bits = fmax(bits, ceil(GUARD_BITS - fmax(curvature + 2 * remaining, goal)));
    }
    return OUTCOME_NOTHING;
}

Outcome nucleus_refine(Nucleus *nucleus, const Homing *homing, Effort *effort)
{
    Pass passes[2] = {{.step = INFINITY}, {.step = INFINITY}};
    BigComplex start;
    BigComplex *numbers[] = {&start, &passes[0].c, &passes[0].z, &passes[1].c, &passes[1].z};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_init(numbers[i], (double)mpfr_get_prec(nucleus->c.re));
    big_set(&start, nucleus->c.re, nucleus->c.im);
    Outcome outcome = converge(nucleus, &start, homing, passes, effort);
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_clear(numbers[i]);
    return outcome;
}
