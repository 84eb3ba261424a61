// Folds about a square only change the signs of its parts, x^2 - y^2 and 2xy. So the steppers of z^2 + c
// serve every formula of such lines.
#pragma once

#include "kernels/formula/opcode.h"
#include "kernels/portable.h"

#include <math.h>

typedef struct FoldedSquares {
    int32_t line_count; // 0 for z^2 + c itself
    struct {
        uint8_t before; // absolute values only
        uint8_t after;
    } lines[FORMULA_MAX_LINES];
} FoldedSquares;

// Each 1 or -1.
typedef struct SquareSigns {
    int re, im;
} SquareSigns;

// x and y are the parts of z at any scale, and need be exact enough only for their signs and their order.
KERNEL_INLINE SquareSigns square_signs(const FoldedSquares *squares, int32_t line, float x, float y)
{
    int before = squares->lines[line].before, after = squares->lines[line].after;
    int folds = after & FOLD_ABSY ? FOLD_ABSX | FOLD_ABSY : before;
    bool flips_re = after & FOLD_ABSX && fabsf(x) < fabsf(y);
    bool flips_im = (folds & FOLD_ABSX && x < 0) != (folds & FOLD_ABSY && y < 0);
    SquareSigns signs = {flips_re != ((after & FOLD_NEGX) != 0) ? -1 : 1,
                         flips_im != ((after & FOLD_NEGY) != 0) ? -1 : 1};
    return signs;
}
