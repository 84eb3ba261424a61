#include "render/engine/polynomial_plan.h"

#include "render/reference/reference_contents.h"

#include <float.h>

enum {
    SLOW_PERIOD = 256,    // of a minibrot in view
    VISIBLE_BITS = 10,    // one that is this far below the picture's size is still in view
    SLOW_SKIPS = 512,     // that a sample at the picture's edge takes to follow the orbit once
    SHORTEST_PERIOD = 16, // that pays against perturbed steps
    DIP_BITS = 4,         // a period ends this much nearer to 0 than a direct step does
};

bool polynomials_are_wanted(const Scene *scene, const Reference *reference)
{
    const SkipStages *stages = &reference->critical_stages;
    const Orbit *orbit = &reference->critical;
    // Below a radius of 4, a sample could escape within one.
    if (scene_is_shallow(scene, FLT_MANT_DIG) || reference->family || reference->cut_short ||
        scene->view->is_julia || scene->escape_radius < 4 || has_statistics(scene->statistics.features) ||
        orbit->inside.mantissa > 0)
        return false;
    int32_t extent = scene_extent(scene).exponent;
    const SkipLinks *top = &reference->table.skips[stages->first[stages->count - 1]].links;
    if (orbit->cut == CUT_NUCLEUS && orbit->period >= SLOW_PERIOD &&
        top->a_exponent + top->b_exponent + extent <= VISIBLE_BITS)
        return true;
    uint64_t longest = 1;
    for (int stage = 0; stage < stages->count; stage++) {
        const SkipLinks *links = &reference->table.skips[stages->first[stage]].links;
        longest = extent + links->dc_scale <= LOOSEST_SKIP_LIMIT ? links->length : longest;
    }
    return orbit->at.iterations / longest >= SLOW_SKIPS;
}

bool polynomials_pay(const Scene *scene, Reference *reference, const IterationPlan *plan, bool *pay,
                     Error *error)
{
    // What a polynomial costs, in direct steps. Doubles have the cheapest: those of a CPU's SIMD lanes.
    static const uint64_t costs[] = {[REAL_FLOAT] = 48, [REAL_PAIR] = 16, [REAL_DOUBLE] = 128};
    const SkipStages *stages = &reference->critical_stages;
    Wide dc = wide_from_magnitude(magnitude_scale(scene_extent(scene), 1.0 / 32));
    const Method *method = &plan->method;
    uint64_t cost = method->kind == METHOD_PERTURBED ? SHORTEST_PERIOD : costs[plan->arithmetic];
    int32_t unit = method->kind == METHOD_TRANSFORMED ? method->transform.inverse_a.exponent : 0;
    // The stages may miss the periods, as in a cascade of triplings. But there, unlike beside a neutral
    // cycle, the orbit expands about as fast as it lengthens.
    const SkipLinks *top = &reference->table.skips[stages->first[stages->count - 1]].links;
    *pay = method->kind == METHOD_PERTURBED && top->a_exponent >= 0.75 * log2((double)top->length + 1);
    for (int stage = 0; !*pay && stage < stages->count; stage++) {
        int32_t first = stages->first[stage];
        const Skip *skip = &reference->table.skips[first];
        if (skip->links.length / method->direct_length < cost || skip[1].links.z_exponent > unit - DIP_BITS)
            continue;
        const SkipPolynomials *made = reference_polynomials(reference, error);
        if (!made)
            return false;
        // It is a period if a sample that ends it somewhat nearer to 0 than the reference can take it again.
        PolynomialTable table = {.polynomials = made->polynomials, .first = made->first};
        Wide q = wide_product(skip_z(skip + 1), skip_z(skip + 1));
        q.exponent -= 4;
        *pay = polynomial_is_usable(&table, first, skip, q, dc);
    }
    return true;
}
