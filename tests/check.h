// cmocka, the headers it needs first, and the assertions it lacks.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(actual, expected, tolerance) \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)

// Runs a call that reports through `error` (an Error), and fails with its message.
#define assert_ok(call, error)                       \
    do {                                             \
        if (!(call))                                 \
            fail_msg("%s: %s", #call, (error).text); \
    } while (0)

static inline void check_near(double actual, double expected, double tolerance, const char *text,
                              const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.17g, not within %g of %.17g\n", text, actual, tolerance, expected);
        _fail(file, line);
    }
}

// A seeded generator (SplitMix64), the same on every platform.
static inline uint64_t random_bits(uint64_t *seed)
{
    uint64_t x = *seed += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

static inline double random_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * ldexp((double)(random_bits(seed) >> 11), -53);
}
