// Newton's method in two real variables. Its Jacobian comes from doubles at first, and then from two more
// orbits beside the first, so that every pass is a plain reference orbit.
#include "render/find/family_nucleus.h"

#include "render/base/log.h"
#include "render/reference/family/family_orbit.h"
#include "render/view/home.h"

#define GUARD_BITS 48    // cover the rounding of a long orbit
#define RESOLVED_BITS 64 // that must be right, below the component's size
#define SETTLED_BITS 8   // gained by a step once the method converges
#define DOUBLE_BITS 80   // that are left to find when doubles are the quicker way
#define SEED_PERIODS 8   // with the next, how long a seed must stay bounded
#define SEED_STEPS 256
#define CRAWL_PASSES 3
#define MAX_PASSES 40
#define MAX_BITS 4e7 // a little past the deepest view

typedef struct Tracer {
    CompiledFormula formula;
    FamilyPoints points;
    FamilyOrbit orbit;
    Effort *effort;
    const char *activity;
} Tracer;

// An orbit from 0 up to some point, taken as one period of a component.
typedef struct Component {
    uint64_t period;
    WideJacobian by_c, by_z; // the derivatives by c and by z_1
    double distance;         // the log2 of the way to its nucleus, to first order
    double log2_size;
    double log2_k; // of the modulus of c in the component's own plane
} Component;

static bool trace(Tracer *tracer, FamilyOrbitRequest request)
{
    Effort *effort = tracer->effort;
    Renaming renaming = {effort->progress, tracer->activity};
    Progress progress = {report_renamed, &renaming};
    request.formula = &tracer->formula;
    tracer->points.count = 0;
    bool ok = progress_report(&progress, "", 0, effort->error) &&
              family_orbit_add(&tracer->points, &request, &tracer->orbit, &progress, effort->error);
    effort->points += tracer->orbit.length;
    return ok;
}

static double log2_scale(WideJacobian a)
{
    return a.exponent + log2(fabs(jacobian_determinant(a.mantissa)) + 0x1p-200) / 2;
}

static double log2_solution(WideJacobian a, Wide z)
{
    double size = z.exponent == WIDE_ZERO ? WIDE_ZERO : log2_modulus(jacobian_solve(a, z));
    return isfinite(size) ? size : INFINITY;
}

static Component component_start(void)
{
    return (Component){.period = 1, .by_c = wide_jacobian_unit(0), .by_z = wide_jacobian_unit(0)};
}

static int32_t component_entry(const Component *component, const Tracer *tracer)
{
    return (int32_t)component->period * tracer->formula.width;
}

static Wide component_z(const Component *component, const Tracer *tracer)
{
    return entry_wide(tracer->points.entries, tracer->points.extras, component_entry(component, tracer));
}

static void component_advance(Component *component, const Tracer *tracer)
{
    const CompiledLine *line =
        &tracer->formula.lines[component->period % (uint64_t)tracer->formula.line_count];
    WideJacobian step = line_carry(line, tracer->points.entries, tracer->points.extras,
                                   component_entry(component, tracer), wide_jacobian_unit(0));
    component->by_c = wide_jacobian_sum(wide_jacobian_product(step, component->by_c), wide_jacobian_unit(0));
    component->by_z = wide_jacobian_product(step, component->by_z);
    component->period++;
}

static void component_measure(Component *component, const Tracer *tracer)
{
    Wide z = component_z(component, tracer);
    double log2_a = log2_scale(component->by_z) / (tracer->formula.lines[0].degree - 1);
    component->distance = log2_solution(component->by_c, z);
    component->log2_size = -log2_a - log2_scale(component->by_c);
    component->log2_k = log2_a + log2_modulus(z);
}

bool family_orbit_follow(CriticalOrbit *result, const CriticalRequest *request, const View *view,
                         Effort *effort)
{
    Tracer tracer = {.points = family_points_make(), .effort = effort, .activity = request->activity};
    formula_compile(&view->formula, &tracer.formula);
    Magnitude radius = magnitude_from_log2(request->log2_radius - log2(matrix_norm(view->matrix)));
    bool ok = trace(&tracer, (FamilyOrbitRequest){.c = request->c,
                                                  .radius = jacobian_from_matrix(view->matrix, radius),
                                                  .spare_bits = stretch_bits(view->matrix),
                                                  .end = END_AT_PERIOD,
                                                  .limit = request->limit});
    *result = (CriticalOrbit){.cut = tracer.orbit.cut, .n = tracer.orbit.length, .least_distance = INFINITY};
    for (Component part = component_start(); ok && result->cut == CUT_ESCAPED;
         component_advance(&part, &tracer)) {
        result->least_distance =
            fmin(result->least_distance, log2_solution(part.by_c, component_z(&part, &tracer)));
        if (part.period == result->n)
            break;
    }
    family_points_free(&tracer.points);
    return ok;
}

static Matrix unit_matrix(Jacobian a)
{
    a = jacobian_scale(a, 1 / sqrt(fabs(jacobian_determinant(a))));
    return (Matrix){a.x.re, a.y.re, a.x.im, a.y.im};
}

// In the component's own plane, u <- T f(u) + k, where T is a turn or a mirroring. Without folds, a turn of
// the plane removes T; with them, it can only move T inside f.
static Matrix upright_matrix(const Component *whole, const Formula *formula)
{
    Matrix turn = unit_matrix(whole->by_z.mantissa);
    if (formula_is_analytic(formula))
        turn = matrix_rotation(atan2(turn.yx, turn.xx) * (180 / acos(-1)) /
                               (line_degree(&formula->lines[0]) - 1));
    else if (matrix_stretch_ratio(turn) > 1.001) // a product with a folded factor
        turn = (Matrix){1, 0, 0, 1};
    return matrix_multiply(matrix_multiply(matrix_inverse(unit_matrix(whole->by_c.mantissa)), turn),
                           formula_upright_matrix(formula));
}

// Measures the component of the last orbit, and finds the divisor of its period whose nucleus seems nearest.
// A bulb of q times its parent's period is at least 1 / q^3 of that parent's size, and a separate copy is
// less.
static Component measure(Nucleus *nucleus, const Tracer *tracer, Component *divisor)
{
    Component whole = component_start();
    double least_bulb = INFINITY;
    *divisor = (Component){.distance = INFINITY};
    for (; whole.period < nucleus->period; component_advance(&whole, tracer)) {
        if (nucleus->period % whole.period != 0 || whole.period % (uint64_t)tracer->formula.line_count != 0)
            continue;
        component_measure(&whole, tracer);
        if (whole.distance < divisor->distance - 1)
            *divisor = whole;
        double ratio = (double)nucleus->period / (double)whole.period;
        if (whole.log2_k < 2)
            least_bulb = fmin(least_bulb,
                              whole.log2_size - 3 * log2(ratio) - log2(tracer->formula.lines[0].degree - 1));
    }
    component_measure(&whole, tracer);
    nucleus->scale = wide_from_magnitude(magnitude_from_log2(fmin(fmax(whole.log2_size, -MAX_BITS), 64)));
    nucleus->is_cardioid = whole.log2_size < least_bulb;
    return whole;
}

// The big numbers of a pass: z at the period from c, and from c moved along Re and along Im.
typedef struct Pass {
    BigComplex z[3], moved;
} Pass;

static bool trace_period(Tracer *tracer, const BigComplex *c, uint64_t period, BigComplex *z)
{
    int32_t bits = (int32_t)mpfr_get_prec(c->re);
    big_set_bits(z, bits + GUARD_BITS);
    return trace(tracer,
                 (FamilyOrbitRequest){.c = c,
                                      .radius = wide_jacobian_unit(ORBIT_GUARD_BITS - GUARD_BITS - bits),
                                      .end = END_AT_LIMIT,
                                      .limit = period,
                                      .last_z = z});
}

// c -= 2^exponent (x, y), where x columns[0] + y columns[1] = z.
static void subtract_solution(BigComplex *c, const BigComplex *z, const BigComplex columns[2],
                              int32_t exponent)
{
    mpfr_t determinant, part;
    mpfr_inits2(mpfr_get_prec(c->re), determinant, part, (mpfr_ptr)NULL);
    mpfr_fmms(determinant, columns[0].re, columns[1].im, columns[1].re, columns[0].im, MPFR_RNDN);
    for (int i = 0; i < 2 && mpfr_regular_p(determinant); i++) {
        const BigComplex *first = i ? &columns[0] : z, *second = i ? z : &columns[1];
        mpfr_fmms(part, first->re, second->im, second->re, first->im, MPFR_RNDN);
        mpfr_div(part, part, determinant, MPFR_RNDN);
        mpfr_mul_2si(part, part, exponent, MPFR_RNDN);
        mpfr_sub(i ? c->im : c->re, i ? c->im : c->re, part, MPFR_RNDN);
    }
    mpfr_clears(determinant, part, (mpfr_ptr)NULL);
}

static void step_by_doubles(BigComplex *c, Pass *pass, WideJacobian by_c)
{
    for (int i = 0; i < 2; i++) {
        Complex column = i ? by_c.mantissa.y : by_c.mantissa.x;
        big_set_bits(&pass->z[1 + i], 64);
        mpfr_set_d(pass->z[1 + i].re, column.re, MPFR_RNDN);
        mpfr_set_d(pass->z[1 + i].im, column.im, MPFR_RNDN);
    }
    subtract_solution(c, &pass->z[0], &pass->z[1], -by_c.exponent);
}

// The neighbours lie much nearer than the nucleus, so that they seldom lie across a fold.
static bool step_by_neighbours(Nucleus *nucleus, Tracer *tracer, Pass *pass, double distance)
{
    int32_t exponent = (int32_t)distance - 16;
    MPFR_DECL_INIT(shift, 2);
    mpfr_set_ui_2exp(shift, 1, exponent, MPFR_RNDN);
    for (int i = 0; i < 2; i++) {
        big_set_bits(&pass->moved, mpfr_get_prec(nucleus->c.re));
        big_set(&pass->moved, nucleus->c.re, nucleus->c.im);
        mpfr_ptr part = i ? pass->moved.im : pass->moved.re;
        mpfr_add(part, part, shift, MPFR_RNDN);
        if (!trace_period(tracer, &pass->moved, nucleus->period, &pass->z[1 + i]))
            return false;
        big_subtract(&pass->z[1 + i], &pass->z[1 + i], &pass->z[0]);
    }
    subtract_solution(&nucleus->c, &pass->z[0], &pass->z[1], exponent);
    return true;
}

static Outcome converge(Nucleus *nucleus, const BigComplex *start, const View *view, const Homing *homing,
                        Tracer *tracer, Pass *pass)
{
    double bits = (double)mpfr_get_prec(start->re);
    double last_distance = homing->log2_reach;
    for (int count = 0; count < MAX_PASSES && bits <= MAX_BITS; count++) {
        big_round_to_bits(&nucleus->c, bits);
        if (!trace_period(tracer, &nucleus->c, nucleus->period, &pass->z[0]))
            return OUTCOME_CANCELLED;
        if (tracer->orbit.length < nucleus->period)
            return OUTCOME_NOTHING;
        Component divisor;
        Component whole = measure(nucleus, tracer, &divisor);
        log_debug("Homing in at period %.0f in %.0f bits: a nucleus lies 2^%.1f away", (double)whole.period,
                  bits, whole.distance);
        if (whole.distance > homing->log2_reach + 1)
            return OUTCOME_NOTHING;
        double distance = fmax(whole.distance, GUARD_BITS / 2.0 - bits);
        bool is_settled = count > 0 && distance < last_distance - SETTLED_BITS;
        // Toward a larger component it crawls, since the roots on that look like one multiple root.
        bool is_crawling = count >= CRAWL_PASSES && distance > last_distance - 2;
        if ((is_settled || is_crawling || distance < whole.log2_size - RESOLVED_BITS) &&
            divisor.distance < distance + 4) {
            nucleus->period = divisor.period;
            continue;
        }
        double goal = whole.log2_size - RESOLVED_BITS - stretch_bits(unit_matrix(whole.by_c.mantissa));
        nucleus->upright = upright_matrix(&whole, &view->formula);
        if (distance <= goal || (is_settled && !homing->is_wanted(homing->context, nucleus)))
            return OUTCOME_FOUND;
        bool has_far_to_go = is_settled && distance - fmax(goal, GUARD_BITS - bits) > DOUBLE_BITS;
        if (!has_far_to_go)
            step_by_doubles(&nucleus->c, pass, whole.by_c);
        else if (!step_by_neighbours(nucleus, tracer, pass, distance))
            return OUTCOME_CANCELLED;
        if (log2_modulus(big_difference(&nucleus->c, start)) > homing->log2_reach)
            return OUTCOME_NOTHING;
        // The bits gained so far double in this step, and again in the next.
        double expected = homing->log2_reach - 4 * (homing->log2_reach - distance) - DOUBLE_BITS;
        bits = fmax(bits, ceil(GUARD_BITS - fmax(expected, goal)));
        last_distance = distance;
    }
    return OUTCOME_NOTHING;
}

// A set with a seed shows a component only where the seed's own orbit stays bounded.
static Outcome check_seed(Nucleus *nucleus, const View *view, Tracer *tracer, BigComplex *seed)
{
    big_set_bits(seed, 64);
    mpfr_set_d(seed->re, view->seed_re, MPFR_RNDN);
    mpfr_set_d(seed->im, view->seed_im, MPFR_RNDN);
    FamilyOrbitRequest request = {.c = &nucleus->c,
                                  .start = seed,
                                  .radius = wide_jacobian_unit(nucleus->scale.exponent),
                                  .end = END_AT_LIMIT,
                                  .limit = SEED_PERIODS * nucleus->period + SEED_STEPS};
    if (!trace(tracer, request))
        return OUTCOME_CANCELLED;
    nucleus->is_cardioid = tracer->orbit.cut != CUT_ESCAPED;
    return OUTCOME_FOUND;
}

Outcome family_nucleus_refine(Nucleus *nucleus, const View *view, const Homing *homing, Effort *effort)
{
    Tracer tracer = {.points = family_points_make(), .effort = effort, .activity = "Homing in"};
    formula_compile(&view->formula, &tracer.formula);
    Pass pass;
    BigComplex start;
    BigComplex *numbers[] = {&start, &pass.z[0], &pass.z[1], &pass.z[2], &pass.moved};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_init(numbers[i], (double)mpfr_get_prec(nucleus->c.re));
    big_set(&start, nucleus->c.re, nucleus->c.im);
    Outcome outcome = converge(nucleus, &start, view, homing, &tracer, &pass);
    if (outcome == OUTCOME_FOUND && view_has_seed(view) && homing->is_wanted(homing->context, nucleus))
        outcome = check_seed(nucleus, view, &tracer, &pass.moved);
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_clear(numbers[i]);
    family_points_free(&tracer.points);
    return outcome;
}
