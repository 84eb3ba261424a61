#define VECTOR_BITS LANE_BITS
#include "kernels/iterate/cpu_simd.h"

#include <string.h>

_Static_assert(sizeof(Lanes) == sizeof(Lane), "a Lane of vectors lies in memory as Lanes does");

#if !defined(WALK_FAMILY)
// Returns the lanes whose round was not quiet, which it leaves as they are.
KERNEL_INLINE uint32_t end_quiet_rounds(Lane *lane, QuietLanes *quiet)
{
    Complex mark = complex_make(real_load(quiet->mark_re), real_load(quiet->mark_im));
    Index mark_at = index_load(quiet->mark_at);
    Index age = index_load(quiet->age);
    Index mark_age = index_load(quiet->mark_age);
    Mask stops = mask_or(mask_and(index_equal(lane->at, mark_at), is_within_rounding(lane->value, mark)),
                         index_equal(age, index_load(quiet->last_age)));
    Mask is_quiet = mask_without(index_equal(lane->chunks, index_of(ROUND_CHUNKS)), stops);
    lane->chunks = index_select(is_quiet, index_of(0), lane->chunks);
    age = index_select(is_quiet, index_add(age, 1), age);
    index_store(quiet->age, age);
    Mask moves = index_equal(age, mark_age);
    real_store(quiet->mark_re, real_select(moves, lane->value.re, mark.re));
    real_store(quiet->mark_im, real_select(moves, lane->value.im, mark.im));
    index_store(quiet->mark_at, index_select(moves, lane->at, mark_at));
    index_store(quiet->mark_age, index_select(moves, index_sum(age, age), mark_age));
    return ~mask_bits(is_quiet);
}
#endif

KERNEL_INLINE uint32_t run(const Method *method, Lanes *lanes, QuietLanes *quiet, uint32_t used, bool direct,
                           Features features)
{
    Lane lane;
    memcpy(&lane, lanes, sizeof lane);
    uint32_t ended = used;
    do {
        lane_round(method, &lane, direct, features);
#if !defined(WALK_FAMILY)
        if (has_quiet_rounds(features))
            ended = end_quiet_rounds(&lane, quiet) & used;
#endif
    } while (ended == 0);
    (void)quiet;
    memcpy(lanes, &lane, sizeof lane);
    return ended;
}

uint32_t lanes_run(const Method *method, Lanes *lanes, QuietLanes *quiet, uint32_t used, bool direct,
                   Features features)
{
    return needs_derivative(features) ? run(method, lanes, quiet, used, direct, FEATURE_DISTANCE)
                                      : run(method, lanes, quiet, used, direct, FEATURE_NONE);
}
