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

KERNEL_INLINE void perturbed_chunk(const Method *method, Lane *lane, Features features)
{
    Rough largest = rough_larger(complex_size(lane->value), complex_size(lane->constant));
    if (mask_unanimous(rough_less(largest, rough_load(method->no_rebase_radii, lane->at)))) {
        UNROLLED
        for (int step = 0; step < CHUNK_STEPS; step++)
            perturbed_step(lane, complex_load((const Stored *)method->orbit + step, lane->at), features);
        lane->at = index_add(lane->at, CHUNK_STEPS);
        return;
    }
    UNROLLED
    for (int step = 0; step < CHUNK_STEPS; step++) {
        Mask at_end = index_equal(lane->at, index_of(method->rebase_at));
        rebasing_step(lane, complex_load((const Stored *)method->orbit, lane->at), at_end, features);
    }
}

KERNEL_INLINE void perturbed_round(const Method *method, Lane *lane, Features features)
{
    NOT_UNROLLED
    for (int chunk = 0; chunk < ROUND_CHUNKS; chunk++) {
        Lane trial = *lane;
        perturbed_chunk(method, &trial, features);
        Complex z = complex_add(complex_load((const Stored *)method->orbit, trial.at), trial.value);
        Mask keep = mask_and(rough_at_most(complex_norm(z), lane->norm),
                             rough_at_most(lane->floor, complex_size(trial.value)));
        if (!mask_any(keep))
            return;
        keep_chunk(lane, &trial, keep, features);
    }
}

KERNEL_INLINE void lane_round(const Method *method, Lane *lane, bool direct, Features features)
{
    if (direct)
        direct_round(lane, features);
    else
        perturbed_round(method, lane, features);
}
