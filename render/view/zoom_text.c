#include "render/view/zoom_text.h"

#include <SDL_stdinc.h>
#include <math.h>

void zoom_describe(Magnitude zoom, char *text, size_t capacity)
{
    double digits = magnitude_log2(zoom) * log10(2);
    double exponent = floor(digits + 0.002); // so that 9.96 becomes 1.0 of the next power
    if (exponent >= -2 && exponent < 4)
        SDL_snprintf(text, capacity, "%.*f", (int)fmax(1 - exponent, 0), pow(10, digits));
    else
        SDL_snprintf(text, capacity, "%.1fe%.0f", pow(10, digits - exponent), exponent);
}
