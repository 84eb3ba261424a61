// The direct and perturbed rounds of a walk of z^2 + c, and the single steps that end direct iteration.
#pragma once

#include "kernels/iterate/rounds.h"
#include "kernels/iterate/walk_start.h"

// The walk as a round sees it. `direct` says which round.
KERNEL_INLINE Lane lane_open(const Method *method, Walk *walk, const Point *point, bool direct,
                             Features features)
{
    Lane lane;
    lane.value = walk->value;
    lane.constant = direct ? point_k(method, point) : point->plain;
    lane.floor = point->floor;
    lane.norm = real_rough(real_from_number(direct ? method->direct_norm : method->escape_norm));
    lane.at = walk->at;
    lane.chunks = 0;
    lane.derivative = complex_from_rough(0, 0);
    lane.unit = real_from_rough(0);
    if (needs_derivative(features)) {
        int32_t exponent = exponent_max(walk->derivative_exponent, derivative_unit(method).exponent);
        lane.derivative = wide_at(walk_derivative(walk), exponent);
        lane.unit = wide_at(derivative_unit(method), exponent).re;
        walk->derivative_exponent = exponent;
    }
    return lane;
}

KERNEL_INLINE void lane_close(Walk *walk, const Lane *lane, Features features)
{
    walk->value = lane->value;
    walk->at = lane->at;
    if (needs_derivative(features))
        walk_set_derivative(walk, wide_make(lane->derivative, walk->derivative_exponent));
}

// Takes over the result of a round, and returns the steps that it kept.
KERNEL_INLINE uint32_t walk_end_round(const Method *method, Walk *walk, const Lane *lane, bool direct,
                                      Features features)
{
    uint32_t steps = (uint32_t)lane->chunks * CHUNK_STEPS;
    lane_close(walk, lane, features);
    walk->iterations += (uint64_t)steps * (direct ? method->direct_length : 1);
    if (lane->chunks < ROUND_CHUNKS) {
        walk->phase = direct ? PHASE_LEAVING : PHASE_STEPPING;
        return steps;
    }
    walk_test_cycle(walk);
    if (!direct && has_polynomials(method, features) && (walk->age & (rejoin_interval(walk->age) - 1)) == 0 &&
        walk->phase == PHASE_PERTURBED) {
        walk_set_value(walk, wide_normalise(walk_value(walk)));
        walk->phase = PHASE_WIDE;
    }
    return steps;
}

KERNEL_INLINE uint32_t walk_round(const Method *method, Walk *walk, const Point *point, bool direct,
                                  Features features)
{
    Lane lane = lane_open(method, walk, point, direct, features);
    if (direct)
        direct_round(&lane, features);
    else
        perturbed_round(method, &lane, features);
    return walk_end_round(method, walk, &lane, direct, features);
}

// A transformed step is one from z = u / A, whose derivative is B times u's, and then the rest of a skip.
KERNEL_INLINE void watch_direct_step(const Method *method, const Walk *walk, const Point *point,
                                     const Lane *lane)
{
    const MinibrotTransform *transform = &method->transform;
    bool is_transformed = method->kind == METHOD_TRANSFORMED;
    Wide inverse_a = is_transformed ? wide_from_number(&transform->inverse_a) : wide_one();
    Wide b = is_transformed ? wide_from_number(&transform->b) : wide_one();
    Rough scale = watch_scale(point, walk->derivative_exponent + b.exponent - inverse_a.exponent) *
                  rough_root(complex_norm(b.mantissa));
    watch_iterate(method, point, complex_multiply(lane->value, inverse_a.mantissa), inverse_a.exponent,
                  lane->derivative, scale, 1);
    statistics_add_skip_gain(&method->statistics, point->statistics, method->direct_length - 1,
                             quick_inverse(complex_norm(inverse_a.mantissa)), -inverse_a.exponent);
}

KERNEL_INLINE uint32_t walk_leave(const Method *method, Walk *walk, const Point *point, Features features)
{
    Lane lane = lane_open(method, walk, point, true, features);
    uint32_t steps = 0;
    bool left = false;
    bool watched = walk_is_watched(method, point, features);
    NOT_UNROLLED
    for (; !left && steps < (watched ? WATCHED_ROUND : (uint32_t)CHUNK_STEPS) &&
           walk->iterations < method->limit;
         steps++) {
        if (watched)
            watch_direct_step(method, walk, point, &lane);
        direct_step(&lane, features);
        walk->iterations += method->direct_length;
        left = !(complex_norm(lane.value) <= lane.norm);
    }
    lane_close(walk, &lane, features);
    walk->phase = left ? PHASE_ESCAPED : PHASE_DIRECT;
    if (watched && method->kind == METHOD_TRANSFORMED)
        statistics_add_skip_sums(&method->statistics, point->statistics, method->transform.skip,
                                 point->statistics->round.weights);
    if (watched && !left)
        walk_test_cycle(walk);
    if (left && method->kind == METHOD_TRANSFORMED) {
        Wide u = wide_normalise(walk_value(walk));
        walk_set_value(walk, wide_multiply(u, wide_from_number(&method->transform.inverse_a)));
        if (needs_derivative(features))
            walk_set_derivative(walk,
                                wide_multiply(walk_derivative(walk), wide_from_number(&method->transform.b)));
        walk->at = method->transform.skip;
        walk->phase = PHASE_SKIPPING;
    }
    return steps;
}
