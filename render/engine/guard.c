#include "render/engine/guard.h"

#include <float.h>
#include <math.h>

enum { PROBE_COLUMNS = 8, PROBE_ROWS = (1 << PROBE_BITS) / PROBE_COLUMNS };

// Direct iteration rounds a Julia set's constant, which changes the set itself. Where the critical orbit is
// slow to escape or settle, that changes a count of n by about n^3 / 10^9 in every copy of the slow passage.
bool guard_rejects(const Scene *scene)
{
    const View *view = scene->view;
    if (scene_is_shallow(scene, FLT_MANT_DIG))
        return view->is_julia && isinf(critical_orbit_growth(view));
    // A float's dc would then be too coarse across the stretch, however few the steps.
    return !view_is_quadratic(view) &&
           matrix_stretch_ratio(view->matrix) * hypot(scene->width, scene->height) > TOLERATED_SHIFT * 0x1p24;
}

// A step moves a sample by at most about 2^-24 of its distance from the reference, or from 0 when direct.
// The way to the reference's nucleus adds to that distance.
static uint32_t harmless_age(const IterationPlan *plan, const KernelPatch *probes, const Patch *patch)
{
    double distance =
        (double)fabsf(probes->origin[0].as_float) + fabsf(probes->origin[1].as_float) + plan->reach;
    if (plan->method.kind == METHOD_DIRECT)
        distance = fmax(distance, ldexp(1, -plan->exponent));
    const float *matrix = probes->to_screen;
    double steps =
        distance * (fmaxf(fabsf(matrix[0]), fabsf(matrix[1])) + fmaxf(fabsf(matrix[2]), fabsf(matrix[3]))) /
            2 +
        PATCH_SIZE;
    if (patch->twist != 0)
        steps += 1 / fabs(patch->twist);
    return (uint32_t)(TOLERATED_SHIFT * 0x1p24 / (CHUNK_STEPS * ROUND_CHUNKS) / steps / 2);
}

// The probes lie on two slanting lines, so that no two share a row.
KernelPatch guard_probes(const IterationPlan *plan, const Patch *patch, uint32_t slot)
{
    KernelPatch probes = iteration_plan_patch(plan, patch);
    probes.first = slot << PROBE_BITS;
    probes.pitch = probes.width = PROBE_COLUMNS;
    probes.height = PROBE_ROWS;
    probes.keep = KEEP_NOTHING;
    float columns = (float)(patch->width - 1) / PROBE_COLUMNS;
    float rows = (float)(patch->height - 1) / PROBE_ROWS;
    probes.spacing[0] = columns;
    probes.spacing[1] = rows / PROBE_COLUMNS;
    probes.spacing[2] = rows;
    probes.harmless_age = harmless_age(plan, &probes, patch);
    return probes;
}

bool guard_steps_up(PatchTally checks)
{
    return checks.warnings >= WARNINGS_TO_STEP_UP;
}
