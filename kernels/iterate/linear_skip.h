// An entry of the family's skip table in the number type Real.
#pragma once

#include "kernels/iterate/method.h"
#include "kernels/number/wide_jacobian.h"

typedef struct LinearSkip {
    ALIGNED(16) LinearLinks links;
    Jacobian a, b; // mantissas
} LinearSkip;

KERNEL_INLINE LinearSkip linear_skip_read(const Method *method, int32_t link)
{
    LinearSkip skip;
    table_read(&skip, (const LinearSkip *)method->skips + link, sizeof skip);
    return skip;
}

// `limit` is the exponent of the largest error allowed. d and dc are normalised.
KERNEL_INLINE bool linear_skip_is_usable(const LinearSkip *skip, Wide d, Wide dc, int32_t limit)
{
    return mask_and(d.exponent + skip->links.d_scale <= limit, dc.exponent + skip->links.dc_scale <= limit);
}
