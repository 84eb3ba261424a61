// The parts of the Mandelbrot set that have a closed form.
#pragma once

#include "kernels/number/complex.h"

// Whether k lies in the main cardioid or the disc beside it, by a margin far wider than rounding.
KERNEL_INLINE bool in_main_components(Complex k)
{
    Rough margin = (Rough)1 / 65536;
    Rough y = real_rough(k.im);
    Rough x = real_rough(k.re) - (Rough)0.25;
    Rough norm = rough_square_sum(x, y);
    return norm * (norm + x + margin) + margin * margin < y * y / 4 ||
           rough_square_sum(real_rough(k.re) + 1, y) + margin < (Rough)0.0625;
}
