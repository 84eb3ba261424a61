#include "render/formats/kf_hybrid.h"

#include "render/formats/text_readers.h"
#include "render/view/formula_text.h"
#include "render/view/named_formulas.h"

#include <math.h>

enum { MODE_ADD, MODE_SUBTRACT, MODE_MULTIPLY, MODE_DIVIDE };
enum { FOLD_BITS = 4, FLOAT_DIGITS = 9 };

#define MODULUS_TOLERANCE 1e-5 // of a factor that only turns

// factor * folds(z)^power
typedef struct Term {
    int folds, power;
    PlanePoint factor;
} Term;

static PlanePoint product(PlanePoint a, PlanePoint b)
{
    return (PlanePoint){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static bool is_real(PlanePoint point, double value)
{
    return point.re == value && point.im == 0;
}

static bool refuse(Field field, const char *what, Error *error)
{
    return refuse_formula(error, field.line, "a hybrid with %s (%s)", what, field.name);
}

static bool read_term(Field field, Term *term, Error *error)
{
    Field parts[FOLD_BITS + 3];
    if (!field_split(field, ',', SDL_arraysize(parts), SDL_arraysize(parts), parts, error))
        return false;
    for (int i = 0; i < FOLD_BITS; i++) {
        bool on = false;
        if (!field_switch(parts[i], &on, error))
            return false;
        term->folds |= on << i;
    }
    return field_int(parts[FOLD_BITS], 0, FORMULA_MAX_POWER, &term->power, error) &&
           field_number(parts[FOLD_BITS + 1], &term->factor.re, error) &&
           field_number(parts[FOLD_BITS + 2], &term->factor.im, error);
}

// With one stored value, a * b can be made where a's folds go beyond b's and its power needs no product.
static bool can_multiply(Term a, Term b)
{
    return !(b.folds & ~a.folds & (FOLD_ABSX | FOLD_ABSY)) && (a.power & (a.power - 1)) == 0;
}

static bool append_product(FormulaLine *line, Term a, Term b)
{
    int further = a.folds ^ b.folds;
    if (a.folds & ~b.folds & FOLD_ABSX) // which forgets the sign before it
        further = (further & ~FOLD_NEGX) | (a.folds & FOLD_NEGX);
    if (a.folds & ~b.folds & FOLD_ABSY)
        further = (further & ~FOLD_NEGY) | (a.folds & FOLD_NEGY);
    bool fits = line_append_folds(line, b.folds) && line_append(line, OPCODE_STORE, 0) &&
                line_append_folds(line, further) && line_append_power(line, a.power);
    for (int i = 0; fits && i < b.power; i++)
        fits = line_append(line, OPCODE_MUL, 0);
    return fits;
}

// Takes the shortest angle that gives this very factor, if there is one.
static bool append_factor(FormulaLine *line, PlanePoint factor, bool *is_rounded)
{
    if (is_real(factor, 1) || is_real(factor, -1))
        return line_append_folds(line, factor.re < 0 ? FOLD_NEGX | FOLD_NEGY : 0);
    double degrees = atan2(factor.im, factor.re) * 180 / acos(-1);
    for (int digits = 0; digits < FLOAT_DIGITS; digits++) {
        double units = pow(10, digits);
        Operation rot = {OPCODE_ROT, (float)(round(degrees * units) / units)};
        PlanePoint turn = operation_rotation(rot);
        if (turn.re == factor.re && turn.im == factor.im)
            return line_append(line, rot.opcode, rot.degrees);
    }
    *is_rounded = true;
    return line_append(line, OPCODE_ROT, (float)degrees);
}

// Leaves in `a` the step's one term, or in both the two of a product, with the whole factor in `a`.
static bool reduce_step(Field field, Term *a, Term *b, int mode, Error *error)
{
    if (mode == MODE_DIVIDE)
        return refuse(field, "a quotient", error);
    if (mode != MODE_MULTIPLY) {
        if (!is_real(a->factor, 0) && !is_real(b->factor, 0))
            return refuse(field, "a sum of two terms", error);
        if (is_real(a->factor, 0))
            *a = (Term){b->folds, b->power, product(b->factor, (PlanePoint){mode == MODE_ADD ? 1 : -1, 0})};
        *b = (Term){0};
        return true;
    }
    a->factor = b->factor = product(a->factor, b->factor);
    if (a->power == 0 || b->power == 0 || a->folds == b->folds) {
        *a = (Term){a->power ? a->folds : b->folds, a->power + b->power, a->factor};
        *b = (Term){0};
    } else if (!can_multiply(*a, *b)) {
        Term first = *a;
        *a = *b;
        *b = first;
    }
    return b->power == 0 || can_multiply(*a, *b) || refuse(field, "a product of two folded powers", error);
}

static bool read_step(Field field, FormulaLine *line, bool *is_rounded, Error *error)
{
    Field parts[3];
    Term a = {0};
    Term b = {0};
    int mode = MODE_ADD;
    if (!field_split(field, ';', 3, 3, parts, error) || !read_term(parts[0], &a, error) ||
        !read_term(parts[1], &b, error) || !field_int(parts[2], MODE_ADD, MODE_DIVIDE, &mode, error) ||
        !reduce_step(field, &a, &b, mode, error))
        return false;
    if (a.power == 0 || a.power > FORMULA_MAX_POWER)
        return refuse(field, a.power ? "too high a power" : "a constant step", error);
    if (!(fabs(hypot(a.factor.re, a.factor.im) - 1) < MODULUS_TOLERANCE))
        return refuse(field, "a factor whose modulus is not 1", error);
    bool fits = b.power ? append_product(line, a, b)
                        : line_append_folds(line, a.folds) && line_append_power(line, a.power);
    return (fits && append_factor(line, a.factor, is_rounded)) ||
           refuse(field, "too many steps in a stanza", error);
}

static bool read_stanza(Field field, bool is_alone, Formula *formula, bool *is_rounded, Error *error)
{
    Span rest = field.value;
    int repeats = 0;
    FormulaLine line = {0};
    if (!field_int(field_part(field, span_cut(&rest, '|')), 1, INT32_MAX, &repeats, error))
        return false;
    while (rest.size)
        if (!read_step(field_part(field, span_cut(&rest, '|')), &line, is_rounded, error))
            return false;
    if (!line_check(&line, error))
        return error_prefix(error, field.name) || error_at_line(error, field.line);
    for (int i = 0; i < (is_alone ? 1 : repeats); i++) {
        if (formula->line_count == FORMULA_MAX_LINES)
            return refuse_formula(error, field.line, "a hybrid that repeats after more than %d steps (%s)",
                                  FORMULA_MAX_LINES, field.name);
        formula->lines[formula->line_count++] = line;
    }
    return true;
}

bool kf_hybrid_read(Field field, Formula *formula, bool *is_rounded, Error *error)
{
    Span rest = field.value;
    int loop_start = 0;
    if (!field_int(field_part(field, span_cut(&rest, '/')), 0, INT32_MAX, &loop_start, error))
        return false;
    if (rest.size == 0)
        return field_fail(field, error, "has no stanza");
    if (loop_start > 0)
        return refuse(field, "stanzas that run only once", error);
    bool is_alone = !span_holds(rest, '/');
    *formula = (Formula){0};
    while (rest.size)
        if (!read_stanza(field_part(field, span_cut(&rest, '/')), is_alone, formula, is_rounded, error))
            return false;
    formula_drop_plain_repeats(formula);
    return true;
}

// factor * folds(z)^folded_power * z^plain_power, where z is the step's input.
typedef struct Step {
    int folds, folded_power, plain_power;
    PlanePoint factor;
} Step;

static const Step unchanged = {0, 0, 1, {1, 0}};

typedef struct Stanza {
    int count;
    Step steps[LINE_MAX_OPCODES + 1];
} Stanza;

static bool only_folds(Step step)
{
    return step.folded_power + step.plain_power == 1 && is_real(step.factor, 1);
}

// Whether a mul from `index` on reads what is stored now.
static bool stored_is_read(const FormulaLine *line, int index)
{
    while (index < line->count && line->operations[index].opcode != OPCODE_MUL &&
           line->operations[index].opcode != OPCODE_STORE)
        index++;
    return index < line->count && line->operations[index].opcode == OPCODE_MUL;
}

// A store starts a step, so that the stored value is always the step's input.
static bool stanza_of_line(const FormulaLine *line, Stanza *stanza)
{
    FoldedPower parts;
    if (line_as_folded_power(line, &parts)) {
        *stanza = (Stanza){parts.after ? 2 : 1,
                           {{parts.before, parts.power, 0, {1, 0}}, {parts.after, 1, 0, {1, 0}}}};
        return true;
    }
    *stanza = (Stanza){1, {unchanged}};
    for (int i = 0; i < line->count; i++) {
        Operation operation = line->operations[i];
        Step *step = &stanza->steps[stanza->count - 1];
        bool is_fold = opcode_is_fold(operation.opcode);
        if (is_fold && !only_folds(*step) && stored_is_read(line, i))
            return false;
        if ((is_fold && !only_folds(*step)) ||
            (operation.opcode == OPCODE_STORE && (step->folds || !only_folds(*step)))) {
            stanza->steps[stanza->count++] = unchanged;
            step++;
        }
        if (is_fold)
            *step = (Step){folds_then(step->folds, operation.opcode), 1, 0, step->factor};
        else if (operation.opcode == OPCODE_SQR)
            *step = (Step){step->folds, 2 * step->folded_power, 2 * step->plain_power,
                           product(step->factor, step->factor)};
        else if (operation.opcode == OPCODE_MUL)
            step->plain_power++;
        else if (operation.opcode == OPCODE_ROT)
            step->factor = product(step->factor, operation_rotation(operation));
    }
    return true;
}

bool kf_hybrid_holds(const Formula *formula)
{
    Stanza stanza;
    bool holds = true;
    for (int i = 0; holds && i < formula->line_count; i++)
        holds = stanza_of_line(&formula->lines[i], &stanza);
    return holds;
}

static void write_term(Builder *out, Term term)
{
    for (int i = 0; i < FOLD_BITS; i++)
        builder_add(out, "%d,", term.folds >> i & 1);
    builder_add(out, "%d,%s,%s;", term.power, decimal_of_double(term.factor.re).text,
                decimal_of_double(term.factor.im + 0.0).text);
}

static void write_step(Builder *out, Step step)
{
    bool is_product = step.folded_power && step.plain_power;
    builder_add(out, "|");
    write_term(out,
               (Term){step.folds, step.folded_power ? step.folded_power : step.plain_power, step.factor});
    write_term(out, is_product ? (Term){0, step.plain_power, {1, 0}} : (Term){0});
    builder_add(out, "%d", is_product ? MODE_MULTIPLY : MODE_ADD);
}

void kf_hybrid_write(Builder *out, const Formula *formula)
{
    builder_add(out, "0");
    for (int i = 0; i < formula->line_count; i++) {
        Stanza stanza;
        stanza_of_line(&formula->lines[i], &stanza);
        builder_add(out, "/1");
        for (int j = 0; j < stanza.count; j++)
            write_step(out, stanza.steps[j]);
    }
}
