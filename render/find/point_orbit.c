#include "render/find/point_orbit.h"

enum { SAME_BITS = 36 };

void point_orbit_init(PointOrbit *self, const View *view)
{
    *self = (PointOrbit){.view = view, .points = family_points_make()};
    formula_compile(&view->formula, &self->formula);
}

void point_orbit_clear(PointOrbit *self)
{
    family_points_free(&self->points);
}

bool point_orbit_follow(PointOrbit *self, const PointRequest *request, const Progress *progress, Error *error)
{
    const View *view = self->view;
    BigComplex fixed; // the Julia constant, or the seed
    big_init(&fixed,
             (double)SDL_max(SDL_max(mpfr_get_prec(view->julia_re), mpfr_get_prec(view->julia_im)), 64));
    if (view->is_julia) {
        big_set(&fixed, view->julia_re, view->julia_im);
    } else {
        mpfr_set_d(fixed.re, view->seed_re, MPFR_RNDN);
        mpfr_set_d(fixed.im, view->seed_im, MPFR_RNDN);
    }
    FamilyOrbitRequest asked = {.formula = &self->formula,
                                .c = view->is_julia ? &fixed : request->point,
                                .start = view->is_julia ? request->point : &fixed,
                                .varies_start = view->is_julia,
                                .radius = wide_jacobian_unit((int32_t)floor(request->log2_radius)),
                                .spare_bits = stretch_bits(view->matrix),
                                .end = request->end,
                                .limit = request->limit,
                                .last_z = request->last_z};
    self->points.count = 0;
    bool ok = progress_report(progress, "", 0, error) &&
              family_orbit_add(&self->points, &asked, &self->orbit, progress, error);
    big_clear(&fixed);
    return ok;
}

static int32_t entry_of(const PointOrbit *self, uint64_t n)
{
    return (int32_t)n * self->formula.width;
}

Wide point_orbit_at(const PointOrbit *self, uint64_t n)
{
    bool is_link = self->orbit.cut == CUT_CYCLE && n == self->orbit.length;
    return entry_wide(self->points.entries, self->points.extras,
                      is_link ? self->orbit.span.loop_to : entry_of(self, n));
}

WideJacobian point_orbit_first_derivative(const PointOrbit *self)
{
    return wide_jacobian_unit(self->view->is_julia ? 0 : WIDE_ZERO);
}

static WideJacobian carry_by_z(const PointOrbit *self, uint64_t n, WideJacobian derivative)
{
    return line_carry(&self->formula.lines[n % (uint64_t)self->formula.line_count], self->points.entries,
                      self->points.extras, entry_of(self, n), derivative);
}

WideJacobian point_orbit_carry(const PointOrbit *self, uint64_t n, WideJacobian derivative)
{
    derivative = carry_by_z(self, n, derivative);
    return self->view->is_julia ? derivative : wide_jacobian_sum(derivative, wide_jacobian_unit(0));
}

bool point_orbit_repels(const PointOrbit *self, uint64_t first, uint64_t period)
{
    WideJacobian multiplier = wide_jacobian_unit(0);
    for (uint64_t n = first; n < first + period; n++)
        multiplier = carry_by_z(self, n, multiplier);
    double half_trace = fabs(multiplier.mantissa.x.re + multiplier.mantissa.y.im) / 2;
    double determinant = jacobian_determinant(multiplier.mantissa);
    double square = half_trace * half_trace - determinant;
    double eigenvalue = square < 0 ? sqrt(determinant) : half_trace + sqrt(square); // the larger modulus
    return log2(eigenvalue) + multiplier.exponent > 0;
}

bool point_orbit_repeats(const PointOrbit *self, uint64_t first, uint64_t second)
{
    Complex a = self->points.entries[entry_of(self, first)], b = self->points.entries[entry_of(self, second)];
    bool lies_across = !formula_is_analytic(&self->view->formula) && (a.re * b.re < 0 || a.im * b.im < 0);
    Wide z = point_orbit_at(self, first), gap = wide_difference(z, point_orbit_at(self, second));
    return !lies_across && (gap.exponent == WIDE_ZERO || wide_is_below(gap, z, -SAME_BITS));
}

uint64_t point_orbit_least_period(const PointOrbit *self, uint64_t first, uint64_t period)
{
    uint64_t lines = (uint64_t)self->formula.line_count;
    for (uint64_t divisor = lines; divisor <= period / 2; divisor += lines) {
        uint64_t n = first;
        while (period % divisor == 0 && n + divisor < first + period &&
               point_orbit_repeats(self, n, n + divisor))
            n++;
        if (n + divisor == first + period)
            return divisor;
    }
    return period;
}

void point_on_screen(const View *view, int height, double x, double y, double bits, BigComplex *point)
{
    View moved;
    view_init(&moved);
    view_copy(&moved, view);
    view_pan(&moved, height, x, y);
    big_init(point, bits);
    big_set(point, moved.re, moved.im);
    view_clear(&moved);
}
