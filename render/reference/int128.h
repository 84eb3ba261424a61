// Signed 128-bit integers. Sums wrap, so only a final result need be in range.
#pragma once

#include <stdint.h>

#if defined(_MSC_VER)
#include <intrin.h>

typedef struct Int128 {
    uint64_t low, high;
} Int128;

static inline Int128 int128_of(int64_t a)
{
    return (Int128){(uint64_t)a, a < 0 ? UINT64_MAX : 0};
}

static inline Int128 int128_product(int64_t a, int64_t b)
{
    int64_t high = 0;
    int64_t low = _mul128(a, b, &high);
    return (Int128){(uint64_t)low, (uint64_t)high};
}

static inline Int128 int128_add(Int128 a, Int128 b)
{
    _addcarry_u64(_addcarry_u64(0, a.low, b.low, &a.low), a.high, b.high, &a.high);
    return a;
}

static inline Int128 int128_subtract(Int128 a, Int128 b)
{
    _subborrow_u64(_subborrow_u64(0, a.low, b.low, &a.low), a.high, b.high, &a.high);
    return a;
}

// Rounds down. `bits` is from 1 to 63.
static inline Int128 int128_shift_down(Int128 a, int bits)
{
    return (Int128){a.low >> bits | a.high << (64 - bits), (uint64_t)((int64_t)a.high >> bits)};
}

static inline uint64_t int128_low(Int128 a)
{
    return a.low;
}
#else
__extension__ typedef unsigned __int128 Int128;
__extension__ typedef __int128 SignedInt128;

static inline Int128 int128_of(int64_t a)
{
    return (Int128)a;
}

static inline Int128 int128_product(int64_t a, int64_t b)
{
    return (Int128)((SignedInt128)a * b);
}

static inline Int128 int128_add(Int128 a, Int128 b)
{
    return a + b;
}

static inline Int128 int128_subtract(Int128 a, Int128 b)
{
    return a - b;
}

static inline Int128 int128_shift_down(Int128 a, int bits)
{
    return (Int128)((SignedInt128)a >> bits);
}

static inline uint64_t int128_low(Int128 a)
{
    return (uint64_t)a;
}
#endif
