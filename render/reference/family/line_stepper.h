// Takes z through a formula's lines in big numbers. Folded squares run on the steppers of z^2 + c, on the CPU
// or a card. MPFR takes other lines, and the steps so near a fold that a stepper's leading bits would not do.
#pragma once

#include "render/reference/big_orbit.h"
#include "render/reference/family/big_line.h"
#include "render/reference/family/compiled_formula.h"

typedef struct LineStepper {
    const CompiledFormula *formula;
    const BigComplex *c;
    int32_t line;    // of the next step
    SiteValue point; // z
    BigOperand operand;
    FoldedSquares squares;
    BigOrbit fast; // only for folded squares
    bool is_fast;  // z is there, and not in the operand
} LineStepper;

typedef struct LineStepperSetup {
    const CompiledFormula *formula;
    const BigComplex *c, *start; // a NULL start is 0
    int32_t first_line;
    int32_t most_bits;
    double bound; // no step is taken from a z beyond this
} LineStepperSetup;

// The stepper must stay where it is. Close it even if this fails.
bool line_stepper_open(LineStepper *stepper, const LineStepperSetup *setup, Error *error);
void line_stepper_close(LineStepper *stepper);

// One step with an error near 2^-bits. Fills in the line's sites after its input. Like `point`, they do not
// depend on which stepper ran.
bool line_stepper_step(LineStepper *stepper, int32_t bits, SiteValue *sites, Error *error);

bool line_stepper_read(LineStepper *stepper, BigComplex *z, Error *error);
