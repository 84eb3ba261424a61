// The single perturbed steps of a walk of z^2 + c, with an exponent and without.
#pragma once

#include "kernels/iterate/orbit.h"
#include "kernels/iterate/walk_rounds.h"
#include "kernels/iterate/walk_skips.h"

// At the end of an orbit, either moves back along its loop or returns true to force a rebase.
KERNEL_INLINE bool orbit_turn(const Method *method, int32_t *at)
{
    if (*at != method->ends[0].index && *at != method->ends[1].index)
        return false;
    int32_t loop_to = *at == method->ends[0].index ? method->ends[0].loop_to : method->ends[1].loop_to;
    if (loop_to >= 0)
        *at = loop_to;
    return loop_to < 0;
}

// A Julia set's sample that falls toward the critical orbit's cycle has a d that shrinks and never repeats.
KERNEL_INLINE bool orbit_traps(const Method *method, int32_t at, Wide d)
{
    return at == method->ends[0].index && wide_normalise(d).exponent <= method->trap_exponent;
}

// Ends the walk if Z + d has escaped.
KERNEL_INLINE bool walk_test_escape(const Method *method, Walk *walk, Complex d)
{
    Complex z = complex_add(complex_load((const Stored *)method->orbit, walk->at), d);
    if (complex_norm(z) <= real_rough(real_from_number(method->escape_norm)))
        return false;
    walk_set_value(walk, wide_make(z, 0));
    walk->phase = PHASE_ESCAPED;
    return true;
}

// Where the skips have polynomials, this also leads a walk to the start of the next one.
KERNEL_INLINE uint32_t walk_wide(const Method *method, Walk *walk, const Point *point, Features features)
{
    int32_t skip = has_polynomials(method, features) ? skip_after(&method->polynomial_table, walk->at) : -1;
    uint32_t steps = 0;
    NOT_UNROLLED
    for (; steps < SKIP_ROUND && walk->phase == PHASE_WIDE && walk->iterations < method->limit; steps++) {
        int32_t before = walk->at;
        bool forced = orbit_turn(method, &walk->at);
        if (walk->at != before) {
            walk_test_cycle(walk);
            if (orbit_traps(method, before, walk_value(walk)))
                walk->phase = PHASE_INSIDE;
            if (walk->phase == PHASE_INSIDE)
                break;
        }
        Wide reference =
            orbit_wide((const Stored *)method->orbit, method->tiny_points, method->tiny_count, walk->at);
        FirstStep first_step = walk_open_step(walk, reference, forced);
        if (first_step.rebased) {
            walk_join_skips(method, walk, method->top_skip, features);
            break;
        }
        int32_t repeat = orbit_repeat_skip((const Stored *)method->orbit, walk->at);
        if (repeat >= 0) {
            walk_join_skips(method, walk, repeat, features);
            break;
        }
        Corrections none[2] = {0};
        walk_close_step(method, walk, point, &first_step, wide_one(), wide_one(), none, false, features);
        walk->iterations++;
        if (skip < 0) {
            walk_join_orbit(walk, point, walk->at + 1);
        } else {
            walk_set_value(walk, wide_normalise(walk_value(walk)));
            walk->at++;
        }
        if (!walk_test_escape(method, walk, wide_at(walk_value(walk), 0)) && skip >= 0 &&
            walk->at == method->polynomial_table.starts[skip])
            walk_join_skips(method, walk, skip, features);
    }
    return steps;
}

// Where the stripes are all that is wanted, a watched walk goes in short chunks, with no tests inside them,
// until one fails or its round is over. Returns the steps that it kept.
KERNEL_INLINE uint32_t walk_striped_chunks(const Method *method, Walk *walk, const Point *point, Lane *lane)
{
    const Stored *orbit = (const Stored *)method->orbit;
    Rough scale = watch_scale(point, walk->derivative_exponent);
    uint32_t steps = 0;
    NOT_UNROLLED
    for (; steps < WATCHED_ROUND; steps += WATCHED_CHUNK) {
        Lane trial = *lane;
        RoundTally round = point->statistics->round;
        UNROLLED
        for (int step = 0; step < WATCHED_CHUNK; step++) {
            Complex reference = complex_load(orbit, trial.at);
            Iterate iterate = iterate_make(complex_add(reference, trial.value), 0);
            round_add_stripes(&method->statistics, &round, &iterate, real_rough(trial.derivative.re),
                              real_rough(trial.derivative.im), scale, 1);
            rebasing_step(&trial, reference, trial.at == method->rebase_at, FEATURE_DISTANCE);
        }
        Complex z = complex_add(complex_load(orbit, trial.at), trial.value);
        if (!(complex_norm(z) <= lane->norm && lane->floor <= complex_size(trial.value)))
            break;
        *lane = trial;
        point->statistics->round = round;
    }
    walk->iterations += steps;
    return steps;
}

KERNEL_INLINE uint32_t walk_step(const Method *method, Walk *walk, const Point *point, Features features)
{
    Lane lane = lane_open(method, walk, point, false, features);
    uint32_t steps = 0;
    bool underflowed = false;
    int32_t repeat = -1;
    bool watched = walk_is_watched(method, point, features);
    uint32_t end = watched ? WATCHED_ROUND : (uint32_t)CHUNK_STEPS;
    if (watched && method->statistics.settings.features == FEATURE_STRIPES) {
        steps = walk_striped_chunks(method, walk, point, &lane);
        end = steps < end ? steps + WATCHED_CHUNK : end;
    }
    NOT_UNROLLED
    for (; steps < end && walk->iterations < method->limit; steps++) {
        Lane trial = lane;
        bool forced = false;
        if (!orbit_has_next((const Stored *)method->orbit, lane.at)) {
            if (orbit_traps(method, lane.at, wide_make(lane.value, 0))) {
                walk->phase = PHASE_INSIDE;
                return steps;
            }
            forced = orbit_turn(method, &trial.at);
            repeat = forced ? -1 : orbit_repeat_skip((const Stored *)method->orbit, trial.at);
            if (repeat >= 0)
                break;
        }
        Complex reference = complex_load((const Stored *)method->orbit, trial.at);
        rebasing_step(&trial, reference, forced, features);
        underflowed = complex_size(trial.value) < lane.floor;
        if (underflowed)
            break;
        if (watched)
            watch_iterate(method, point, complex_add(reference, lane.value), 0, lane.derivative,
                          watch_scale(point, walk->derivative_exponent), 1);
        lane = trial;
        walk->iterations++;
        Complex z = complex_add(complex_load((const Stored *)method->orbit, lane.at), lane.value);
        if (!(complex_norm(z) <= lane.norm))
            break;
    }
    lane_close(walk, &lane, features);
    if (repeat >= 0) {
        walk_join_skips(method, walk, repeat, features);
    } else if (underflowed) {
        walk_set_value(walk, wide_normalise(walk_value(walk)));
        walk->phase = PHASE_WIDE;
    } else if (!walk_test_escape(method, walk, lane.value)) {
        walk->phase = PHASE_PERTURBED;
        if (watched)
            walk_test_cycle(walk);
    }
    return steps;
}
