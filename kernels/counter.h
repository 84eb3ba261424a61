// Relaxed atomic counters for the iteration loops, which cannot use SDL's.
#pragma once

#include "kernels/portable.h"

// counter_add returns the old value.
#if defined(__CUDACC__)
#define counter_add(counter, amount) atomicAdd(counter, (uint32_t)(amount))
#define counter_read(counter) (*(const volatile uint32_t *)(counter))
#elif defined(_MSC_VER)
#include <intrin.h>
#define counter_add(counter, amount) \
    ((uint32_t)_InterlockedExchangeAdd((volatile void *)(counter), (int32_t)(amount)))
#define counter_read(counter) (*(const volatile uint32_t *)(counter))
#else
#define counter_add(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED)
#define counter_read(counter) __atomic_load_n(counter, __ATOMIC_RELAXED)
#endif
