#include "render/reference/family/line_stepper.h"

enum {
    CLEAR_BITS = 18, // a part this far below |z| has too few bits left in a point, or in a float
    NOISE_BITS = 24, // the last of the big numbers, which differ from stepper to stepper
};

static void describe_squares(const CompiledFormula *formula, FoldedSquares *squares)
{
    squares->line_count = formula->line_count;
    for (int32_t i = 0; i < formula->line_count; i++) {
        const CompiledLine *line = &formula->lines[i];
        squares->lines[i].before = (uint8_t)line->folds_before;
        squares->lines[i].after = (uint8_t)(line->folds_after | (line->signs[0] < 0 ? FOLD_NEGX : 0) |
                                            (line->signs[1] < 0 ? FOLD_NEGY : 0));
    }
}

bool line_stepper_open(LineStepper *stepper, const LineStepperSetup *setup, Error *error)
{
    *stepper = (LineStepper){.formula = setup->formula, .c = setup->c, .line = setup->first_line};
    big_operand_init(&stepper->operand, setup->most_bits);
    if (setup->start)
        big_set(&stepper->operand.z, setup->start->re, setup->start->im);
    stepper->point = site_value_of(&stepper->operand.z, WIDE_ZERO);
    if (setup->formula->shape != SHAPE_SQUARE)
        return true;
    describe_squares(setup->formula, &stepper->squares);
    double largest =
        2 * (setup->bound * setup->bound + magnitude_to_double(wide_modulus(big_to_wide(setup->c))));
    bool ok = big_orbit_open(&stepper->fast, setup->c, largest, setup->most_bits,
                             reference_settings()->backend, error);
    stepper->fast.setup.squares = &stepper->squares;
    return ok;
}

void line_stepper_close(LineStepper *stepper)
{
    big_operand_clear(&stepper->operand);
    if (stepper->squares.line_count > 0)
        big_orbit_close(&stepper->fast);
}

bool line_stepper_read(LineStepper *stepper, BigComplex *z, Error *error)
{
    if (stepper->is_fast)
        return big_orbit_read(&stepper->fast, z, error);
    big_set(z, stepper->operand.z.re, stepper->operand.z.im);
    return true;
}

// Whether z is well away from the axes and the diagonals, as far as the line folds there.
static bool is_clear_of_folds(const CompiledLine *line, Wide z)
{
    double x = fabs(z.mantissa.re), y = fabs(z.mantissa.im);
    int folds = line->folds_after & FOLD_ABSY ? FOLD_ABSX | FOLD_ABSY : line->folds_before;
    double least = rough_power_of_two(-CLEAR_BITS);
    return (!(folds & FOLD_ABSX) || x > least) && (!(folds & FOLD_ABSY) || y > least) &&
           (!(line->folds_after & FOLD_ABSX) || fabs(x - y) > least);
}

// Moves z to the operand, and takes its point again with an exponent for each part.
static bool leave_steppers(LineStepper *stepper, int32_t bits, Error *error)
{
    big_operand_set_bits(&stepper->operand, (bits + 63) / 64 * 64 + 64);
    if (!big_orbit_read(&stepper->fast, &stepper->operand.z, error))
        return false;
    stepper->is_fast = false;
    stepper->point = site_value_of(&stepper->operand.z, NOISE_BITS - bits);
    return true;
}

static bool step_fast(LineStepper *stepper, int32_t bits, Wide z, SiteValue *sites, Error *error)
{
    const CompiledLine *line = &stepper->formula->lines[stepper->line];
    BigOrbit *fast = &stepper->fast;
    if (!stepper->is_fast) {
        fast->line = stepper->line;
        fast->point = z;
        if (!big_orbit_load(fast, &stepper->operand.z, bits, error))
            return false;
    }
    stepper->is_fast = true;
    if (line->folds_after) {
        Complex folded = {line->folds_before & FOLD_ABSX ? fabs(z.mantissa.re) : z.mantissa.re,
                          line->folds_before & FOLD_ABSY ? fabs(z.mantissa.im) : z.mantissa.im};
        sites[1] = site_value_of_wide(wide_make(complex_square(folded), 2 * z.exponent));
    }
    if (!big_orbit_step(fast, bits, &z, error))
        return false;
    z = point_round_to(big_orbit_point(fast), NOISE_BITS - bits);
    stepper->point = site_value_of_wide(z);
    const CompiledLine *next = &stepper->formula->lines[fast->line];
    return is_clear_of_folds(next, z) || leave_steppers(stepper, bits, error);
}

bool line_stepper_step(LineStepper *stepper, int32_t bits, SiteValue *sites, Error *error)
{
    const CompiledLine *line = &stepper->formula->lines[stepper->line];
    Wide z = site_value_wide(&stepper->point);
    bool ok = true;
    if (stepper->is_fast || (stepper->squares.line_count > 0 && is_clear_of_folds(line, z))) {
        ok = step_fast(stepper, bits, z, sites, error);
    } else {
        big_operand_set_bits(&stepper->operand, (bits + 63) / 64 * 64);
        big_line_apply(line, &stepper->operand, stepper->c, NOISE_BITS - bits, sites);
        stepper->point = site_value_of(&stepper->operand.z, NOISE_BITS - bits);
    }
    stepper->line = (stepper->line + 1) % stepper->formula->line_count;
    return ok;
}
