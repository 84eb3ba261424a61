#include "render/engine/statistics_plan.h"

#include "render/engine/rounding.h"
#include "render/reference/reference_contents.h"

// A skip takes Z's terms for z's, which needs d to be this much smaller, and more so for many stripes.
enum { SKIP_LIMIT = -10 };

#define LEAST_FADE 7.0F
#define FADE_A_STRIPE 1.4F

// The coefficients of Chebyshev's U(s - 1), which has every second power only.
static void set_stripe_terms(StatisticsMethod *method)
{
    int degree = method->settings.stripes - 1;
    double coefficient = ldexp(1, degree);
    for (int k = 0; 2 * k <= degree; k++) {
        method->stripe_terms[STRIPE_TERMS - 1 - degree / 2 + k] = (float)coefficient;
        coefficient *= -(degree - 2.0 * k) * (degree - 2 * k - 1) / (4.0 * (k + 1) * SDL_max(degree - k, 1));
    }
}

bool statistics_plan_make(IterationPlan *plan, const Scene *scene, const Reference *reference,
                          DeviceTables *tables, Queue *queue, Error *error)
{
    Method *method = &plan->method;
    StatisticsMethod *statistics = &method->statistics;
    Features features = scene->statistics.features;
    if (!has_statistics(features))
        return true;
    *statistics =
        (StatisticsMethod){.settings = scene->statistics,
                           .fade = fmaxf(LEAST_FADE, FADE_A_STRIPE * (float)scene->statistics.stripes),
                           .height = (float)scene->height};
    set_stripe_terms(statistics);
    if (features & FEATURE_CYCLE) // every sample must be iterated until its cycle shows
        method->inside_exponent = method->real_exponents[0] = method->real_exponents[1] = INT32_MIN;
    if (method->is_julia)
        memcpy(statistics->c, method->julia, sizeof statistics->c);
    if (method->kind == METHOD_DIRECT)
        return true;
    if (!method->is_julia) {
        statistics->c[0] = number_round(plan->arithmetic, mpfr_get_d(reference->view.re, MPFR_RNDN));
        statistics->c[1] = number_round(plan->arithmetic, mpfr_get_d(reference->view.im, MPFR_RNDN));
    }
    int32_t stripes = scene->statistics.stripes;
    statistics->q_limit = SDL_min(method->q_limit, SKIP_LIMIT - (stripes > 2) - (stripes > 6));
    if (features & FEATURE_TRAPS) // no iterate that a skip passes over may vary enough to count for them
        statistics->q_limit = SDL_min(statistics->q_limit, -1 - ilogb(scene->height));
    if (!(features & FEATURE_AVERAGES))
        return true;
    if (!device_tables_load_sums(tables, queue, statistics, error))
        return false;
    statistics->skip_sums = tables->skip_sums.memory;
    return true;
}
