// Time, for measuring and pacing.
#pragma once

#include <SDL_timer.h>
#include <stdlib.h>

// Milliseconds since an arbitrary moment. It never runs backwards and needs no SDL_Init.
static inline double clock_ms(void)
{
    return (double)SDL_GetPerformanceCounter() * (1e3 / (double)SDL_GetPerformanceFrequency());
}

static inline int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The shortest first.
static inline void sort_times(double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare_times);
}
