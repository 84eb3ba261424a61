#include "render/view/formula.h"

Formula formula_quadratic(void)
{
    return (Formula){1, {{1, {{OPCODE_SQR, 0}}}}};
}

static bool line_equal(const FormulaLine *a, const FormulaLine *b)
{
    bool equal = a->count == b->count;
    for (int i = 0; equal && i < a->count; i++)
        equal = a->operations[i].opcode == b->operations[i].opcode &&
                a->operations[i].degrees == b->operations[i].degrees;
    return equal;
}

bool formula_equal(const Formula *a, const Formula *b)
{
    bool equal = a->line_count == b->line_count;
    for (int i = 0; equal && i < a->line_count; i++)
        equal = line_equal(&a->lines[i], &b->lines[i]);
    return equal;
}

bool formula_is_quadratic(const Formula *formula)
{
    const FormulaLine *line = &formula->lines[0];
    return formula->line_count == 1 && line->count == 1 && line->operations[0].opcode == OPCODE_SQR;
}

static bool line_is_analytic(const FormulaLine *line)
{
    bool is_mirrored = false;
    for (int i = 0; i < line->count; i++) {
        Opcode opcode = line->operations[i].opcode;
        if (opcode == OPCODE_NEGX || opcode == OPCODE_NEGY)
            is_mirrored = !is_mirrored;
        else if (opcode == OPCODE_ABSX || opcode == OPCODE_ABSY || is_mirrored)
            return false;
    }
    return !is_mirrored;
}

bool formula_is_analytic(const Formula *formula)
{
    bool is_analytic = true;
    for (int i = 0; i < formula->line_count; i++)
        is_analytic = is_analytic && line_is_analytic(&formula->lines[i]);
    return is_analytic;
}

int line_degree(const FormulaLine *line)
{
    int degree = 1;
    int stored = 1;
    for (int i = 0; i < line->count && degree <= LINE_MAX_DEGREE; i++) {
        Opcode opcode = line->operations[i].opcode;
        stored = opcode == OPCODE_STORE ? degree : stored;
        degree += opcode == OPCODE_SQR ? degree : opcode == OPCODE_MUL ? stored : 0;
    }
    return degree <= LINE_MAX_DEGREE ? degree : LINE_MAX_DEGREE + 1;
}
