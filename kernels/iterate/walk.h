// The walk of a sample of z^2 + c.
#pragma once

#include "kernels/formula/main_components.h"
#include "kernels/iterate/orbit.h"
#include "kernels/iterate/rounds.h"
#include "kernels/iterate/skip.h"
#include "kernels/iterate/walk_state.h"

enum {
    WALK_PHASES = (1 << PHASE_ESCAPED) - 1 - (1 << PHASE_POLYNOMIAL), // of a method without polynomials
    // A watched walk takes single steps, in place of direct or perturbed rounds.
    PHASE_WATCHED_DIRECT = PHASE_LEAVING,
    WATCHED_PHASES = 0, // that only it has
    // With a dc of at least DC_IN_RANGE, whatever underflows is negligible. Otherwise d must end every
    // chunk above D_FLOOR; it grows by at most 2^16 in a chunk, so no step of it underflowed.
    DC_IN_RANGE = 37 - ROUGH_BIAS,
    D_FLOOR = 57 - ROUGH_BIAS,
    D_IN_RANGE = 67 - ROUGH_BIAS,
};

KERNEL_INLINE uint8_t skipping_phase(const Method *method, Features features)
{
    return has_polynomials(method, features) ? PHASE_POLYNOMIAL : PHASE_SKIPPING;
}

KERNEL_INLINE Wide walk_derivative(const Walk *walk)
{
    return wide_make(walk->derivative, walk->derivative_exponent);
}

KERNEL_INLINE void walk_set_derivative(Walk *walk, Wide derivative)
{
    derivative = wide_normalise(derivative);
    walk->derivative = derivative.mantissa;
    walk->derivative_exponent = derivative.exponent;
}

// What each step adds to the derivative.
KERNEL_INLINE Wide derivative_unit(const Method *method)
{
    return method->is_julia ? wide_zero() : wide_one();
}

// `offset` is the sample's position: a value of c, or of z0 for a Julia set.
KERNEL_INLINE Point point_make(const Method *method, Wide offset)
{
    Point point;
    point.statistics = NULL;
    point.dc = method->is_julia ? wide_zero() : offset;
    bool in_range = point.dc.exponent >= DC_IN_RANGE;
    point.plain = wide_at(in_range ? point.dc : wide_zero(), 0);
    point.floor = in_range ? 0 : rough_power_of_two(D_FLOOR);
    return point;
}

// The constant of direct iteration.
KERNEL_INLINE Complex point_k(const Method *method, const Point *point)
{
    if (method->kind == METHOD_DIRECT)
        return method->is_julia ? complex_from_numbers(method->julia) : point->plain;
    Wide scaled = wide_multiply(wide_from_number(&method->transform.scale), point->dc);
    return complex_add(complex_from_numbers(method->transform.offset), wide_at(scaled, 0));
}

KERNEL_INLINE bool first_step_escapes(const Method *method, Wide dc)
{
    Complex factor = complex_twice_plus(((const Stored *)method->orbit)[1], wide_at(dc, 0));
    Complex product = complex_multiply(factor, complex_make(dc.mantissa.re, real_negate(dc.mantissa.im)));
    Wide growth = wide_normalise(wide_make(complex_make(product.re, real_from_rough(0)), dc.exponent));
    if (growth.exponent == WIDE_ZERO) // |dc|^2 has underflowed beside the rest
        growth = wide_multiply(
            dc, wide_make(complex_make(dc.mantissa.re, real_negate(dc.mantissa.im)), dc.exponent));
    return real_rough(wide_add(growth, wide_from_number(&method->first_margin)).mantissa.re) > 0;
}

KERNEL_INLINE void walk_start(const Method *method, Walk *walk, const Point *point, Wide offset,
                              Features features)
{
    walk_reset(walk);
    walk->at = method->first_skip;
    walk->phase = skipping_phase(method, features);
    walk_set_value(walk, method->is_julia ? offset : wide_zero());
    walk_set_derivative(walk, method->is_julia ? wide_one() : wide_zero());
    bool has_k = point->dc.exponent <= method->transform.dc_exponent;
    bool wants_cycle = has_statistics(features) && statistics_want(&method->statistics, FEATURE_CYCLE);
    bool is_real = real_rough(offset.mantissa.im) == 0;
    int32_t real_exponent =
        real_rough(offset.mantissa.re) < 0 ? method->real_exponents[0] : method->real_exponents[1];
    if (offset.exponent <= method->inside_exponent || (is_real && offset.exponent <= real_exponent) ||
        (has_k && !method->is_julia && !wants_cycle && in_main_components(point_k(method, point)))) {
        walk->phase = PHASE_INSIDE;
    } else if (has_k && method->kind != METHOD_PERTURBED) {
        walk_set_value(walk, wide_make(wide_at(walk_value(walk), 0), 0));
        walk->phase = PHASE_DIRECT;
    }
    if (method->tests_first_step && first_step_escapes(method, point->dc)) {
        walk_set_value(walk,
                       wide_make(complex_add(((const Stored *)method->orbit)[1], wide_at(point->dc, 0)), 0));
        walk_set_derivative(walk, wide_one());
        walk->iterations = 1;
        walk->phase = PHASE_ESCAPED;
    }
}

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

// Shows the statistics z * 2^exponent, which a lattice step changes by `derivative` times `scale`.
KERNEL_INLINE void watch_iterate(const Method *method, const Point *point, Complex z, int32_t exponent,
                                 Complex derivative, Rough scale, float share)
{
    Iterate iterate = iterate_make(z, exponent);
    statistics_add_iterate(&method->statistics, point->statistics, &iterate, real_rough(derivative.re),
                           real_rough(derivative.im), scale, share);
}

KERNEL_INLINE Rough watch_scale(const Point *point, int32_t exponent)
{
    return point->statistics->step * statistics_scale(point->statistics, exponent);
}

// Shows them the z that the walk is at.
KERNEL_INLINE void walk_watch(const Method *method, const Walk *walk, const Point *point, Wide z, float share)
{
    z = wide_normalise(z);
    watch_iterate(method, point, z.mantissa, z.exponent, walk->derivative,
                  watch_scale(point, walk->derivative_exponent - z.exponent), share);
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

KERNEL_INLINE FirstStep walk_open_step(Walk *walk, Wide reference, bool forced)
{
    Wide d = walk_value(walk);
    FirstStep first_step = first_step_take(&d, reference, forced);
    walk_set_value(walk, d);
    return first_step;
}

// `corrections` are those of d and of its derivative.
KERNEL_INLINE void walk_close_step(const Method *method, Walk *walk, const Point *point,
                                   const FirstStep *first_step, Wide a, Wide b,
                                   const Corrections corrections[2], bool corrects_dc, Features features)
{
    if (walk_is_watched(method, point, features))
        walk_watch(method, walk, point, first_step->z, 1);
    walk_set_value(walk, skip_sum(a, first_step->q, b, point->dc, corrections[0], corrects_dc));
    if (needs_derivative(features)) {
        Wide grown = first_step_derivative(first_step->z, walk_derivative(walk));
        walk_set_derivative(walk,
                            skip_sum(a, grown, b, derivative_unit(method), corrections[1], corrects_dc));
    }
}

// Goes on from an orbit point, without the exponent if d can do without it.
KERNEL_INLINE void walk_join_orbit(Walk *walk, const Point *point, int32_t index)
{
    Wide d = wide_normalise(walk_value(walk));
    bool in_range = point->floor == 0 || d.exponent >= D_IN_RANGE;
    walk_set_value(walk, in_range ? wide_make(wide_at(d, 0), 0) : d);
    walk->at = index;
    walk->phase = in_range ? PHASE_PERTURBED : PHASE_WIDE;
}

KERNEL_INLINE void walk_join_skips(const Method *method, Walk *walk, int32_t skip, Features features)
{
    walk_set_value(walk, wide_normalise(walk_value(walk)));
    walk->at = skip;
    walk->phase = skipping_phase(method, features);
    walk_test_cycle(walk);
}

// Goes back to the skips from the critical point, after a rebase.
KERNEL_INLINE void walk_restart_skips(const Method *method, Walk *walk, bool with_polynomials)
{
    walk->at = with_polynomials ? method->top_skip : ((const Skip *)method->skips)[walk->at].links.restart;
    walk_test_cycle(walk);
}

typedef struct SkipChoice {
    int32_t at, q_scale;
    bool by_polynomial;
    bool leaves; // the walk has left the skips instead
} SkipChoice;

// The coarsest skip, from `skip` down, that the walk can take after its first step. That step is taken again
// if the walk has to rebase. `at` is the index of `skip`.
KERNEL_INLINE SkipChoice walk_descend(const Method *method, Walk *walk, const Point *point, Skip skip,
                                      int32_t at, FirstStep *first_step, bool with_polynomials,
                                      bool is_watched)
{
    SkipChoice choice = {0, 0, false, true};
    for (; !skip_is_usable(method, &skip, first_step->q, point->dc, is_watched);
         skip = skip_read(method, at)) {
        choice.by_polynomial = with_polynomials && polynomial_is_usable(&method->polynomial_table, at, &skip,
                                                                        first_step->q, point->dc);
        if (choice.by_polynomial)
            break;
        at = skip.links.child;
        if (at >= 0)
            continue;
        if (at != CHILD_REBASE) {
            walk_join_orbit(walk, point, ~at);
            return choice;
        }
        Wide z = wide_normalise(first_step->z);
        walk_set_value(walk, z);
        first_step->q = wide_normalise(wide_multiply(z, z));
        walk_restart_skips(method, walk, with_polynomials);
        if (walk->phase == PHASE_INSIDE)
            return choice;
        at = walk->at;
    }
    choice.at = at;
    choice.q_scale = skip.links.q_scale;
    choice.leaves = false;
    return choice;
}

// `age` is the walk's from when the round began. The guard tells from the age how far it may have strayed.
KERNEL_INLINE void walk_end_skip_round(Walk *walk, uint32_t age)
{
    if (walk->age == age)
        walk_test_cycle(walk);
}

KERNEL_INLINE uint32_t walk_skip(const Method *method, Walk *walk, const Point *point, bool with_polynomials,
                                 Features features)
{
    uint32_t age = walk->age;
    uint32_t steps = 0;
    NOT_UNROLLED
    for (; steps < SKIP_ROUND; steps++) {
        Skip skip = skip_read(method, walk->at);
        FirstStep first_step = walk_open_step(walk, skip_z(&skip), skip.links.length == 0);
        if (first_step.rebased) {
            walk_restart_skips(method, walk, with_polynomials);
            if (walk->phase == PHASE_INSIDE)
                return steps;
            skip = skip_read(method, walk->at);
        }
        SkipChoice choice = walk_descend(method, walk, point, skip, walk->at, &first_step, with_polynomials,
                                         walk_is_watched(method, point, features));
        if (choice.leaves)
            return steps;
        skip = skip_read(method, choice.at);
        RoughComplex x = skip_variable(first_step.q, choice.q_scale);
        Corrections corrections[2];
        if (choice.by_polynomial) {
            const PolynomialTable *table = &method->polynomial_table;
            SkipPolynomial polynomial;
            table_read(&polynomial, &table->polynomials[choice.at - table->first], sizeof polynomial);
            polynomial_corrections(polynomial.terms, x, skip_variable(point->dc, skip.links.dc_scale),
                                   &corrections[0], &corrections[1]);
        } else {
            corrections[0] = series_corrections(skip.links.series, x, false);
            corrections[1] = series_corrections(skip.links.series, x, true);
        }
        walk_close_step(method, walk, point, &first_step, skip_a(&skip), skip_b(&skip), corrections,
                        with_polynomials, features);
        if (walk_is_watched(method, point, features)) {
            statistics_add_skip_sums(&method->statistics, point->statistics, choice.at,
                                     point->statistics->round.weight);
            statistics_add_skip_gain(&method->statistics, point->statistics, skip.links.length - 1,
                                     complex_norm(skip.a), skip.links.a_exponent);
        }
        walk->iterations += skip.links.length;
        walk->at = skip.links.next;
    }
    walk_end_skip_round(walk, age);
    return steps;
}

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

// One round of the walk's phase, which callers name so that a constant can fold. Returns the steps taken.
KERNEL_INLINE uint32_t walk_advance(const Method *method, Walk *walk, const Point *point, int phase,
                                    Features features)
{
    switch (phase) {
    case PHASE_DIRECT:
        return walk_round(method, walk, point, true, features);
    case PHASE_LEAVING:
        return walk_leave(method, walk, point, features);
    case PHASE_SKIPPING:
        return walk_skip(method, walk, point, false, features);
    case PHASE_POLYNOMIAL:
        return has_statistics(features) ? 0 : walk_skip(method, walk, point, true, features);
    case PHASE_WIDE:
        return walk_wide(method, walk, point, features);
    case PHASE_PERTURBED:
        return walk_round(method, walk, point, false, features);
    default:
        return walk_step(method, walk, point, features);
    }
}

KERNEL_INLINE Escape walk_escape(const Method *method, const Walk *walk, const KernelPatch *patch,
                                 Features features)
{
    (void)method;
    Escape escape = {(float)complex_norm(walk->value), 0, 1, 0, 0};
    if (needs_derivative(features)) {
        float z_re = (float)real_rough(walk->value.re);
        float z_im = (float)real_rough(walk->value.im);
        float derivative_re = (float)real_rough(walk->derivative.re);
        float derivative_im = (float)real_rough(walk->derivative.im);
        float scale = 1 / (derivative_re * derivative_re + derivative_im * derivative_im);
        float re = (z_re * derivative_re + z_im * derivative_im) * scale;
        float im = (z_im * derivative_re - z_re * derivative_im) * scale;
        escape.step_x = patch->to_screen[0] * re + patch->to_screen[1] * im;
        escape.step_y = patch->to_screen[2] * re + patch->to_screen[3] * im;
    }
    return escape;
}
