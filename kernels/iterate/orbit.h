// Reads a reference orbit, which is stored without exponents but for a list of its tiny points.
#pragma once

#include "kernels/iterate/method.h"
#include "kernels/number/wide.h"

KERNEL_INLINE Wide orbit_wide(const Stored *orbit, const TinyPoint *tiny_points, int32_t tiny_count,
                              int32_t index)
{
    Wide z = wide_normalise(wide_make(orbit[index], 0));
    if (z.exponent >= TINY_EXPONENT)
        return z;
    int32_t low = 0;
    for (int32_t high = tiny_count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (tiny_points[middle].index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < tiny_count && tiny_points[low].index == index ? wide_from_number(&tiny_points[low].z) : z;
}

// False at an orbit's last point and where a repeat starts, since a NaN follows both.
KERNEL_INLINE bool orbit_has_next(const Stored *orbit, int32_t index)
{
    return real_rough(orbit[index + 1].re) <= INFINITY;
}

// The skip that crosses the repeat from a point, or -1 if none starts there. The point is not an orbit's
// last.
KERNEL_INLINE int32_t orbit_repeat_skip(const Stored *orbit, int32_t index)
{
    if (orbit_has_next(orbit, index))
        return -1;
    Complex link = orbit[index + 2];
    return ((int32_t)real_rough(link.re) - 1) << LINK_BITS | ((int32_t)real_rough(link.im) - 1);
}
