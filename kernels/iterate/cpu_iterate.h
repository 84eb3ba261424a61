// The CPU iteration loops, one for each number type and instruction set, for z^2 + c and for the family.
#pragma once

#include "kernels/iterate/launch.h"

// What one thread has done of a launch.
typedef struct CpuShare {
    uint64_t steps;
    uint32_t phases; // as in LaunchCounters
} CpuShare;

typedef struct CpuLoops {
    uint32_t walk_bytes;
    // One thread's share of a launch: takes work until there is none or time_is_up says so.
    CpuShare (*run)(const Launch *launch, bool (*time_is_up)(void *context), void *context);
} CpuLoops;

extern const CpuLoops cpu_loops_float_plain, cpu_loops_pair_plain, cpu_loops_double_plain;
extern const CpuLoops cpu_family_loops_float_plain, cpu_family_loops_pair_plain,
    cpu_family_loops_double_plain;

#if MANDELSCOPE_X86
// The doubles run in SIMD lanes. The FP32 types, which the CPU uses only on request, gain the FMA
// instruction.
extern const CpuLoops cpu_loops_float_avx2, cpu_loops_pair_avx2, cpu_loops_double_avx2,
    cpu_loops_double_avx512;
extern const CpuLoops cpu_family_loops_float_avx2, cpu_family_loops_pair_avx2, cpu_family_loops_double_avx2,
    cpu_family_loops_double_avx512;
#endif
