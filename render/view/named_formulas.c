#include "render/view/named_formulas.h"

#include <SDL_stdinc.h>

static const NamedFormula table[] = {
    {"mandelbrot", "Mandelbrot", 0, 0},
    {"ship", "Burning Ship", FOLD_ABSX | FOLD_ABSY, 0},
    {"tricorn", "Tricorn", FOLD_NEGY, 0},
    {"celtic", "Celtic", 0, FOLD_ABSX},
    {"buffalo", "Buffalo", 0, FOLD_ABSX | FOLD_ABSY},
    {"celtic-tricorn", "Celtic Tricorn", FOLD_NEGY, FOLD_ABSX},
    {"perpendicular", "Perpendicular", FOLD_ABSX | FOLD_NEGY, 0},
    {"perpendicular-ship", "Perpendicular Ship", FOLD_ABSY | FOLD_NEGY, 0},
    {"perpendicular-celtic", "Perpendicular Celtic", FOLD_ABSX | FOLD_NEGY, FOLD_ABSX},
    {"perpendicular-buffalo", "Perpendicular Buffalo", FOLD_ABSY | FOLD_NEGY, FOLD_ABSX},
    {"heart", "Heart", FOLD_ABSX, 0},
    {"celtic-heart", "Celtic Heart", FOLD_ABSX, FOLD_ABSX},
};

// In the order of the bits.
static const Opcode fold_opcodes[] = {OPCODE_ABSX, OPCODE_ABSY, OPCODE_NEGX, OPCODE_NEGY};

bool opcode_is_fold(Opcode opcode)
{
    return opcode == OPCODE_ABSX || opcode == OPCODE_ABSY || opcode == OPCODE_NEGX || opcode == OPCODE_NEGY;
}

int folds_then(int folds, Opcode fold)
{
    if (fold == OPCODE_ABSX)
        return (folds | FOLD_ABSX) & ~FOLD_NEGX;
    if (fold == OPCODE_ABSY)
        return (folds | FOLD_ABSY) & ~FOLD_NEGY;
    return folds ^ (fold == OPCODE_NEGX ? FOLD_NEGX : FOLD_NEGY);
}

bool line_append(FormulaLine *line, Opcode opcode, float degrees)
{
    if (line->count == LINE_MAX_OPCODES)
        return false;
    line->operations[line->count++] = (Operation){opcode, degrees};
    return true;
}

bool line_append_folds(FormulaLine *line, int folds)
{
    for (size_t i = 0; i < SDL_arraysize(fold_opcodes); i++)
        if (folds >> i & 1 && !line_append(line, fold_opcodes[i], 0))
            return false;
    return true;
}

// A square for each binary digit after the first, and then a product if that digit is 1.
bool line_append_power(FormulaLine *line, int power)
{
    bool fits = (power & (power - 1)) == 0 || line_append(line, OPCODE_STORE, 0);
    for (int digit = FORMULA_MAX_POWER; fits && digit > 0; digit /= 2)
        if (2 * digit <= power)
            fits = line_append(line, OPCODE_SQR, 0) && (!(power & digit) || line_append(line, OPCODE_MUL, 0));
    return fits;
}

FormulaLine line_of_folded_power(FoldedPower parts)
{
    FormulaLine line = {0};
    line_append_folds(&line, parts.before);
    line_append_power(&line, parts.power);
    line_append_folds(&line, parts.after);
    return line;
}

// Gathers the folds from `*at` on, and leaves `*at` behind them.
static int take_folds(const FormulaLine *line, int *at)
{
    int folds = 0;
    for (; *at < line->count && opcode_is_fold(line->operations[*at].opcode); ++*at)
        folds = folds_then(folds, line->operations[*at].opcode);
    return folds;
}

bool line_as_folded_power(const FormulaLine *line, FoldedPower *parts)
{
    int at = 0;
    parts->before = take_folds(line, &at);
    bool stored_is_folded = parts->before == 0;
    for (; at < line->count; at++) {
        Opcode opcode = line->operations[at].opcode;
        stored_is_folded |= opcode == OPCODE_STORE;
        if (opcode != OPCODE_STORE && opcode != OPCODE_SQR && !(opcode == OPCODE_MUL && stored_is_folded))
            break;
    }
    parts->power = line_degree(line);
    parts->after = take_folds(line, &at);
    return at == line->count;
}

int named_formula_count(void)
{
    return (int)SDL_arraysize(table);
}

const NamedFormula *named_formula_at(int index)
{
    return &table[index];
}

int named_formula_index(const char *name)
{
    for (int i = 0; i < named_formula_count(); i++)
        if (SDL_strcasecmp(name, table[i].name) == 0 || SDL_strcasecmp(name, table[i].title) == 0)
            return i;
    return -1;
}

FormulaLine named_formula_line(int index, int power)
{
    return line_of_folded_power((FoldedPower){table[index].before, power, table[index].after});
}

Formula named_formula_make(int index, int power)
{
    Formula formula = {.line_count = 1};
    formula.lines[0] = named_formula_line(index, power);
    return formula;
}

int named_formula_of_line(const FormulaLine *line, int *power)
{
    FoldedPower parts;
    if (!line_as_folded_power(line, &parts))
        return -1;
    for (int i = 0; i < named_formula_count(); i++) {
        if (table[i].before == parts.before && table[i].after == parts.after) {
            *power = parts.power;
            return i;
        }
    }
    return -1;
}

int named_formula_of(const Formula *formula, int *power)
{
    return formula->line_count == 1 ? named_formula_of_line(&formula->lines[0], power) : -1;
}
