// An iterate of any formula, for the terms of orbit_terms.h.
#pragma once

#include "kernels/formula/line.h"
#include "kernels/iterate/orbit_terms.h"

#include <stddef.h>

// A line is homogeneous and keeps the unit circle, so it takes z's direction to w's.
KERNEL_INLINE Iterate family_iterate(const StatisticsMethod *method, const CompiledLine *line, Complex z,
                                     int32_t exponent)
{
    Iterate iterate = iterate_make(z, exponent);
    iterate.degree = line->degree;
    if (method->settings.features & (FEATURE_TRIANGLE | FEATURE_CURVATURE)) {
        Complex direction = complex_from_rough(iterate.z.x, iterate.z.y);
        Operand operand = {direction, direction, {direction, direction}};
        LineRun run = {{SHAPE_OPCODES, true, false, false}, {NULL, 0, NULL, 0, 0}, 1};
        line_interpret(&run, line, &operand);
        iterate.w_x = real_rough(operand.value.re);
        iterate.w_y = real_rough(operand.value.im);
    }
    return iterate;
}
