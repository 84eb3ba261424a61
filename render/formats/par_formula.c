// The formula and the seed of an entry of a Fractint .par.
#include "render/formats/par.h"

#include "render/formats/view_text.h"
#include "render/view/named_formulas.h"

#include <math.h>

enum { POWER_IN_PARAMS = 0, MOST_PARAMS = 10 };

static const ParType types[] = {
    {"mandel mandelfp", 0, 2, NULL, false},
    {"julia juliafp", 0, 2, "0.3/0.6", false},
    {"mandel4 mandel4fp", 0, 4, NULL, false},
    {"julia4 julia4fp", 0, 4, "0.6/0.55", false},
    {"manzpower", 0, POWER_IN_PARAMS, NULL, false},
    {"julzpower", 0, POWER_IN_PARAMS, "0.3/0.6", false},
    {"burning-ship", FOLD_ABSX | FOLD_ABSY, POWER_IN_PARAMS, NULL, true},
};

const ParType *par_type(const ParEntry *entry)
{
    for (size_t i = 0; i < SDL_arraysize(types); i++)
        if (!field_present(entry->type) || span_is_among(entry->type.value, types[i].names))
            return &types[i];
    return NULL;
}

// The two numbers from `first` on. Those that are missing are left alone.
static bool read_pair(Field field, int first, PlanePoint *point, Error *error)
{
    Field parts[MOST_PARAMS];
    return field.value.size == 0 ||
           (field_split(field, '/', 1, MOST_PARAMS, parts, error) &&
            field_real(parts[first], -VIEW_MAX_MODULUS, VIEW_MAX_MODULUS, &point->re, error) &&
            field_real(parts[first + 1], -VIEW_MAX_MODULUS, VIEW_MAX_MODULUS, &point->im, error));
}

static bool read_power(const ParEntry *entry, const ParType *type, int *power, Error *error)
{
    PlanePoint exponent = {type->power ? type->power : 2, 0};
    if (type->power == POWER_IN_PARAMS && !read_pair(entry->params, 2, &exponent, error))
        return false;
    return read_whole_power(exponent, entry->type, entry->params.line, power, error);
}

// Fractint starts at z = c + offset, which is one step on from a root of the offset. With initorbit it starts
// at that point plus the offset, and with inside=bof60 or bof61 at the offset.
static bool read_seed(const ParEntry *entry, const ParType *type, ParFormula *formula, Error *error)
{
    PlanePoint offset = {0, 0};
    PlanePoint start = {0, 0};
    bool has_start = field_present(entry->init_orbit) && !span_starts_with(entry->init_orbit.value, "p");
    if (!read_pair(entry->params, 0, &offset, error) ||
        (has_start && !read_pair(entry->init_orbit, 0, &start, error)))
        return false;
    if (type->power != POWER_IN_PARAMS && span_is_among(entry->inside.value, "bof60 bof61")) {
        formula->seed = offset;
    } else if (has_start) {
        formula->seed = (PlanePoint){start.re + offset.re, start.im + offset.im};
    } else {
        formula->seed = seed_of_offset(offset, formula->parts.power);
    }
    if (fmax(fabs(formula->seed.re), fabs(formula->seed.im)) > VIEW_MAX_MODULUS)
        return field_fail(entry->init_orbit, error, "is too far out");
    return !type->folds || (formula->seed.re == 0 && formula->seed.im == 0) ||
           refuse_formula(error, entry->type.line, "type=%s with an offset (params, initorbit)", type->names);
}

static bool check_plane(const ParEntry *entry, Error *error)
{
    Span rest = entry->invert.value;
    Span radius = span_cut(&rest, '/');
    Decimal decimal;
    if (entry->invert.value.size &&
        (decimal_scan(radius.at, radius.size, DECIMAL_REAL, &decimal) || decimal.digits))
        return refuse_formula(error, entry->invert.line, "drawn in an inverted plane (invert)");
    if (span_is(entry->passes.value, "o"))
        return refuse_formula(error, entry->passes.line, "drawn as orbits (passes=o)");
    if (field_present(entry->three_d) && !span_starts_with(entry->three_d.value, "n"))
        return refuse_formula(error, entry->three_d.line, "drawn as a landscape (3d)");
    return true;
}

bool par_read_formula(const ParEntry *entry, ParFormula *formula, Error *error)
{
    const ParType *type = par_type(entry);
    if (!type)
        return refuse_formula(error, entry->type.line, "type=%s", span_excerpt(entry->type.value).text);
    *formula = (ParFormula){.parts.before = type->folds};
    return read_power(entry, type, &formula->parts.power, error) &&
           (type->julia_constant || read_seed(entry, type, formula, error)) && check_plane(entry, error);
}
