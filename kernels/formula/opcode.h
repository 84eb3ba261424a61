// The operations that formulas are made of. They are Fraktaler 3's, and so are their names in text.
#pragma once

enum {
    FORMULA_MAX_LINES = 32,
    LINE_MAX_OPCODES = 24,
    LINE_MAX_DEGREE = 32,
};

// Every line ends by adding c, which therefore has no opcode here.
typedef enum Opcode {
    OPCODE_STORE, // s = z
    OPCODE_SQR,   // z = z^2
    OPCODE_MUL,   // z = z s; before any store, s is the line's input
    OPCODE_ABSX,
    OPCODE_ABSY,
    OPCODE_NEGX,
    OPCODE_NEGY,
    OPCODE_ROT, // turns z anticlockwise
} Opcode;

// Folds as bits. Absolute values are taken before signs are changed.
enum { FOLD_ABSX = 1, FOLD_ABSY = 2, FOLD_NEGX = 4, FOLD_NEGY = 8 };
