// The differences between compilers that the arithmetic headers meet.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__CUDACC__)
#define KERNEL_INLINE static __host__ __device__ __forceinline__
#elif defined(_MSC_VER)
#define KERNEL_INLINE static __forceinline
#elif defined(__OPTIMIZE__)
#define KERNEL_INLINE static inline __attribute__((always_inline))
#else
#define KERNEL_INLINE static inline
#endif

#if defined(__CUDA_ARCH__)
#define UNROLLED _Pragma("unroll")
#define NOT_UNROLLED _Pragma("unroll 1")
#else
#define UNROLLED
#define NOT_UNROLLED
#endif

#if defined(__cplusplus)
#define C_LINKAGE extern "C"
#define ALIGNED(bytes) alignas(bytes)
#else
#define C_LINKAGE extern
#define ALIGNED(bytes) _Alignas(bytes)
#endif

// Copies an entry of a table that no kernel writes to. Its size and address are multiples of 16. A card takes
// 16 bytes in one load, where the compiler would load each member by itself; unused parts are left out.
KERNEL_INLINE void table_read(void *to, const void *entry, size_t bytes)
{
#if defined(__CUDA_ARCH__)
    UNROLLED
    for (size_t at = 0; at < bytes; at += 16) {
        uint32_t words[4];
        asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
            : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
            : "l"((const char *)entry + at));
        memcpy((char *)to + at, words, sizeof words);
    }
#else
    memcpy(to, entry, bytes);
#endif
}
