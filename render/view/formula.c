#include "render/view/formula.h"

#include <math.h>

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

int formula_degree(const Formula *formula)
{
    int degree = 0;
    for (int i = 0; i < formula->line_count; i++)
        degree = line_degree(&formula->lines[i]) > degree ? line_degree(&formula->lines[i]) : degree;
    return degree;
}

bool formula_has_opcode(const Formula *formula, Opcode opcode)
{
    for (int i = 0; i < formula->line_count; i++)
        for (int k = 0; k < formula->lines[i].count; k++)
            if (formula->lines[i].operations[k].opcode == opcode)
                return true;
    return false;
}

static PlanePoint product(PlanePoint a, PlanePoint b)
{
    return (PlanePoint){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

PlanePoint operation_rotation(Operation operation)
{
    float radians = operation.degrees * 3.14159265358979323846F / 180;
    return (PlanePoint){(float)cos((double)radians), (float)sin((double)radians)};
}

PlanePoint line_step(const FormulaLine *line, PlanePoint z, PlanePoint c)
{
    PlanePoint stored = z;
    for (int i = 0; i < line->count; i++)
        switch (line->operations[i].opcode) {
        case OPCODE_STORE:
            stored = z;
            break;
        case OPCODE_SQR:
            z = product(z, z);
            break;
        case OPCODE_MUL:
            z = product(z, stored);
            break;
        case OPCODE_ABSX:
            z.re = fabs(z.re);
            break;
        case OPCODE_ABSY:
            z.im = fabs(z.im);
            break;
        case OPCODE_NEGX:
            z.re = -z.re;
            break;
        case OPCODE_NEGY:
            z.im = -z.im;
            break;
        case OPCODE_ROT:
            z = product(z, operation_rotation(line->operations[i]));
            break;
        }
    return (PlanePoint){z.re + c.re, z.im + c.im};
}
