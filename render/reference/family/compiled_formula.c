#include "render/reference/family/compiled_formula.h"

#include "render/view/named_formulas.h"

#include <SDL_stdinc.h>
#include <math.h>
#include <string.h>

// Returns the operations that line_apply runs for it.
static FormulaLine set_folded_power(FoldedPower parts, CompiledLine *compiled)
{
    // Signs pass through a power: -z turns it by a half turn for each degree, and conj(z) mirrors it.
    bool turns = parts.before & FOLD_NEGX && parts.power % 2;
    bool mirrors = !(parts.before & FOLD_NEGX) != !(parts.before & FOLD_NEGY);
    parts.before &= FOLD_ABSX | FOLD_ABSY;
    parts.after ^= (turns && !(parts.after & FOLD_ABSX) ? FOLD_NEGX : 0) |
                   (turns != mirrors && !(parts.after & FOLD_ABSY) ? FOLD_NEGY : 0);
    compiled->folds_before = (uint16_t)parts.before;
    compiled->folds_after = (uint16_t)(parts.after & (FOLD_ABSX | FOLD_ABSY));
    compiled->signs[0] = parts.after & FOLD_NEGX ? -1 : 1;
    compiled->signs[1] = parts.after & FOLD_NEGY ? -1 : 1;
    return line_of_folded_power(parts);
}

// Returns the number of sites. A site serves each part until an operation changes that part.
static int32_t set_instructions(const FormulaLine *line, CompiledLine *compiled)
{
    FormulaLine so_far = *line;
    uint8_t site = 0;
    int changed = 0;
    compiled->count = line->count;
    for (so_far.count = 0; so_far.count < line->count; so_far.count++) {
        Operation operation = line->operations[so_far.count];
        Opcode opcode = operation.opcode;
        int parts = opcode == OPCODE_STORE                           ? 0
                    : opcode == OPCODE_ABSX || opcode == OPCODE_NEGX ? FOLD_ABSX
                    : opcode == OPCODE_ABSY || opcode == OPCODE_NEGY ? FOLD_ABSY
                                                                     : FOLD_ABSX | FOLD_ABSY;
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
        line->rebase_ratio = line->degree <= 4 ? 1 : (float)leading_bit(line->degree - 1) / 2;
        LineShape shape = SHAPE_OPCODES;
        FoldedPower parts;
        if (line_as_folded_power(&operations, &parts)) {
            shape = line->degree == 2 ? SHAPE_SQUARE : SHAPE_POWER;
            operations = set_folded_power(parts, line);
        }
        int32_t sites = set_instructions(&operations, line);
        compiled->width = SDL_max(compiled->width, sites);
        compiled->shape = SDL_max(compiled->shape, shape);
    }
}
