// The formulas that have names. Each is z <- after(before(z)^power) + c, where `before` and `after` fold.
#pragma once

#include "render/view/formula.h"

enum { FORMULA_MIN_POWER = 2, FORMULA_MAX_POWER = LINE_MAX_DEGREE };

typedef struct FoldedPower {
    int before; // folds
    int power;
    int after;
} FoldedPower;

bool opcode_is_fold(Opcode opcode);
int folds_then(int folds, Opcode fold); // the folds that do both

// These return false where the line has no room.
bool line_append(FormulaLine *line, Opcode opcode, float degrees);
bool line_append_folds(FormulaLine *line, int folds);
bool line_append_power(FormulaLine *line, int power); // 1 to FORMULA_MAX_POWER, as Fraktaler 3 expands it

FormulaLine line_of_folded_power(FoldedPower parts);

// Whether the line is folds, a power and folds, in whatever order of opcodes.
bool line_as_folded_power(const FormulaLine *line, FoldedPower *parts);

typedef struct NamedFormula {
    const char *name; // for the command line
    const char *title;
    int before, after; // folds
} NamedFormula;

// The first is the Mandelbrot set.
int named_formula_count(void);
const NamedFormula *named_formula_at(int index);
int named_formula_index(const char *name); // or title, in any letter case; -1 if there is none

FormulaLine named_formula_line(int index, int power); // FORMULA_MIN_POWER to FORMULA_MAX_POWER
Formula named_formula_make(int index, int power);

// The index of the name, and its power; or -1, leaving `power` alone.
int named_formula_of_line(const FormulaLine *line, int *power);
int named_formula_of(const Formula *formula, int *power);
