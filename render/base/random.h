// A seeded generator (SplitMix64), the same on every platform.
#pragma once

#include <math.h>
#include <stdint.h>

static inline double random_draw(uint64_t *state, double low, double high)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return low + (high - low) * ldexp((double)((bits ^ bits >> 31) >> 11), -53);
}
