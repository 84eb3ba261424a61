#include "render/formats/kfr_formula.h"

#include "render/formats/kf_hybrid.h"
#include "render/formats/view_text.h"
#include "render/view/formula_text.h"
#include "render/view/named_formulas.h"

#include <stdlib.h>

enum {
    ABS_BOTH = FOLD_ABSX | FOLD_ABSY,
    ABSX_NEGY = FOLD_ABSX | FOLD_NEGY,
    ABSY_NEGY = FOLD_ABSY | FOLD_NEGY
};

typedef struct FractalType {
    int number, least_power, most_power;
    int before, after; // folds
} FractalType;

static const FractalType types[] = {
    {0, 2, 12, 0, 0},
    {1, 2, 5, ABS_BOTH, 0},
    {2, 2, 5, 0, ABS_BOTH},
    {3, 2, 5, 0, FOLD_ABSX},
    {4, 2, 2, FOLD_NEGY, 0},
    {4, 3, 3, FOLD_NEGX, 0}, // its cubic Mandelbar is -conj(z)^3
    {4, 4, 5, FOLD_NEGY, 0},
    {5, 2, 2, FOLD_NEGY, FOLD_ABSX},
    {6, 2, 2, ABSX_NEGY, 0},
    {7, 2, 2, ABSY_NEGY, 0},
    {8, 2, 2, ABSX_NEGY, FOLD_ABSX},
    {9, 2, 2, ABSY_NEGY, FOLD_ABSX},
    {10, 3, 3, FOLD_ABSX, ABSY_NEGY},
    {11, 3, 3, FOLD_ABSX, 0},
    {12, 3, 3, FOLD_ABSY, 0},
    {13, 3, 3, 0, FOLD_ABSY},
    {15, 4, 4, FOLD_ABSY, 0},
    {16, 4, 4, FOLD_ABSX, 0},
    {17, 4, 4, ABSX_NEGY, 0},
    {18, 4, 4, FOLD_ABSY, FOLD_ABSX},
    {19, 4, 4, FOLD_ABSX, FOLD_ABSX},
    {20, 4, 4, ABSX_NEGY, FOLD_ABSX},
    {21, 4, 4, 0, FOLD_ABSY},
    {22, 4, 4, FOLD_NEGY, FOLD_ABSX},
    {27, 5, 5, FOLD_ABSX, 0},
    {28, 5, 5, ABSX_NEGY, 0},
    {29, 5, 5, FOLD_NEGY, FOLD_ABSX},
    {30, 5, 5, FOLD_ABSX, ABSY_NEGY},
};

static bool has_power(const FractalType *type, int power)
{
    return power >= type->least_power && power <= type->most_power;
}

// A missing Power is the type's least.
static bool read_type(const Keys *keys, Formula *formula, Error *error)
{
    Field number_field = keys_find(keys, "FractalType");
    Field power_field = keys_find(keys, "Power");
    int number = 0;
    int power = 2;
    if (!field_int(number_field, 0, INT32_MAX, &number, error) ||
        !field_int(power_field, 0, INT32_MAX, &power, error))
        return false;
    for (const FractalType *type = types; type < types + SDL_arraysize(types); type++) {
        int wanted = field_present(power_field) ? power : type->least_power;
        bool is_plain_power = number == 0 && wanted >= FORMULA_MIN_POWER && wanted <= FORMULA_MAX_POWER;
        if (type->number == number && (has_power(type, wanted) || is_plain_power)) {
            formula->lines[0] = line_of_folded_power((FoldedPower){type->before, wanted, type->after});
            return true;
        }
    }
    return refuse_formula(error, number ? number_field.line : power_field.line,
                          "FractalType %d with power %d", number, power);
}

// A hybrid overrides the type.
static bool read_common(const Keys *keys, Formula *formula, bool *is_rounded, Error *error)
{
    Field use = keys_find(keys, "UseHybridFormula");
    Field hybrid = keys_find(keys, "HybridFormula");
    bool is_hybrid = false;
    *formula = formula_quadratic();
    if (!field_switch(use, &is_hybrid, error))
        return false;
    if (!is_hybrid)
        return read_type(keys, formula, error);
    keys_find(keys, "FractalType");
    keys_find(keys, "Power");
    return keys_require(hybrid, use, error) && kf_hybrid_read(hybrid, formula, is_rounded, error);
}

// Returns the type, or NULL if only a hybrid can say it.
static const FractalType *find_type(const Formula *formula, int *power)
{
    FoldedPower parts;
    if (formula->line_count > 1 || !line_as_folded_power(&formula->lines[0], &parts))
        return NULL;
    for (const FractalType *type = types; type < types + SDL_arraysize(types); type++) {
        if (type->before == parts.before && type->after == parts.after && has_power(type, parts.power)) {
            *power = parts.power;
            return type;
        }
    }
    return NULL;
}

static void write_common(Builder *out, const Formula *formula)
{
    if (!kf_hybrid_holds(formula))
        return;
    int power = 2;
    const FractalType *type = find_type(formula, &power);
    key_write_count(out, "FractalType", type ? (uint64_t)type->number : 0);
    key_write_count(out, "Power", (uint64_t)power);
    if (!formula_is_quadratic(formula))
        key_write_count(out, "UseHybridFormula", !type);
    if (!type) {
        builder_add(out, "HybridFormula: ");
        kf_hybrid_write(out, formula);
        builder_add(out, "\r\n");
    }
}

// The value of each common key is compared with what would be written for `exact`.
static bool common_keys_agree(const Keys *keys, const Formula *exact, bool *agree, Error *error)
{
    static const char *const names[] = {"FractalType", "Power", "UseHybridFormula", "HybridFormula"};
    Builder out = {0};
    write_common(&out, exact);
    char *written = builder_finish(&out, error);
    char *text = written ? text_decode(written, SDL_strlen(written), error) : NULL;
    Keys expected = {0};
    bool done = text && keys_read(&expected, text, error);
    *agree = true;
    for (size_t i = 0; done && i < SDL_arraysize(names); i++) {
        Field given = keys_find(keys, names[i]);
        *agree &= !field_present(given) || span_equal(given.value, keys_find(&expected, names[i]).value);
    }
    keys_release(&expected);
    free(text);
    free(written);
    return done;
}

// The native key is used only while the common ones agree with it, so that an edit to those takes effect.
bool kfr_formula_read(const Keys *keys, Reading *reading, Error *error)
{
    View *view = &reading->location.view;
    Field exact = keys_find(keys, "MandelscopeFormula");
    bool agree = false;
    bool is_rounded = false;
    if (!view_read_seed(view, (PointFields){keys_find(keys, "SeedR"), keys_find(keys, "SeedI")}, error) ||
        !view_read_formula(view, exact, error) ||
        (field_present(exact) && !common_keys_agree(keys, &view->formula, &agree, error)) ||
        (!agree && !read_common(keys, &view->formula, &is_rounded, error)))
        return false;
    if (field_present(exact) && !agree)
        left_out_add_text(&reading->left_out, "%s (the other keys give another formula)", exact.name);
    if (is_rounded)
        reading_note(reading, "a factor of its hybrid is rounded to 7 digits, so a deep view may differ");
    return true;
}

void kfr_formula_write(Builder *out, const View *view)
{
    write_common(out, &view->formula);
    if (view_has_seed(view)) {
        key_write_number(out, "SeedR", view->seed_re);
        key_write_number(out, "SeedI", view->seed_im);
    }
    if (!formula_is_quadratic(&view->formula))
        key_write(out, "MandelscopeFormula", formula_text(&view->formula).text);
}
