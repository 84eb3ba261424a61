// The differences between compilers that the arithmetic headers meet.
#pragma once

#include <stdbool.h>
#include <stdint.h>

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
