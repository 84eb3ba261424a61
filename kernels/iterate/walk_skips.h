// The way of a walk of z^2 + c through the skip table.
#pragma once

#include "kernels/iterate/skip.h"
#include "kernels/iterate/walk_start.h"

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
