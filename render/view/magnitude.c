#include "render/view/magnitude.h"

#include <math.h>

Magnitude magnitude_make(double value, int32_t exponent)
{
    int shift = 0;
    double mantissa = frexp(value, &shift);
    return (Magnitude){mantissa, mantissa == 0 ? 0 : exponent + shift};
}

Magnitude magnitude_from_log2(double log2_value)
{
    double whole = floor(log2_value);
    return magnitude_make(exp2(log2_value - whole), (int32_t)whole);
}

Magnitude magnitude_scale(Magnitude a, double factor)
{
    return magnitude_make(a.mantissa * factor, a.exponent);
}

Magnitude magnitude_add(Magnitude a, Magnitude b)
{
    Magnitude large = magnitude_less(a, b) ? b : a;
    Magnitude small = magnitude_less(a, b) ? a : b;
    return magnitude_make(large.mantissa + ldexp(small.mantissa, small.exponent - large.exponent),
                          large.exponent);
}

Magnitude magnitude_multiply(Magnitude a, Magnitude b)
{
    return magnitude_make(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

Magnitude magnitude_divide(Magnitude a, Magnitude b)
{
    return magnitude_make(a.mantissa / b.mantissa, a.exponent - b.exponent);
}

bool magnitude_less(Magnitude a, Magnitude b)
{
    if (a.mantissa == 0 || b.mantissa == 0 || a.exponent == b.exponent)
        return a.mantissa < b.mantissa;
    return a.exponent < b.exponent;
}

double magnitude_log2(Magnitude a)
{
    return log2(a.mantissa) + a.exponent;
}

double magnitude_to_double(Magnitude a)
{
    return ldexp(a.mantissa, a.exponent);
}
