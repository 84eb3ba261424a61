// Formulas to and from text. A line is Fraktaler 3's opcodes, such as "absx absy sqr rot{30} add", and
// semicolons separate lines.
#pragma once

#include "render/base/error.h"
#include "render/view/formula.h"

enum { LINE_TEXT_SIZE = 32 * LINE_MAX_OPCODES, FORMULA_TEXT_SIZE = LINE_TEXT_SIZE * FORMULA_MAX_LINES };

// Both also read a name with an optional power, such as "ship" or "ship 3", as a line. They give only what is
// valid, and on failure change nothing.
bool line_parse(const char *text, size_t size, FormulaLine *line, Error *error);
bool formula_parse(const char *text, size_t size, Formula *formula, Error *error);

// Fails on a degree outside the limits.
bool line_check(const FormulaLine *line, Error *error);

const char *opcode_name(Opcode opcode); // "rot" is without its angle

typedef struct LineText {
    char text[LINE_TEXT_SIZE];
} LineText;

typedef struct FormulaText {
    char text[FORMULA_TEXT_SIZE];
} FormulaText;

// As opcodes, which read back as an equal formula.
LineText line_text(const FormulaLine *line);
FormulaText formula_text(const Formula *formula);

// For people: "Burning Ship", "Celtic, power 3", "Hybrid of 4 lines", or the opcodes.
LineText formula_title(const Formula *formula);
