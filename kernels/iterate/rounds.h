// The two hot loops, written once for scalars, SIMD vectors and CUDA threads. Every form rounds alike.
#pragma once

#include "kernels/formula/quadratic.h"
#include "kernels/iterate/method.h"

KERNEL_INLINE void keep_chunk(Lane *lane, const Lane *trial, Mask keep, Features features)
{
    lane->value = complex_select(keep, trial->value, lane->value);
    if (needs_derivative(features))
        lane->derivative = complex_select(keep, trial->derivative, lane->derivative);
    lane->at = index_select(keep, trial->at, lane->at);
    lane->chunks = index_select(keep, index_add(lane->chunks, 1), lane->chunks);
}

// Both rounds stop a lane before the first chunk that fails. Trying that chunk again fails again, so a
// stopped lane needs no mask.
KERNEL_INLINE void direct_round(Lane *lane, Features features)
{
    UNROLLED
    for (int chunk = 0; chunk < ROUND_CHUNKS; chunk++) {
        Lane trial = *lane;
        UNROLLED
        for (int step = 0; step < CHUNK_STEPS; step++)
            direct_step(&trial, features);
        Mask keep = rough_at_most(complex_norm(trial.value), lane->norm);
        if (!mask_any(keep))
            return;
        keep_chunk(lane, &trial, keep, features);
    }
}

// Keeps the chunk in the lanes where it ends in range, and is false if there is none. `reference` is the
// orbit point that it ends at. In the other lanes that becomes infinite, so that their later chunks fail too.
KERNEL_INLINE bool end_perturbed_chunk(Lane *lane, const Lane *trial, Complex *reference, Features features)
{
    Mask keep = mask_and(rough_at_most(complex_norm(complex_add(*reference, trial->value)), lane->norm),
                         rough_at_most(lane->floor, complex_size(trial->value)));
    if (!mask_any(keep))
        return false;
    keep_chunk(lane, trial, keep, features);
    reference->re = real_select(keep, reference->re, real_from_rough(rough_of(INFINITY)));
    return true;
}

KERNEL_INLINE bool needs_no_rebase(const Method *method, const Lane *lane)
{
    Rough largest = rough_larger(complex_size(lane->value), complex_size(lane->constant));
    return mask_unanimous(rough_less(largest, rough_load(method->no_rebase_radii, lane->at)));
}

// The index of a step's orbit point, less the step's number, after a step that may have rebased.
KERNEL_INLINE Index index_after_step(Mask rebased, Index at, int32_t start, int step, bool has_end)
{
#if defined(__CUDA_ARCH__) // the compiler would add and then select
    if (has_end) {
        asm("{ .reg .pred p; setp.ne.s32 p, %1, 0; @p sub.s32 %0, %2, %3; }"
            : "+r"(at)
            : "r"((int)rebased), "r"(start), "r"(step));
        return at;
    }
#endif
    (void)has_end;
    return index_select(rebased, index_of(start - step), at);
}

// The rest of a round, from `chunk` on. `has_end` may be false unless the method `rebases_at_end`. Within a
// chunk, indices count from that end, so that the test for it is against a constant.
KERNEL_INLINE void rebasing_chunks(const Method *method, Lane *lane, int chunk, bool has_end,
                                   Features features)
{
    const Stored *origin = (const Stored *)(has_end ? method->rebase_point : method->orbit);
    int32_t start = has_end ? -method->rebase_at : 0;
    Complex reference = complex_load((const Stored *)method->orbit, lane->at);
    NOT_UNROLLED
    for (; chunk < ROUND_CHUNKS; chunk++) {
        Lane trial = *lane;
        Index at = index_add(lane->at, start);
        UNROLLED
        for (int step = 0; step < CHUNK_STEPS; step++) {
            Mask at_end = index_equal(has_end ? at : index_of(1), index_of(-step));
            Mask rebased = step_or_rebase(&trial, reference, at_end, features);
            at = index_after_step(rebased, at, start, step, has_end);
            reference = complex_load(origin + step + 1, at);
        }
        trial.at = index_add(at, CHUNK_STEPS - start);
        if (!end_perturbed_chunk(lane, &trial, &reference, features))
            return;
    }
}

// Once one chunk has had to test for rebasing, the next ones nearly always have to as well.
KERNEL_INLINE void perturbed_round(const Method *method, Lane *lane, Features features)
{
    const Stored *orbit = (const Stored *)method->orbit;
    int chunk = 0;
    NOT_UNROLLED
    for (; chunk < ROUND_CHUNKS && needs_no_rebase(method, lane); chunk++) {
        Lane trial = *lane;
        UNROLLED
        for (int step = 0; step < CHUNK_STEPS; step++)
            perturbed_step(&trial, complex_load(orbit + step, trial.at), features);
        Complex reference = complex_load(orbit + CHUNK_STEPS, trial.at);
        trial.at = index_add(trial.at, CHUNK_STEPS);
        if (!end_perturbed_chunk(lane, &trial, &reference, features))
            return;
    }
#if defined(__CUDA_ARCH__) && REAL_TYPE == REAL_FLOAT // worth a second copy only here
    if (!method->rebases_at_end) {
        rebasing_chunks(method, lane, chunk, false, features);
        return;
    }
#endif
    rebasing_chunks(method, lane, chunk, true, features);
}

KERNEL_INLINE void lane_round(const Method *method, Lane *lane, bool direct, Features features)
{
    if (direct)
        direct_round(lane, features);
    else
        perturbed_round(method, lane, features);
}
