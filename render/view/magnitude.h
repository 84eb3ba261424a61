// Non-negative reals of any size, for zooms and radii.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// mantissa * 2^exponent, with the mantissa in [0.5, 1), or both zero.
typedef struct Magnitude {
    double mantissa;
    int32_t exponent;
} Magnitude;

Magnitude magnitude_make(double value, int32_t exponent); // value * 2^exponent
Magnitude magnitude_from_log2(double log2_value);
Magnitude magnitude_scale(Magnitude a, double factor);
Magnitude magnitude_add(Magnitude a, Magnitude b);
Magnitude magnitude_multiply(Magnitude a, Magnitude b);
Magnitude magnitude_divide(Magnitude a, Magnitude b);
bool magnitude_less(Magnitude a, Magnitude b);
double magnitude_log2(Magnitude a);
double magnitude_to_double(Magnitude a); // 0 or infinity when out of range
