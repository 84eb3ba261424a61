// Chooses how to iterate a scene in one number type, and puts patches in the kernels' terms.
#pragma once

#include "render/engine/device_tables.h"
#include "render/engine/worker.h"

typedef struct IterationPlan {
    Arithmetic arithmetic;
    Method method;
    // The screen offset (x, y) is the point (centre + x * across + y * down) * 2^exponent, which is relative
    // to the reference unless the method is direct.
    double centre[2], across[2], down[2];
    double reach; // from the reference to its nucleus, at the same exponent
    int32_t exponent;
} IterationPlan;

// Loads the tables if the method needs them.
bool iteration_plan_make(IterationPlan *plan, const Scene *scene, Reference *reference, Arithmetic arithmetic,
                         DeviceTables *tables, Queue *queue, Error *error);

KernelPatch iteration_plan_patch(const IterationPlan *plan, const Patch *patch);

const char *iteration_plan_method_name(const IterationPlan *plan);
