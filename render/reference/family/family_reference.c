#include "render/reference/family/family_reference.h"

#include "render/base/log.h"

#include <stdlib.h>

enum { PIXEL_BITS = 24 }; // at most, between the radius and what tells two samples apart

static bool add_orbit(FamilyReference *reference, const FamilyOrbitRequest *request, const Progress *progress,
                      Error *error)
{
    int32_t index = reference->orbit_count++;
    bool ok = family_orbit_add(&reference->points, request, &reference->orbits[index], progress, error);
    const FamilyOrbit *orbit = &reference->orbits[index];
    reference->spans[index] = orbit->span;
    log_debug("orbit %d of the reference: %.0f points, period %.0f", index, (double)orbit->length,
              (double)orbit->period);
    return ok;
}

static void copy_point(BigComplex *to, mpfr_srcptr re, mpfr_srcptr im)
{
    big_init(to, (double)SDL_max(mpfr_get_prec(re), mpfr_get_prec(im)));
    big_set(to, re, im);
}

bool family_reference_compute(FamilyReference *reference, const View *view, Magnitude radius, uint64_t limit,
                              const Progress *progress, Error *error)
{
    CompiledFormula *formula = &reference->formula;
    formula_compile(&view->formula, formula);
    reference->points = family_points_make();
    BigComplex c, start;
    copy_point(&c, view->is_julia ? view->julia_re : view->re, view->is_julia ? view->julia_im : view->im);
    copy_point(&start, view->re, view->im);
    if (!view->is_julia) {
        mpfr_set_d(start.re, view->seed_re, MPFR_RNDN);
        mpfr_set_d(start.im, view->seed_im, MPFR_RNDN);
    }
    FamilyOrbitRequest centre = {.formula = formula,
                                 .c = &c,
                                 .start = &start,
                                 .varies_start = view->is_julia,
                                 .radius = jacobian_from_matrix(view->matrix, radius),
                                 .spare_bits = stretch_bits(view->matrix),
                                 .limit = limit};
    bool ok = true;
    for (int32_t i = 0; ok && i < formula->line_count; i++) {
        CompiledLine *line = &formula->lines[i];
        FamilyOrbitRequest critical = centre;
        critical.first_line = i;
        critical.start = NULL;
        critical.varies_start = false;
        // A Julia set's samples join this orbit as near to it as a pixel's size to the line's power, so it is
        // computed as if c were uncertain by less than that.
        if (view->is_julia)
            critical.radius = wide_jacobian_unit(
                exponent_times(centre.radius.exponent - centre.spare_bits - PIXEL_BITS, line->degree));
        ok = add_orbit(reference, &critical, progress, error);
        line->first_point = reference->spans[i].first;
        line->rebase_point = reference->spans[i].loop_to < 0 ? reference->spans[i].last : -1;
    }
    if (ok && (view->is_julia || view_has_seed(view))) {
        reference->centre = reference->orbit_count;
        ok = add_orbit(reference, &centre, progress, error);
    }
    big_clear(&c);
    big_clear(&start);
    return ok;
}

bool family_reference_build_table(FamilyReference *reference, double escape_radius, const Progress *progress,
                                  Error *error)
{
    bool ok = true;
    for (int32_t i = 0; ok && i < reference->orbit_count; i++) {
        OrbitSteps steps = {&reference->formula, &reference->points, &reference->orbits[i],
                            escape_radius * escape_radius * (1 - 0x1p-16)};
        ok = linear_table_append(&reference->table, &steps, &reference->spans[i], progress, error);
    }
    return ok;
}

void family_reference_free(FamilyReference *reference)
{
    if (!reference)
        return;
    family_points_free(&reference->points);
    free(reference->table.skips);
    free(reference);
}

bool family_reference_reaches_limit(const FamilyReference *reference)
{
    bool reaches = false;
    for (int32_t i = 0; i < reference->orbit_count; i++)
        reaches = reaches || reference->orbits[i].cut == CUT_LIMIT;
    return reaches;
}
