// The CUDA forms of this folder's kernels. Each takes its job from host memory, returns the launch's
// cudaError_t, and does not wait. Only builds with CUDA have these.
#pragma once

#include "kernels/portable.h"

C_LINKAGE int launch_gather(const void *gather_job, void *stream);
C_LINKAGE int launch_seed(const void *seed_job, void *stream);
C_LINKAGE int launch_shade_accumulate(const void *shading, void *stream);
C_LINKAGE int launch_shade_choose(const void *shading, void *stream);
C_LINKAGE int launch_assemble(const void *assembly, void *stream);
C_LINKAGE int launch_resend(const void *resend_job, void *stream);
