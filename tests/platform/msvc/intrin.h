// The MSVC intrinsics that render/reference/int128.h uses, as Microsoft documents them, for GCC and Clang.
#pragma once

#include <stdint.h>

#if defined(__GNUC__)
// Under other names, since some compilers have these built in with other types.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define _mul128 emulated_mul128
#define _addcarry_u64 emulated_addcarry
#define _subborrow_u64 emulated_subborrow
// NOLINTEND(bugprone-reserved-identifier)

__extension__ typedef unsigned __int128 EmulatedWord;

static inline int64_t emulated_mul128(int64_t a, int64_t b, int64_t *high)
{
    EmulatedWord product = (EmulatedWord)a * (EmulatedWord)b;
    *high = (int64_t)(product >> 64);
    return (int64_t)product;
}

static inline unsigned char emulated_addcarry(unsigned char carry, uint64_t a, uint64_t b, uint64_t *sum)
{
    EmulatedWord whole = (EmulatedWord)a + b + (carry != 0);
    *sum = (uint64_t)whole;
    return whole >> 64 != 0;
}

static inline unsigned char emulated_subborrow(unsigned char borrow, uint64_t a, uint64_t b,
                                               uint64_t *difference)
{
    EmulatedWord whole = (EmulatedWord)a - b - (borrow != 0);
    *difference = (uint64_t)whole;
    return whole >> 64 != 0;
}
#endif
