#include "kernels/iterate/cpu_simd.h"

#define VECTOR_BITS LANE_BITS
#include "kernels/iterate/rounds.h"

#include <string.h>

_Static_assert(sizeof(Lanes) == sizeof(Lane), "a Lane of vectors lies in memory as Lanes does");

KERNEL_INLINE void run_round(const Method *method, Lanes *lanes, bool direct, Features features)
{
    Lane lane;
    memcpy(&lane, lanes, sizeof lane);
    if (direct)
        direct_round(&lane, features);
    else
        perturbed_round(method, &lane, features);
    memcpy(lanes->value, &lane.value, sizeof lane.value);
    memcpy(lanes->derivative, &lane.derivative, sizeof lane.derivative);
    memcpy(lanes->at, &lane.at, sizeof lane.at);
    memcpy(lanes->chunks, &lane.chunks, sizeof lane.chunks);
}

void lanes_round(const Method *method, Lanes *lanes, bool direct, Features features)
{
#define AS_CALL(name, compiled) \
    if (features == (compiled)) \
        run_round(method, lanes, direct, compiled);
    KERNEL_VARIANTS(AS_CALL)
}
