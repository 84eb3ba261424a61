// Time, for measuring and pacing.
#pragma once

#include <SDL_timer.h>

// Milliseconds since an arbitrary moment. It never runs backwards and needs no SDL_Init.
static inline double clock_ms(void)
{
    return (double)SDL_GetPerformanceCounter() * (1e3 / (double)SDL_GetPerformanceFrequency());
}
