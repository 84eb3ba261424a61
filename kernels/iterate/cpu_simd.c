#define VECTOR_BITS LANE_BITS
#include "kernels/iterate/cpu_simd.h"

#include <string.h>

_Static_assert(sizeof(Lanes) == sizeof(Lane), "a Lane of vectors lies in memory as Lanes does");

KERNEL_INLINE void run_round(const Method *method, Lanes *lanes, bool direct, Features features)
{
    Lane lane;
    memcpy(&lane, lanes, sizeof lane);
    lane_round(method, &lane, direct, features);
    memcpy(lanes, &lane, sizeof lane);
}

void lanes_round(const Method *method, Lanes *lanes, bool direct, Features features)
{
    if (needs_derivative(features))
        run_round(method, lanes, direct, FEATURE_DISTANCE);
    else
        run_round(method, lanes, direct, FEATURE_NONE);
}
