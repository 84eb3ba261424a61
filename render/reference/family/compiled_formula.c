#include "render/reference/family/compiled_formula.h"

#include <SDL_stdinc.h>
#include <math.h>
#include <string.h>

// What a run of abs and neg operations comes to: the folds, and then the signs.
typedef struct Folding {
    uint32_t parts;
    float signs[2];
} Folding;

static bool is_product(Opcode opcode)
{
    return opcode == OPCODE_SQR || opcode == OPCODE_MUL;
}

static void folding_add(Folding *folding, Opcode opcode)
{
    int part = opcode == OPCODE_ABSY || opcode == OPCODE_NEGY;
    bool folds = opcode == OPCODE_ABSX || opcode == OPCODE_ABSY;
    folding->parts |= (uint32_t)folds << part;
    folding->signs[part] = folds ? 1 : -folding->signs[part];
}

// Fills in the folds and signs of a line that is a power between folds. False for any other.
static bool describe_power(const FormulaLine *line, CompiledLine *compiled)
{
    Folding before = {0, {1, 1}}, after = {0, {1, 1}};
    bool has_begun = false, has_ended = false, is_stored = true;
    for (int i = 0; i < line->count; i++) {
        Opcode opcode = line->operations[i].opcode;
        if (opcode == OPCODE_ROT || (is_product(opcode) && has_ended) || (opcode == OPCODE_MUL && !is_stored))
            return false;
        if (is_product(opcode) &&
            !has_begun) { // signs pass through a power: -z turns it, and conj(z) mirrors it
            after.signs[0] = compiled->degree % 2 ? before.signs[0] : 1;
            after.signs[1] = after.signs[0] * before.signs[0] * before.signs[1];
        }
        has_begun = has_begun || is_product(opcode);
        if (!is_product(opcode)) {
            is_stored = opcode == OPCODE_STORE;
            has_ended = has_ended || (has_begun && !is_stored);
            if (!is_stored)
                folding_add(has_begun ? &after : &before, opcode);
        }
    }
    compiled->folds = before.parts | after.parts * FOLD_POWER_X;
    memcpy(compiled->signs, after.signs, sizeof after.signs);
    return true;
}

static void append_if(FormulaLine *line, bool is_wanted, Opcode opcode)
{
    if (is_wanted)
        line->operations[line->count++] = (Operation){opcode, 0};
}

// The operations that line_apply runs for a power.
static FormulaLine power_operations(const CompiledLine *compiled)
{
    FormulaLine line = {0};
    append_if(&line, compiled->folds & FOLD_INPUT_X, OPCODE_ABSX);
    append_if(&line, compiled->folds & FOLD_INPUT_Y, OPCODE_ABSY);
    append_if(&line, compiled->degree != leading_bit(compiled->degree), OPCODE_STORE);
    for (int32_t bit = leading_bit(compiled->degree) >> 1; bit != 0; bit >>= 1) {
        append_if(&line, true, OPCODE_SQR);
        append_if(&line, compiled->degree & bit, OPCODE_MUL);
    }
    append_if(&line, compiled->folds & FOLD_POWER_X, OPCODE_ABSX);
    append_if(&line, compiled->folds & FOLD_POWER_Y, OPCODE_ABSY);
    append_if(&line, compiled->signs[0] < 0, OPCODE_NEGX);
    append_if(&line, compiled->signs[1] < 0, OPCODE_NEGY);
    return line;
}

// Returns the number of sites. A site serves each part until an operation changes that part.
static int32_t set_instructions(const FormulaLine *line, CompiledLine *compiled)
{
    FormulaLine so_far = *line;
    uint8_t site = 0;
    uint32_t changed = 0;
    compiled->count = line->count;
    for (so_far.count = 0; so_far.count < line->count; so_far.count++) {
        Operation operation = line->operations[so_far.count];
        Opcode opcode = operation.opcode;
        uint32_t parts = opcode == OPCODE_STORE                           ? 0
                         : opcode == OPCODE_ABSX || opcode == OPCODE_NEGX ? 1
                         : opcode == OPCODE_ABSY || opcode == OPCODE_NEGY ? 2
                                                                          : 3;
        if ((opcode == OPCODE_ABSX || opcode == OPCODE_ABSY) && (changed & parts)) {
            site++;
            changed = 0;
        }
        changed |= parts;
        PlanePoint turn = operation_rotation(operation);
        compiled->instructions[so_far.count] = (Instruction){
            (uint8_t)opcode, site, (uint8_t)line_degree(&so_far), (float)turn.re, (float)turn.im};
    }
    return site + 1;
}

void formula_compile(const Formula *formula, CompiledFormula *compiled)
{
    memset(compiled, 0, sizeof *compiled); // its padding too, so that two can be compared
    compiled->line_count = formula->line_count;
    compiled->degree = formula_degree(formula);
    for (int i = 0; i < formula->line_count; i++) {
        CompiledLine *line = &compiled->lines[i];
        FormulaLine operations = formula->lines[i];
        line->degree = line_degree(&operations);
        line->inverse_log2_degree = (float)(1 / log2(line->degree));
        LineShape shape = SHAPE_OPCODES;
        if (describe_power(&operations, line)) {
            shape = line->degree == 2 ? SHAPE_SQUARE : SHAPE_POWER;
            operations = power_operations(line);
        }
        int32_t sites = set_instructions(&operations, line);
        compiled->width = SDL_max(compiled->width, sites);
        compiled->shape = SDL_max(compiled->shape, shape);
    }
}
