// The walk of a sample of any formula, as walk.h is for z^2 + c. It has three phases: direct rounds,
// perturbed rounds, and skipping, which takes every step that those cannot.
#pragma once

#include "kernels/formula/wide_line.h"
#include "kernels/iterate/family_rounds.h"
#include "kernels/iterate/family_terms.h"
#include "kernels/iterate/linear_skip.h"
#include "kernels/iterate/walk_state.h"

enum {
    WALK_PHASES = 1 << PHASE_DIRECT | 1 << PHASE_SKIPPING | 1 << PHASE_PERTURBED,
    // A watched walk has a loop of its own, in place of direct and perturbed rounds.
    PHASE_WATCHED_DIRECT = PHASE_STEPPING,
    WATCHED_PHASES = 1 << PHASE_STEPPING,
    // Exponents of d. A round gives it back to the skips if it ends below D_FLOOR, or if it falls there and
    // by DIP_BITS. Rounds take it above D_AFTER_FAILURE where a skip has failed, as one does beside a fold,
    // and above D_BEYOND_SKIPS anywhere.
    D_FLOOR = -34,
    DIP_BITS = 8,
    D_AFTER_FAILURE = -58,
    D_BEYOND_SKIPS = LOOSEST_SKIP_LIMIT - 2,
    DC_IN_RANGE = LEAST_STORED_EXPONENT,
    LARGEST_PLAIN_EXPONENT = 60, // far beyond any escape radius
};

KERNEL_INLINE WideJacobian walk_jacobian(const Walk *walk)
{
    return wide_jacobian_make(jacobian_make(walk->derivative, walk->derivative_y), walk->derivative_exponent);
}

KERNEL_INLINE void walk_set_jacobian(Walk *walk, WideJacobian derivative)
{
    walk->derivative = derivative.mantissa.x;
    walk->derivative_y = derivative.mantissa.y;
    walk->derivative_exponent = derivative.exponent;
}

// The exponent of the identity that each step adds to the derivative.
KERNEL_INLINE int32_t unit_exponent(const Method *method)
{
    return method->is_julia ? WIDE_ZERO : 0;
}

// `offset` is the sample's position: a value of c, or of z0 for a Julia set.
KERNEL_INLINE Point point_make(const Method *method, Wide offset)
{
    Point point;
    point.statistics = NULL;
    point.dc = offset;
    if (method->is_julia)
        point.dc = method->kind == METHOD_DIRECT
                       ? wide_normalise(wide_make(complex_from_numbers(method->julia), 0))
                       : wide_zero();
    point.plain = wide_at(point.dc.exponent >= DC_IN_RANGE ? point.dc : wide_zero(), 0);
    point.floor = point.dc.exponent >= D_FLOOR ? 0 : rough_power_of_two(D_FLOOR);
    return point;
}

KERNEL_INLINE void walk_start(const Method *method, Walk *walk, const Point *point, Wide offset,
                              Features features)
{
    (void)point, (void)features;
    walk_reset(walk);
    walk->line = 0;
    walk->at = method->family.first_point;
    walk->phase = PHASE_SKIPPING;
    walk_set_value(walk, method->is_julia ? offset : wide_zero());
    walk_set_jacobian(walk, wide_jacobian_unit(method->is_julia ? 0 : WIDE_ZERO));
    if (method->kind == METHOD_DIRECT) {
        Complex z = method->is_julia ? wide_at(offset, 0) : complex_from_numbers(method->family.seed);
        walk_set_value(walk, wide_make(z, 0));
        walk->phase = PHASE_DIRECT;
    }
}

KERNEL_INLINE const OrbitSpan *span_of_point(const Method *method, int32_t at)
{
    const OrbitSpan *span = method->family.spans;
    while (at > span->last)
        span++;
    return span;
}

// The walk as a round sees it. `direct` says which round.
KERNEL_INLINE Lane lane_open(const Method *method, Walk *walk, const Point *point, bool direct,
                             Features features)
{
    Lane lane;
    lane.value = walk->value;
    lane.constant = point->plain;
    Rough dip = complex_size(walk->value) * rough_power_of_two(-DIP_BITS);
    lane.floor = dip < point->floor ? dip : point->floor;
    lane.norm = real_rough(real_from_number(method->direct_norm));
    lane.at = walk->at;
    lane.rebase_point = -1;
    if (!direct) {
        const OrbitSpan *span = span_of_point(method, walk->at);
        lane.rebase_point = span->loop_to < 0 ? span->last : -1;
    }
    lane.step = walk->line;
    lane.derivative = wide_jacobian_unit(0).mantissa;
    lane.unit = real_from_rough(0);
    lane.derivative_shift = 0;
    if (needs_derivative(features)) {
        int32_t exponent = exponent_max(walk->derivative_exponent, unit_exponent(method));
        lane.derivative = wide_jacobian_at(walk_jacobian(walk), exponent);
        lane.unit = real_from_rough(method->is_julia ? 0 : rough_power_of_two(-exponent));
        walk->derivative_exponent = exponent;
    }
    return lane;
}

// An escape after the limit counts only once the limit has risen. Z is NaN where an orbit loops back.
KERNEL_INLINE bool walk_has_escaped(const Method *method, const Walk *walk, Complex z)
{
    return complex_norm(z) > real_rough(real_from_number(method->escape_norm)) &&
           walk->iterations - 1 < method->limit;
}

// Takes over the result of a round, and returns the steps that it kept.
KERNEL_INLINE uint32_t walk_end_round(const Method *method, Walk *walk, const Lane *lane, bool direct,
                                      Features features)
{
    uint32_t steps = (uint32_t)(lane->step - walk->line);
    walk->iterations += steps;
    walk->value = lane->value;
    walk->at = lane->at;
    walk->line = 0;
    if (needs_derivative(features))
        walk_set_jacobian(walk, wide_jacobian_normalise(wide_jacobian_make(
                                    lane->derivative, walk->derivative_exponent + lane->derivative_shift)));
    if (lane->step == method->family.round_steps) {
        walk_test_cycle(walk);
        if (!direct && walk->phase == PHASE_PERTURBED && lane->floor > 0 &&
            complex_size(lane->value) < rough_power_of_two(D_FLOOR))
            walk->phase = PHASE_SKIPPING;
    } else {
        walk->line = lane->step % method->family.line_count;
        walk->phase = PHASE_SKIPPING;
    }
    Complex z = direct ? lane->value
                       : complex_add(complex_load((const Stored *)method->orbit, lane->at), lane->value);
    if (walk_has_escaped(method, walk, z)) {
        walk->value = z;
        walk->phase = PHASE_ESCAPED;
    }
    return steps;
}

KERNEL_INLINE uint32_t walk_round(const Method *method, Walk *walk, const Point *point, bool direct,
                                  Features features)
{
    Lane lane = lane_open(method, walk, point, direct, features);
    lane_round(method, &lane, direct, features);
    return walk_end_round(method, walk, &lane, direct, features);
}

// Shows the statistics z, from which a line is about to step.
KERNEL_INLINE void watch_iterate(const Method *method, const Point *point, int32_t line, Wide z,
                                 WideJacobian derivative, float share)
{
    Statistics *statistics = point->statistics;
    Iterate iterate =
        family_iterate(&method->statistics, &method->family.lines[line], z.mantissa, z.exponent);
    Complex across =
        jacobian_apply(derivative.mantissa, complex_from_rough(statistics->across[0], statistics->across[1]));
    Complex down =
        jacobian_apply(derivative.mantissa, complex_from_rough(statistics->down[0], statistics->down[1]));
    statistics_add_iterate(&method->statistics, statistics, &iterate,
                           rough_root((complex_norm(across) + complex_norm(down)) / 2), 0,
                           statistics_scale(statistics, derivative.exponent - z.exponent), share);
}

// Shows them the z that the walk is at.
KERNEL_INLINE void walk_watch(const Method *method, const Walk *walk, const Point *point, Wide z, float share)
{
    z = wide_normalise(z);
    if (z.exponent == WIDE_ZERO) // an orbit's start, beside which its zero derivative must stay negligible
        z.exponent = 0;
    watch_iterate(method, point, walk->line, z, wide_jacobian_normalise(walk_jacobian(walk)), share);
}

// A round whose steps are watched. The interpreter serves every formula, so that this is compiled but once.
KERNEL_INLINE uint32_t walk_watched_round(const Method *method, Walk *walk, const Point *point,
                                          Features features)
{
    const FamilyMethod *family = &method->family;
    bool direct = method->kind == METHOD_DIRECT;
    LineMode alone = {SHAPE_OPCODES, true, false, true};
    LineMode perturbed = {SHAPE_OPCODES, false, false, true};
    Lane lane = lane_open(method, walk, point, direct, features);
    NOT_UNROLLED
    for (int32_t line = lane.step; lane.step < family->round_steps;
         line = line + 1 < family->line_count ? line + 1 : 0) {
        Lane trial = lane;
        if (!(direct ? lane_step(method, &family->lines[line], &trial, alone)
                     : lane_step(method, &family->lines[line], &trial, perturbed)))
            break;
        Complex z = direct ? lane.value
                           : complex_add(complex_load((const Stored *)method->orbit, lane.at), lane.value);
        watch_iterate(method, point, line, wide_make(z, 0),
                      wide_jacobian_make(lane.derivative, walk->derivative_exponent + lane.derivative_shift),
                      1);
        lane = trial;
        lane.step++;
    }
    walk->phase = direct ? PHASE_DIRECT : PHASE_PERTURBED;
    return walk_end_round(method, walk, &lane, direct, features);
}

// Z at the walk's point, after moving back along the loop if its orbit ends in one.
KERNEL_INLINE Wide walk_reference(const Method *method, Walk *walk, const Point *point)
{
    if (method->kind == METHOD_DIRECT)
        return wide_zero();
    const EntryExtra *extras = method->family.extras;
    if (extras[walk->at].link == LINK_LOOP) {
        const OrbitSpan *span = span_of_point(method, walk->at);
        walk->at = span->loop_to;
        walk_test_cycle(walk);
        if (walk->exponent <= span->trap_d_exponent && point->dc.exponent <= span->trap_dc_exponent)
            walk->phase = PHASE_INSIDE;
    }
    return entry_wide((const Stored *)method->orbit, extras, walk->at);
}

// One exact step from z = Z + d, which rebases first if that is due.
KERNEL_INLINE void walk_wide_step(const Method *method, Walk *walk, const Point *point, Wide reference,
                                  Wide z, Features features)
{
    const FamilyMethod *family = &method->family;
    const CompiledLine *line = &family->lines[walk->line];
    bool direct = method->kind == METHOD_DIRECT;
    if (!direct &&
        (is_far_from_reference(line, SHAPE_POWER, z.mantissa, wide_at(walk_value(walk), z.exponent)) ||
         family->extras[walk->at].link == LINK_REBASE)) {
        reference = wide_zero();
        walk_set_value(walk, wide_normalise(z));
        walk->at = line->first_point;
        walk_test_cycle(walk);
    }
    FoldSites sites = {(const Stored *)method->orbit, walk->at, family->extras, 0, 0};
    WideJacobian derivative = walk_jacobian(walk);
    LineMode alone = {SHAPE_OPCODES, true, true, needs_derivative(features)};
    LineMode power = {SHAPE_POWER, false, true, needs_derivative(features)};
    LineMode opcodes = {SHAPE_OPCODES, false, true, needs_derivative(features)};
    Wide change = walk_value(walk);
    if (direct)
        change = wide_line_apply(alone, line, sites, reference, change, &derivative);
    else if (SHAPE_TO_RUN(family->shape) == SHAPE_OPCODES)
        change = wide_line_apply(opcodes, line, sites, reference, change, &derivative);
    else
        change = wide_line_apply(power, line, sites, reference, change, &derivative);
    walk_set_value(walk, wide_normalise(wide_add(change, point->dc)));
    if (needs_derivative(features))
        walk_set_jacobian(walk, wide_jacobian_sum(derivative, wide_jacobian_unit(unit_exponent(method))));
    walk->iterations++;
    walk->at += direct ? 0 : family->width;
    walk->line = walk->line + 1 < family->line_count ? walk->line + 1 : 0;
}

// Takes the coarsest usable skip from the walk's point. Returns whether rounds should go on instead.
KERNEL_INLINE bool walk_try_skip(const Method *method, Walk *walk, const Point *point, Features features)
{
    Wide d = walk_value(walk);
    int32_t link = method->family.extras[walk->at].link;
    while (link >= 0) {
        LinearSkip tried = linear_skip_read(method, link);
        if (linear_skip_is_usable(&tried, d, point->dc, method->dc_limit))
            break;
        link = tried.links.child;
    }
    if (link < 0)
        return point->floor == 0 || d.exponent >= (link == LINK_UNUSABLE ? D_AFTER_FAILURE : D_BEYOND_SKIPS);
    LinearSkip skip = linear_skip_read(method, link);
    WideJacobian a = wide_jacobian_make(skip.a, skip.links.a_exponent);
    WideJacobian b = wide_jacobian_make(skip.b, skip.links.b_exponent);
    walk_set_value(walk, wide_normalise(wide_jacobian_combine(a, d, b, point->dc)));
    if (needs_derivative(features)) {
        b.exponent += unit_exponent(method);
        walk_set_jacobian(walk, wide_jacobian_sum(wide_jacobian_product(a, walk_jacobian(walk)), b));
    }
    if (walk_is_watched(method, point, features)) {
        statistics_add_skip_sums(&method->statistics, point->statistics, link,
                                 point->statistics->round.weight);
        statistics_add_skip_gain(&method->statistics, point->statistics, (uint64_t)skip.links.length,
                                 (complex_norm(skip.a.x) + complex_norm(skip.a.y)) / 2, a.exponent);
    }
    walk->iterations += (uint32_t)skip.links.length;
    walk->at += skip.links.length * method->family.width;
    walk->line = skip.links.end_line;
    return false;
}

// Each step is an exact one, and then a skip if there is one to take.
KERNEL_INLINE uint32_t walk_skip(const Method *method, Walk *walk, const Point *point, Features features)
{
    bool direct = method->kind == METHOD_DIRECT;
    bool leaves = false;
    uint32_t age = walk->age;
    uint32_t steps = 0;
    walk_set_value(walk, wide_normalise(walk_value(walk)));
    NOT_UNROLLED
    for (; walk->phase == PHASE_SKIPPING; steps++) {
        Wide reference = walk_reference(method, walk, point);
        Wide z = wide_add(reference, walk_value(walk));
        bool is_large = z.exponent > LARGEST_PLAIN_EXPONENT;
        if (walk_has_escaped(method, walk, wide_at(z, is_large ? z.exponent - LARGEST_PLAIN_EXPONENT : 0))) {
            walk_set_value(walk, z);
            walk->phase = PHASE_ESCAPED;
        } else if (leaves && !is_large && walk->phase == PHASE_SKIPPING) {
            walk_set_value(walk, wide_make(wide_at(walk_value(walk), 0), 0));
            walk->phase = direct ? PHASE_DIRECT : PHASE_PERTURBED;
        }
        if (walk->phase != PHASE_SKIPPING || steps == SKIP_ROUND || walk->iterations >= method->limit)
            break;
        if (walk_is_watched(method, point, features))
            walk_watch(method, walk, point, z, 1);
        walk_wide_step(method, walk, point, reference, z, features);
        leaves = direct || walk_try_skip(method, walk, point, features);
    }
    if (walk->age == age && walk->phase < PHASE_ESCAPED && !direct) // see walk_skip in walk_skips.h
        walk_test_cycle(walk);
    return steps;
}

// One round of the walk's phase, which callers name so that a constant can fold. Returns the steps taken.
KERNEL_INLINE uint32_t walk_advance(const Method *method, Walk *walk, const Point *point, int phase,
                                    Features features)
{
    if (has_statistics(features) && phase == PHASE_STEPPING)
        return walk_watched_round(method, walk, point, features);
    if (phase == PHASE_SKIPPING)
        return walk_skip(method, walk, point, features);
    return phase == PHASE_DIRECT ? walk_round(method, walk, point, true, features)
                                 : walk_round(method, walk, point, false, features);
}

// With g the gradient of |z|^2 / 2 on the screen, the step is along g, and |z|^2 / |g| long.
KERNEL_INLINE Escape walk_escape(const Method *method, const Walk *walk, const KernelPatch *patch,
                                 Features features)
{
    Wide z = wide_normalise(walk_value(walk));
    int32_t last_line = (walk->line == 0 ? method->family.line_count : walk->line) - 1;
    Escape escape = {(float)complex_norm(z.mantissa), z.exponent,
                     method->family.lines[last_line].inverse_log2_degree, 0, 0};
    if (needs_derivative(features)) {
        Complex conjugate = complex_make(z.mantissa.re, real_negate(z.mantissa.im));
        float re = (float)real_rough(complex_multiply(conjugate, walk->derivative).re) * patch->step_area;
        float im = (float)real_rough(complex_multiply(conjugate, walk->derivative_y).re) * patch->step_area;
        float x = patch->to_screen[3] * re - patch->to_screen[2] * im;
        float y = patch->to_screen[0] * im - patch->to_screen[1] * re;
        escape.step_x = x * escape.norm / (x * x + y * y);
        escape.step_y = y * escape.norm / (x * x + y * y);
    }
    return escape;
}
