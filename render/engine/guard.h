// The host's side of the accuracy guard; kernels/iterate/guard_probe.h has the tests themselves.
#pragma once

#include "kernels/iterate/guard_probe.h"
#include "render/engine/iteration_plan.h"

// Whether FP32 is known to fail in ways too scattered for probes to find.
bool guard_rejects(const Scene *scene);

// The probes of the patch in a slot, which write to that slot's part of the probe planes.
KernelPatch guard_probes(const IterationPlan *plan, const Patch *patch, uint32_t slot);

// Whether the checks so far show that FP32 is too coarse for their patch.
bool guard_steps_up(PatchTally checks);
