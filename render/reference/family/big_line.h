// The lines of a formula in MPFR. Each part has its own exponent, so a small one keeps all its bits.
#pragma once

#include "kernels/formula/compiled_line.h"
#include "render/reference/big_complex.h"

typedef struct BigOperand {
    BigComplex z, stored;
    mpfr_t scratch[3];
} BigOperand;

void big_operand_init(BigOperand *operand, mpfr_prec_t bits); // z is 0
void big_operand_clear(BigOperand *operand);
void big_operand_set_bits(BigOperand *operand, mpfr_prec_t bits); // and rounds z

// A fold site as the tables keep it.
typedef struct SiteValue {
    Complex stored;
    int32_t exponents[2];
} SiteValue;

// Each part is rounded to a multiple of 2^least_exponent, as point_round_to does.
SiteValue site_value_of(const BigComplex *z, int32_t least_exponent);
SiteValue site_value_of_wide(Wide z);
Wide site_value_wide(const SiteValue *value);

// z <- line(z) + c. Fills in those of the line's sites that come after its input, to multiples of
// 2^least_exponent times their own size.
void big_line_apply(const CompiledLine *line, BigOperand *operand, const BigComplex *c,
                    int32_t least_exponent, SiteValue *sites);
