// Chooses how to iterate a scene in one number type, and puts patches in the kernels' terms.
#pragma once

#include "render/engine/device_tables.h"

typedef struct Plan {
    Arithmetic arithmetic;
    Method method;
    // The screen offset (x, y) is the point (centre + x * across + y * down) * 2^exponent, which is relative
    // to the reference unless the method is direct.
    double centre[2], across[2], down[2];
    double reach; // from the reference to its nucleus, at the same exponent
    int32_t exponent;
} Plan;

// Loads the tables if the method needs them.
bool plan_make(Plan *plan, const Scene *scene, Reference *reference, Arithmetic arithmetic, Tables *tables,
               Device *device, Error *error);

KernelPatch plan_patch(const Plan *plan, const Patch *patch);

const char *plan_method_name(const Plan *plan);
