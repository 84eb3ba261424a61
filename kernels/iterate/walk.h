// The walk of a sample of z^2 + c.
#pragma once

#include "kernels/iterate/walk_steps.h"

// One round of the walk's phase, which callers name so that a constant can fold. Returns the steps taken.
KERNEL_INLINE uint32_t walk_advance(const Method *method, Walk *walk, const Point *point, int phase,
                                    Features features)
{
    switch (phase) {
    case PHASE_DIRECT:
        return walk_round(method, walk, point, true, features);
    case PHASE_LEAVING:
        return walk_leave(method, walk, point, features);
    case PHASE_SKIPPING:
        return walk_skip(method, walk, point, false, features);
    case PHASE_POLYNOMIAL:
        return has_statistics(features) ? 0 : walk_skip(method, walk, point, true, features);
    case PHASE_WIDE:
        return walk_wide(method, walk, point, features);
    case PHASE_PERTURBED:
        return walk_round(method, walk, point, false, features);
    default:
        return walk_step(method, walk, point, features);
    }
}

KERNEL_INLINE Escape walk_escape(const Method *method, const Walk *walk, const KernelPatch *patch,
                                 Features features)
{
    (void)method;
    Escape escape = {(float)complex_norm(walk->value), 0, 1, 0, 0};
    if (needs_derivative(features)) {
        float z_re = (float)real_rough(walk->value.re);
        float z_im = (float)real_rough(walk->value.im);
        float derivative_re = (float)real_rough(walk->derivative.re);
        float derivative_im = (float)real_rough(walk->derivative.im);
        float scale = 1 / (derivative_re * derivative_re + derivative_im * derivative_im);
        float re = (z_re * derivative_re + z_im * derivative_im) * scale;
        float im = (z_im * derivative_re - z_re * derivative_im) * scale;
        escape.step_x = patch->to_screen[0] * re + patch->to_screen[1] * im;
        escape.step_y = patch->to_screen[2] * re + patch->to_screen[3] * im;
    }
    return escape;
}
