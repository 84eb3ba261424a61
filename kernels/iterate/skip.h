// An entry of the skip table in the number type Real.
#pragma once

#include "kernels/iterate/skip_step.h"

typedef struct Skip {
    ALIGNED(16) SkipLinks links;
    Complex z, a, b; // mantissas; z is the reference's value where the skip starts
} Skip;

KERNEL_INLINE Skip skip_read(const Method *method, int32_t at)
{
    Skip skip;
    table_read(&skip, (const Skip *)method->skips + at, sizeof skip);
    return skip;
}

KERNEL_INLINE Wide skip_z(const Skip *skip)
{
    return wide_make(skip->z, skip->links.z_exponent);
}

KERNEL_INLINE Wide skip_a(const Skip *skip)
{
    return wide_make(skip->a, skip->links.a_exponent);
}

KERNEL_INLINE Wide skip_b(const Skip *skip)
{
    return wide_make(skip->b, skip->links.b_exponent);
}

KERNEL_INLINE bool skip_is_usable(const Method *method, const Skip *skip, Wide q, Wide dc, bool is_watched)
{
    int32_t q_limit = is_watched ? method->statistics.q_limit : method->q_limit;
    return series_holds(q_limit, method->dc_limit, q, skip->links.q_scale, dc, skip->links.dc_scale);
}

// `at` is the skip's index. False also if it has no polynomial.
KERNEL_INLINE bool polynomial_is_usable(const PolynomialTable *table, int32_t at, const Skip *skip, Wide q,
                                        Wide dc)
{
    if (at < table->first)
        return false;
    const float *weights = table->polynomials[at - table->first].weights[REAL_TYPE != REAL_FLOAT];
    return polynomial_holds(weights[0], weights[1], q, skip->links.q_scale, dc, skip->links.dc_scale);
}

// The first skip of the finest stage that starts after an orbit point, or -1.
KERNEL_INLINE int32_t skip_after(const PolynomialTable *table, int32_t index)
{
    int32_t low = 0;
    for (int32_t high = table->start_count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (table->starts[middle] <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < table->start_count ? low : -1;
}
