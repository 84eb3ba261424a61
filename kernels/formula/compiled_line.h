// A line of a formula as the loops and the big numbers run it.
#pragma once

#include "kernels/formula/opcode.h"
#include "kernels/portable.h"

// Which loop serves a formula. Each serves the shapes before it too, more slowly.
typedef enum LineShape {
    SHAPE_SQUARE,  // folds, a square, folds, signs
    SHAPE_POWER,   // the same with any power
    SHAPE_OPCODES, // anything, by an interpreter
} LineShape;

// A reference keeps z wherever it is folded, since a fold needs the small part's every bit. Those places in
// a line are its fold sites. Site 0 is the line's input, and a power that is folded is site 1.
typedef struct Instruction {
    uint8_t opcode;
    uint8_t site, degree; // of a fold: where its operand is kept, and that operand's degree
    float cosine, sine;   // of a turn
} Instruction;

typedef struct CompiledLine {
    // Unless the formula's shape is SHAPE_OPCODES, these say the same as the instructions.
    ALIGNED(16) float signs[2];
    uint16_t folds_before, folds_after; // absolute values only
    int32_t degree;

    // Of the orbit that starts from 0 at this line: its first point, and its last if samples rebase there.
    int32_t first_point, rebase_point;

    // A sample rebases if |z| is under this many times |d|. The step would otherwise cancel Z's power against
    // its own, which costs a factor of (|Z| / |z|) ^ degree in accuracy.
    float rebase_ratio; // a power of two

    float inverse_log2_degree;
    int32_t count;
    Instruction instructions[LINE_MAX_OPCODES];
} CompiledLine;

// The highest power of two in a degree. A power is taken by its binary digits from there down.
KERNEL_INLINE int32_t leading_bit(int32_t degree)
{
    return degree >= 16 ? (degree >= 32 ? 32 : 16) : degree >= 8 ? 8 : degree >= 4 ? 4 : 2;
}
