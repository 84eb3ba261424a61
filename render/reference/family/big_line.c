#include "render/reference/family/big_line.h"

#include "kernels/formula/fold_sites.h"

void big_operand_init(BigOperand *operand, mpfr_prec_t bits)
{
    big_init(&operand->z, (double)bits);
    big_init(&operand->stored, (double)bits);
    mpfr_inits2(bits, operand->scratch[0], operand->scratch[1], operand->scratch[2], (mpfr_ptr)NULL);
}

void big_operand_clear(BigOperand *operand)
{
    big_clear(&operand->z);
    big_clear(&operand->stored);
    mpfr_clears(operand->scratch[0], operand->scratch[1], operand->scratch[2], (mpfr_ptr)NULL);
}

void big_operand_set_bits(BigOperand *operand, mpfr_prec_t bits)
{
    if (bits == mpfr_get_prec(operand->z.re))
        return;
    big_round_to_bits(&operand->z, (double)bits);
    big_set_bits(&operand->stored, bits);
    for (int i = 0; i < 3; i++)
        mpfr_set_prec(operand->scratch[i], bits);
}

static double stored_part(double mantissa, int32_t exponent, int32_t *rest)
{
    int32_t whole = exponent + rough_exponent(fabs(mantissa));
    *rest = mantissa == 0 || whole > LEAST_STORED_EXPONENT ? 0 : whole - LEAST_STORED_EXPONENT;
    return mantissa == 0 || whole < WIDE_ZERO / 2 ? 0 : mantissa * rough_power_of_two(exponent - *rest);
}

SiteValue site_value_of_wide(Wide z)
{
    SiteValue value;
    value.stored.re = stored_part(z.mantissa.re, z.exponent, &value.exponents[0]);
    value.stored.im = stored_part(z.mantissa.im, z.exponent, &value.exponents[1]);
    return value;
}

static double store_big_part(mpfr_srcptr part, int32_t least_exponent, int32_t *rest)
{
    mpfr_exp_t exponent = 0;
    double mantissa = mpfr_get_d_2exp(&exponent, part, MPFR_RNDN);
    Wide rounded =
        point_round_to(wide_normalise(wide_make(complex_make(mantissa, 0),
                                                exponent < WIDE_ZERO ? WIDE_ZERO : (int32_t)exponent)),
                       least_exponent);
    return stored_part(rounded.mantissa.re, rounded.exponent, rest);
}

SiteValue site_value_of(const BigComplex *z, int32_t least_exponent)
{
    SiteValue value;
    value.stored.re = store_big_part(z->re, least_exponent, &value.exponents[0]);
    value.stored.im = store_big_part(z->im, least_exponent, &value.exponents[1]);
    return value;
}

Wide site_value_wide(const SiteValue *value)
{
    EntryExtra extra = {{value->exponents[0], value->exponents[1]}, 0};
    return entry_wide(&value->stored, &extra, 0);
}

static void square(BigComplex *z, mpfr_t *scratch)
{
    mpfr_add(scratch[0], z->re, z->im, MPFR_RNDN);
    mpfr_sub(scratch[1], z->re, z->im, MPFR_RNDN);
    mpfr_mul(z->im, z->im, z->re, MPFR_RNDN);
    mpfr_mul_2ui(z->im, z->im, 1, MPFR_RNDN);
    mpfr_mul(z->re, scratch[0], scratch[1], MPFR_RNDN);
}

static void multiply(BigComplex *z, mpfr_srcptr re, mpfr_srcptr im, mpfr_t *scratch)
{
    mpfr_mul(scratch[0], z->re, re, MPFR_RNDN);
    mpfr_mul(scratch[1], z->im, im, MPFR_RNDN);
    mpfr_mul(scratch[2], z->re, im, MPFR_RNDN);
    mpfr_mul(z->im, z->im, re, MPFR_RNDN);
    mpfr_add(z->im, z->im, scratch[2], MPFR_RNDN);
    mpfr_sub(z->re, scratch[0], scratch[1], MPFR_RNDN);
}

static void turn(BigComplex *z, const Instruction *instruction, mpfr_t *scratch)
{
    MPFR_DECL_INIT(cosine, 32);
    MPFR_DECL_INIT(sine, 32);
    mpfr_set_flt(cosine, instruction->cosine, MPFR_RNDN);
    mpfr_set_flt(sine, instruction->sine, MPFR_RNDN);
    multiply(z, cosine, sine, scratch);
}

static bool uses_input(const CompiledLine *line)
{
    int32_t i = 0;
    while (i < line->count && line->instructions[i].opcode != OPCODE_MUL &&
           line->instructions[i].opcode != OPCODE_STORE)
        i++;
    return i < line->count && line->instructions[i].opcode == OPCODE_MUL;
}

void big_line_apply(const CompiledLine *line, BigOperand *operand, const BigComplex *c,
                    int32_t least_exponent, SiteValue *sites)
{
    BigComplex *z = &operand->z;
    if (uses_input(line))
        big_set(&operand->stored, z->re, z->im);
    int site = 0;
    for (int32_t i = 0; i < line->count; i++) {
        const Instruction *instruction = &line->instructions[i];
        if (instruction->site > site)
            sites[++site] =
                site_value_of(z, exponent_max(least_exponent + big_to_wide(z).exponent, WIDE_ZERO));
        mpfr_ptr part =
            instruction->opcode == OPCODE_ABSX || instruction->opcode == OPCODE_NEGX ? z->re : z->im;
        switch ((Opcode)instruction->opcode) {
        case OPCODE_STORE:
            big_set(&operand->stored, z->re, z->im);
            break;
        case OPCODE_SQR:
            square(z, operand->scratch);
            break;
        case OPCODE_MUL:
            multiply(z, operand->stored.re, operand->stored.im, operand->scratch);
            break;
        case OPCODE_ABSX:
        case OPCODE_ABSY:
            mpfr_abs(part, part, MPFR_RNDN);
            break;
        case OPCODE_NEGX:
        case OPCODE_NEGY:
            mpfr_neg(part, part, MPFR_RNDN);
            break;
        case OPCODE_ROT:
            turn(z, instruction, operand->scratch);
            break;
        }
    }
    mpfr_add(z->re, z->re, c->re, MPFR_RNDN);
    mpfr_add(z->im, z->im, c->im, MPFR_RNDN);
}
