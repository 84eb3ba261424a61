#include "render/engine/guard.h"

enum { PROBE_COLUMNS = 8, PROBE_ROWS = (1 << PROBE_BITS) / PROBE_COLUMNS };

// The probes lie on two slanting lines, so that no two share a row.
KernelPatch guard_probes(const Plan *plan, const Patch *patch, uint32_t slot)
{
    KernelPatch probes = plan_patch(plan, patch);
    probes.first = slot << PROBE_BITS;
    probes.pitch = probes.width = PROBE_COLUMNS;
    probes.height = PROBE_ROWS;
    probes.keep = KEEP_NOTHING;
    float columns = (float)(patch->width - 1) / PROBE_COLUMNS;
    float rows = (float)(patch->height - 1) / PROBE_ROWS;
    probes.spacing[0] = columns;
    probes.spacing[1] = rows / PROBE_COLUMNS;
    probes.spacing[2] = rows;
    return probes;
}

bool guard_condemns(PatchTally checks)
{
    return checks.doubts >= DOUBTS_TO_CONDEMN;
}
