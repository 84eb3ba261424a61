// The family's wide Jacobians and lines, in the doubles that tables are built in.
#pragma once

#include "render/reference/skip_terms.h"

#include "kernels/formula/wide_line.h"
#include "kernels/iterate/linear_skip.h"
#include "render/view/view.h"

// The most that the matrix lengthens a vector.
static inline Size jacobian_norm(WideJacobian a)
{
    Jacobian m = a.mantissa;
    double turning = sqrt(rough_square_sum(m.x.re + m.y.im, m.x.im - m.y.re));
    double mirroring = sqrt(rough_square_sum(m.x.re - m.y.im, m.x.im + m.y.re));
    return (Size){(turning + mirroring) / 2, a.exponent};
}

static inline double jacobian_determinant(Jacobian a)
{
    return a.x.re * a.y.im - a.y.re * a.x.im;
}

// a^-1 v, which is not finite if a is singular.
static inline Wide jacobian_solve(WideJacobian a, Wide v)
{
    Jacobian m = a.mantissa;
    Jacobian adjugate = {{m.y.im, -m.x.im}, {-m.y.re, m.x.re}};
    return wide_make(complex_scale(jacobian_apply(adjugate, v.mantissa), 1 / jacobian_determinant(m)),
                     v.exponent - a.exponent);
}

static inline WideJacobian jacobian_from_matrix(Matrix m, Magnitude scale)
{
    Jacobian columns = {{m.xx, m.yx}, {m.xy, m.yy}};
    return wide_jacobian_normalise(
        wide_jacobian_make(jacobian_scale(columns, scale.mantissa), scale.exponent));
}

// Carries a derivative through a line at a point of an orbit.
static inline WideJacobian line_carry(const CompiledLine *line, const Complex *entries,
                                      const EntryExtra *extras, int32_t at, WideJacobian derivative)
{
    Wide z = entry_wide(entries, extras, at);
    LineMode mode = {SHAPE_OPCODES, false, true, true};
    Wide none = wide_make(complex_make(0, 0), z.exponent);
    wide_line_apply(mode, line, (FoldSites){entries, at, extras, 0, 0}, z, none, &derivative);
    return derivative;
}
