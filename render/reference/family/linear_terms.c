#include "render/reference/family/linear_terms.h"

static Size size_power(Size a, int32_t power)
{
    Size result = {1, exponent_times(a.exponent, power)};
    for (int32_t i = 0; i < power; i++)
        result.mantissa *= a.mantissa;
    return result;
}

Size step_error(const OrbitSteps *steps, int32_t point)
{
    const Size never = {1, NEVER_LINEAR};
    const FamilyPoints *points = steps->points;
    const CompiledLine *line = &steps->formula->lines[step_line(steps, point)];
    int32_t at = step_entry(steps, point);
    Size z = size_of(entry_wide(points->entries, points->extras, at));
    if (z.mantissa == 0 || complex_norm(points->entries[at]) > steps->escape_norm)
        return never;
    Size error = {(line->degree - 1) / (2 * z.mantissa), -z.exponent};
    for (int32_t i = 0; i < line->count; i++) {
        const Instruction *fold = &line->instructions[i];
        if (fold->opcode != OPCODE_ABSX && fold->opcode != OPCODE_ABSY)
            continue;
        int part = fold->opcode == OPCODE_ABSY;
        Size margin = size_normalise((Size){fabs(*part_of(&points->entries[at + fold->site], part)),
                                            points->extras[at + fold->site].exponents[part]});
        if (margin.mantissa == 0)
            return never;
        Size weight = {fold->degree / margin.mantissa, FOLD_WEIGHT_EXPONENT - margin.exponent};
        error = size_add(error, size_multiply(size_power(z, fold->degree - 1), weight));
    }
    return error.exponent < NEVER_LINEAR ? size_normalise(error) : never;
}

LinearTerms linear_terms_none(void)
{
    return (LinearTerms){
        wide_jacobian_unit(0), wide_jacobian_unit(WIDE_ZERO), {0, WIDE_ZERO}, {0, WIDE_ZERO}, 0, false};
}

void linear_terms_extend(LinearTerms *x, const LinearTerms *y)
{
    x->length += y->length;
    x->is_unusable = x->is_unusable || y->is_unusable;
    if (x->is_unusable)
        return;
    x->per_d = size_normalise(size_add(x->per_d, size_multiply(jacobian_norm(x->a), y->per_d)));
    x->per_dc = size_normalise(
        size_add(size_add(x->per_dc, y->per_dc), size_multiply(jacobian_norm(x->b), y->per_d)));
    x->a = wide_jacobian_product(y->a, x->a);
    x->b = wide_jacobian_sum(wide_jacobian_product(y->a, x->b), y->b);
    x->is_unusable = x->per_d.exponent >= NEVER_LINEAR || x->per_dc.exponent >= NEVER_LINEAR;
}

void linear_terms_add_steps(LinearTerms *terms, const OrbitSteps *steps, int32_t first, int32_t end)
{
    for (int32_t point = first; point < end; point++) {
        Size error = step_error(steps, point);
        LinearTerms step = {line_carry(&steps->formula->lines[step_line(steps, point)],
                                       steps->points->entries, steps->points->extras,
                                       step_entry(steps, point), wide_jacobian_unit(0)),
                            wide_jacobian_unit(0),
                            error,
                            {0, WIDE_ZERO},
                            1,
                            error.exponent >= NEVER_LINEAR};
        linear_terms_extend(terms, &step);
    }
}
