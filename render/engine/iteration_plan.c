#include "render/engine/iteration_plan.h"

#include "render/engine/family_plan.h"
#include "render/engine/polynomial_plan.h"
#include "render/engine/rounding.h"
#include "render/reference/reference_contents.h"

#include <float.h>

enum {
    LARGEST_K_BITS = 14,       // beyond this k, u leaves the minibrot in its first step
    FEWEST_NORM_BITS = 3,      // of the |u|^2 up to which the transformation must hold
    TRANSFORM_SPARE_BITS = 12, // between a pixel and the error of one transformed step
};

// A skip's relative error moves a sample by at most that share of its distance from the reference.
static void limit_errors(IterationPlan *plan, const Scene *scene)
{
    Method *method = &plan->method;
    method->dc_limit = plan->arithmetic == REAL_FLOAT ? LOOSEST_SKIP_LIMIT : -26;
    method->q_limit = plan->arithmetic == REAL_FLOAT ? -6 : -7;
    if (scene->escape_radius < 4) // a sample that strays from the reference could escape within a skip
        method->q_limit = method->dc_limit;
}

static WideNumber round_wide(Arithmetic arithmetic, Wide wide)
{
    return wide_number_round(arithmetic, wide.mantissa.re, wide.mantissa.im, wide.exponent);
}

static void round_complex(Arithmetic arithmetic, Number parts[2], double re, double im)
{
    parts[0] = number_round(arithmetic, re);
    parts[1] = number_round(arithmetic, im);
}

static void set_transform(IterationPlan *plan, Wide a, Wide b, Complex offset, int32_t dc_exponent)
{
    MinibrotTransform *transform = &plan->method.transform;
    Wide scale = wide_product(a, b);
    transform->scale = round_wide(plan->arithmetic, scale);
    transform->inverse_a = round_wide(plan->arithmetic, wide_inverse(a));
    transform->b = round_wide(plan->arithmetic, b);
    round_complex(plan->arithmetic, transform->offset, offset.re, offset.im);
    transform->dc_exponent = SDL_min(dc_exponent, LARGEST_K_BITS - scale.exponent);
}

// Tries the first skip of a stage as a period of a minibrot. False if it is none, or none in view.
static bool try_transform(IterationPlan *plan, const Scene *scene, const Reference *reference, int32_t first)
{
    Method *method = &plan->method;
    const Skip *skip = &reference->table.skips[first];
    Wide a = skip_a(skip);
    Wide offset = wide_product(a, skip_z(skip + 1));
    Magnitude scale = wide_modulus(wide_product(a, skip_b(skip)));
    int64_t norm_bits = 2 * (int64_t)a.exponent + method->dc_limit - skip->links.q_scale;
    int32_t dc_exponent = method->dc_limit - skip->links.dc_scale;
    Magnitude pixel = magnitude_multiply(scene_pixel_size(scene), scale);
    if (skip->links.length < 2 || norm_bits < FEWEST_NORM_BITS || offset.exponent > LARGEST_K_BITS ||
        pixel.exponent > LARGEST_K_BITS || dc_exponent < scene_pixel_size(scene).exponent)
        return false;
    set_transform(plan, a, skip_b(skip), wide_at(offset, 0), dc_exponent);
    // Unlike a skip's, this error is a share of the way to the nucleus, however near the reference is.
    int32_t error_limit = pixel.exponent - exponent_max(offset.exponent, 0) - TRANSFORM_SPARE_BITS;
    norm_bits -= exponent_max(method->dc_limit - error_limit, 0);
    if (norm_bits >= FEWEST_NORM_BITS &&
        bits_resolve(arithmetic_bits(plan->arithmetic), complex_size(wide_at(offset, 0)) / 2, pixel)) {
        method->kind = METHOD_TRANSFORMED;
        // So are the errors of the skips that follow it: of the series' end, and of its floats.
        method->q_limit =
            SDL_min(method->q_limit, SDL_min(error_limit / (SERIES_TERMS + 1), error_limit + FLT_MANT_DIG));
        method->transform.skip = first;
        method->direct_length = skip->links.length;
        method->direct_norm =
            number_round(plan->arithmetic, ldexp(1, (int)SDL_min(norm_bits, 2 * LARGEST_K_BITS + 4)));
    }
    return true;
}

static void choose_transform(IterationPlan *plan, const Scene *scene, const Reference *reference)
{
    const SkipStages *stages = &reference->critical_stages;
    for (int stage = stages->count - 1; stage >= 0; stage--) {
        int32_t first = stages->first[stage];
        if (first + 1 < reference->table.count && try_transform(plan, scene, reference, first))
            return;
    }
    set_transform(plan, wide_one(), wide_one(), reference->orbits.points[1], 0); // the whole set
}

// The largest exponent at which every normalised number lies within the disc.
static int32_t exponent_within(Magnitude radius)
{
    return radius.mantissa > 0 ? radius.exponent - 3 : INT32_MIN;
}

// The real axis is inside from -2 to 1/4, where most orbits would neither escape nor repeat. Offsets are
// measured from `origin`, or from 0 if that is NULL.
static void plan_real_axis(Method *method, const View *origin)
{
    MPFR_DECL_INIT(left, 32);
    MPFR_DECL_INIT(right, 32);
    mpfr_set_d(left, 2, MPFR_RNDN);
    mpfr_set_d(right, 0.25, MPFR_RNDN);
    if (origin) {
        mpfr_add(left, left, origin->re, MPFR_RNDD);
        mpfr_sub(right, right, origin->re, MPFR_RNDD);
    }
    bool applies = !method->is_julia && (!origin || mpfr_zero_p(origin->im)) && mpfr_cmp_ui(left, 0) >= 0 &&
                   mpfr_cmp_ui(right, 0) >= 0;
    method->real_exponents[0] = applies && !mpfr_zero_p(left) ? (int32_t)mpfr_get_exp(left) - 2 : INT32_MIN;
    method->real_exponents[1] = applies && !mpfr_zero_p(right) ? (int32_t)mpfr_get_exp(right) - 2 : INT32_MIN;
}

static void plan_first_step(IterationPlan *plan, const Scene *scene, const View *centre)
{
    BigComplex margin;
    big_init(&margin, 2.0 * (double)SDL_max(mpfr_get_prec(centre->re), mpfr_get_prec(centre->im)));
    mpfr_fmma(margin.re, centre->re, centre->re, centre->im, centre->im, MPFR_RNDN);
    mpfr_sub_d(margin.re, margin.re, scene->escape_radius * scene->escape_radius, MPFR_RNDN);
    plan->method.tests_first_step = true;
    plan->method.first_margin = round_wide(plan->arithmetic, big_to_wide(&margin));
    big_clear(&margin);
}

static void plan_perturbation(IterationPlan *plan, const Scene *scene, const Reference *reference,
                              const DeviceTables *tables)
{
    Method *method = &plan->method;
    method->kind = METHOD_PERTURBED;
    method->orbit = tables->orbit;
    method->skips = tables->skips;
    limit_errors(plan, scene);
    if (reference->family)
        return;
    method->no_rebase_radii = tables->no_rebase_radii;
    method->tiny_points = tables->tiny_points;
    method->tiny_count = reference->orbits.tiny_count;
    method->ends[0] = reference->critical.end;
    method->ends[1] = reference->centre.end;
    // A walk waits at an end that the limit made, since the orbit may be extended from there. One that comes
    // to where the orbit escapes is about to escape too, or rebases of itself.
    method->rebases_at_end = reference->critical.cut == CUT_NUCLEUS;
    method->rebase_at = method->ends[0].index + !method->rebases_at_end;
    method->rebase_point =
        (const char *)tables->orbit + (size_t)method->rebase_at * 2 * real_bytes(plan->arithmetic);
    method->first_skip = reference->centre_stages.first[reference->centre_stages.count - 1];
    method->top_skip = reference->critical_stages.first[reference->critical_stages.count - 1];
    method->inside_exponent = exponent_within(reference->centre.inside);
    method->trap_exponent = method->is_julia ? exponent_within(reference->critical.trap) : INT32_MIN;
    if (method->is_julia)
        return;
    choose_transform(plan, scene, reference);
    if (fabs(sqrt(complex_norm(reference->orbits.points[1])) / scene->escape_radius - 1) < 0x1p-10)
        plan_first_step(plan, scene, &reference->view);
}

// Changes a plan to perturbation with polynomials, if those pay.
static bool plan_polynomials(IterationPlan *plan, const Scene *scene, Reference *reference,
                             DeviceTables *tables, Queue *queue, Error *error)
{
    Method *method = &plan->method;
    bool pays = false;
    if (!polynomials_pay(scene, reference, plan, &pays, error))
        return false;
    if (!pays)
        return true;
    if (!device_tables_load(tables, queue, reference, plan->arithmetic, error) ||
        !device_tables_load_polynomials(tables, queue, plan->arithmetic, error))
        return false;
    if (method->kind == METHOD_DIRECT)
        plan_perturbation(plan, scene, reference, tables);
    limit_errors(plan, scene); // those of the transformation are tighter
    method->kind = METHOD_PERTURBED;
    method->polynomial_table = tables->polynomial_table;
    return true;
}

static void plan_geometry(IterationPlan *plan, const Scene *scene, const Reference *reference)
{
    const View *view = scene->view;
    Magnitude pixel = view_pixel_size(view, scene->height);
    plan->exponent = pixel.exponent;
    plan->across[0] = view->matrix.xx * pixel.mantissa;
    plan->across[1] = view->matrix.yx * pixel.mantissa;
    plan->down[0] = -view->matrix.xy * pixel.mantissa;
    plan->down[1] = -view->matrix.yy * pixel.mantissa;
    if (plan->method.kind == METHOD_DIRECT) {
        plan->centre[0] = ldexp(mpfr_get_d(view->re, MPFR_RNDN), -pixel.exponent);
        plan->centre[1] = ldexp(mpfr_get_d(view->im, MPFR_RNDN), -pixel.exponent);
        return;
    }
    Magnitude reach = reference_reach(reference, view);
    plan->reach = ldexp(reach.mantissa, reach.exponent - pixel.exponent);
    double x = 0;
    double y = 0;
    view_locate(view, scene->height, reference->view.re, reference->view.im, &x, &y);
    for (int part = 0; part < 2; part++)
        plan->centre[part] = -x * plan->across[part] - y * plan->down[part];
}

bool iteration_plan_make(IterationPlan *plan, const Scene *scene, Reference *reference, Arithmetic arithmetic,
                         DeviceTables *tables, Queue *queue, Error *error)
{
    const View *view = scene->view;
    double norm = scene->escape_radius * scene->escape_radius;
    *plan = (IterationPlan){.arithmetic = arithmetic};
    plan->method = (Method){.kind = METHOD_DIRECT,
                            .is_julia = view->is_julia,
                            .limit = scene->limit,
                            .escape_norm = number_round(arithmetic, norm),
                            .inverse_log2_norm = (float)(1 / log2(norm)),
                            .inside_exponent = INT32_MIN,
                            .direct_norm = number_round(arithmetic, norm),
                            .direct_length = 1,
                            .transform.dc_exponent = INT32_MAX};
    round_complex(arithmetic, plan->method.julia, mpfr_get_d(view->julia_re, MPFR_RNDN),
                  mpfr_get_d(view->julia_im, MPFR_RNDN));
    if (!scene_is_shallow(scene, arithmetic_bits(arithmetic))) {
        if (!device_tables_load(tables, queue, reference, arithmetic, error))
            return false;
        plan_perturbation(plan, scene, reference, tables);
    }
    if (polynomials_are_wanted(scene, reference) &&
        !plan_polynomials(plan, scene, reference, tables, queue, error))
        return false;
    plan_geometry(plan, scene, reference);
    if (!view_is_quadratic(view))
        return family_plan_make(plan, scene, reference, tables, queue, error);
    plan_real_axis(&plan->method, plan->method.kind == METHOD_DIRECT ? NULL : &reference->view);
    return true;
}

KernelPatch iteration_plan_patch(const IterationPlan *plan, const Patch *patch)
{
    static const uint16_t keep[] = {
        [FILL_ALL] = KEEP_NOTHING, [FILL_PENDING] = KEEP_COMPUTED, [FILL_UNDECIDED] = KEEP_DECIDED};
    KernelPatch result = {.spacing = {1, 0, 1},
                          .exponent = plan->exponent,
                          .twist = (float)patch->twist,
                          .first = patch->first,
                          .pitch = patch->pitch,
                          .width = (uint16_t)patch->width,
                          .height = (uint16_t)patch->height,
                          .keep = keep[patch->fill]};
    bool twisted = patch->twist != 0;
    for (int part = 0; part < 2; part++) {
        double offset = patch->x * plan->across[part] + patch->y * plan->down[part];
        double turned = patch->x * plan->down[part] - patch->y * plan->across[part];
        double origin = plan->centre[part] + (twisted ? 0 : offset);
        result.origin[part] = number_round(plan->arithmetic, origin);
        result.residue[part] = number_residue(plan->arithmetic, origin);
        result.across[part] =
            number_round(plan->arithmetic, twisted ? offset : patch->step * plan->across[part]);
        result.down[part] = number_round(plan->arithmetic, twisted ? turned : patch->step * plan->down[part]);
    }
    double step = twisted            ? hypot(patch->x, patch->y) * fabs(patch->twist)
                  : patch->is_sparse ? 1
                                     : patch->step;
    Matrix to_screen = matrix_inverse(
        (Matrix){plan->across[0] * step, plan->down[0] * step, plan->across[1] * step, plan->down[1] * step});
    result.to_screen[0] = (float)to_screen.xx;
    result.to_screen[1] = (float)to_screen.xy;
    result.to_screen[2] = (float)to_screen.yx;
    result.to_screen[3] = (float)to_screen.yy;
    result.step_area =
        (float)((plan->across[0] * plan->down[1] - plan->down[0] * plan->across[1]) * step * step);
    return result;
}

const char *iteration_plan_method_name(const IterationPlan *plan)
{
    static const char *const names[] = {[METHOD_DIRECT] = "direct",
                                        [METHOD_PERTURBED] = "perturbation, LA",
                                        [METHOD_TRANSFORMED] = "perturbation, LA, AT"};
    return plan->method.polynomial_table.polynomials ? "perturbation, LA, polynomials"
                                                     : names[plan->method.kind];
}
