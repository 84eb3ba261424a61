// Puts a formula in the form that the loops and the big numbers run.
#pragma once

#include "kernels/formula/compiled_line.h"
#include "render/view/formula.h"

typedef struct CompiledFormula {
    LineShape shape;
    int32_t line_count;
    int32_t degree;                        // the highest
    int32_t width;                         // the most fold sites of any line, counting its input
    CompiledLine lines[FORMULA_MAX_LINES]; // with no orbit points yet
} CompiledFormula;

void formula_compile(const Formula *formula, CompiledFormula *compiled);
