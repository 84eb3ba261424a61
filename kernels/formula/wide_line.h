// A perturbed line in wide numbers. Every operation is homogeneous, so the line runs on mantissas, and its
// degree gives the result's exponent.
#pragma once

#include "kernels/formula/line.h"
#include "kernels/number/wide_jacobian.h"

// Returns line(Z + d) - line(Z), normalised, and carries the derivative through the line if the mode has one.
// Z and d are normalised. `sites` need not have its exponents.
KERNEL_INLINE Wide wide_line_apply(LineMode mode, const CompiledLine *line, FoldSites sites, Wide reference,
                                   Wide d, WideJacobian *derivative)
{
    sites.z_exponent = exponent_max(reference.exponent, d.exponent);
    sites.d_exponent = d.exponent;
    LineRun run = {mode, sites, rough_power_of_two(d.exponent - sites.z_exponent)};
    Operand z = {wide_at(reference, sites.z_exponent), d.mantissa, derivative->mantissa};
    line_apply(&run, line, &z);
    int32_t growth = exponent_times(sites.z_exponent, line->degree - 1);
    if (mode.has_derivative)
        *derivative =
            wide_jacobian_normalise(wide_jacobian_make(z.derivative, derivative->exponent + growth));
    return wide_normalise(wide_make(z.value, d.exponent + growth));
}
