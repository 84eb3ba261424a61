// A formula: a list of lines that repeats. Line n mod line_count takes z_n to z_(n+1).
#pragma once

#include "kernels/formula/opcode.h"

#include <stdbool.h>

typedef struct Operation {
    Opcode opcode;
    float degrees; // of OPCODE_ROT; otherwise 0
} Operation;

// Its operations run from first to last, and then c is added.
typedef struct FormulaLine {
    int count;
    Operation operations[LINE_MAX_OPCODES];
} FormulaLine;

// A valid one has at least one line, and each has a degree from 2 to LINE_MAX_DEGREE.
typedef struct Formula {
    int line_count;
    FormulaLine lines[FORMULA_MAX_LINES];
} Formula;

Formula formula_quadratic(void); // z^2 + c
bool formula_equal(const Formula *a, const Formula *b);
bool formula_is_quadratic(const Formula *formula);

// Whether it has no abs and no lone neg, and so keeps angles: then no picture of it needs unskewing.
bool formula_is_analytic(const Formula *formula);

// Anything above LINE_MAX_DEGREE is given as LINE_MAX_DEGREE + 1.
int line_degree(const FormulaLine *line);
int formula_degree(const Formula *formula); // the highest of its lines

bool formula_has_opcode(const Formula *formula, Opcode opcode);

typedef struct PlanePoint {
    double re, im;
} PlanePoint;

// What OPCODE_ROT multiplies by. Its parts are floats, as in Fraktaler 3, whose deep locations depend on
// that.
PlanePoint operation_rotation(Operation operation);

// One plain step in doubles, c included.
PlanePoint line_step(const FormulaLine *line, PlanePoint z, PlanePoint c);
