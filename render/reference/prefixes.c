#include "render/reference/prefixes.h"

#include <stdlib.h>

enum {
    // A repeat is nonlinear in z^2 by under 2^-LINEAR_BITS. So the prefix's terms, with A corrected to first
    // order, are the repeat's. And a sample for which they fail, by q or by dc, is so much farther than z^2
    // from the orbit that rebasing costs it no precision: it never needs the points in between.
    LINEAR_BITS = 28,
    PERIOD_BITS = 4, // a period ends this far below every earlier point
    SCALE_STEP = 2,  // between prefixes that are kept
};

void prefixes_init(Prefixes *prefixes)
{
    *prefixes = (Prefixes){.growing.terms = terms_of_point(wide_zero()),
                           .end = 1,
                           .least = wide_one(),
                           .dip_exponent = -LINEAR_BITS / 2};
}

void prefixes_free(Prefixes *prefixes)
{
    free(prefixes->list);
    free(prefixes->periods);
}

static bool keep(Prefixes *prefixes, const Prefix *prefix, bool is_period, Error *error)
{
    int32_t count = prefixes->count;
    if (prefix->terms.length < SHORTEST_REPEAT ||
        (count > 0 && prefixes->list[count - 1].terms.length == prefix->terms.length))
        return true;
    if (count == prefixes->capacity) {
        size_t capacity = (size_t)count * 2 + 64;
        Prefix *list = realloc(prefixes->list, capacity * sizeof *list);
        prefixes->list = list ? list : prefixes->list;
        int32_t *periods = realloc(prefixes->periods, capacity * sizeof *periods);
        prefixes->periods = periods ? periods : prefixes->periods;
        if (!list || !periods)
            return error_no_memory(error, "the reference orbit");
        prefixes->capacity = (int32_t)capacity;
    }
    if (count == 0)
        prefixes->dip_exponent = -(LINEAR_BITS + prefix->scale) / 2;
    if (is_period)
        prefixes->periods[prefixes->period_count++] = count;
    prefixes->list[prefixes->count++] = *prefix;
    return true;
}

static bool grow(Prefixes *prefixes, const Orbits *orbits, Error *error)
{
    Prefix before = prefixes->growing;
    Prefix *growing = &prefixes->growing;
    SkipTerms next = orbits_terms_at(orbits, prefixes->end);
    terms_extend(&growing->terms, &next, next.length == 1);
    growing->scale = exponent_max(growing->terms.errors.q.exponent, growing->terms.errors.dc.exponent);
    prefixes->end = orbits_next_point(orbits, prefixes->end);

    int32_t kept_scale = prefixes->count > 0 ? prefixes->list[prefixes->count - 1].scale : -SCALE_STEP;
    if (growing->scale >= kept_scale + SCALE_STEP && !keep(prefixes, &before, false, error))
        return false;
    Wide z = orbits_at(orbits, prefixes->end);
    bool is_period = wide_is_below(z, prefixes->least, -PERIOD_BITS);
    if (wide_is_below(z, prefixes->least, 0))
        prefixes->least = z;
    return !is_period || keep(prefixes, growing, true, error);
}

bool prefixes_find_repeat(Prefixes *prefixes, const Orbits *orbits, uint64_t longest, SkipTerms *repeat,
                          Error *error)
{
    int32_t last = orbits->count - 1;
    Wide z = orbits_at(orbits, last);
    Wide square = wide_product(z, z);
    int32_t most_scale = -LINEAR_BITS - square.exponent - 2;
    while (prefixes->end < last && prefixes->growing.scale <= most_scale) {
        if (!grow(prefixes, orbits, error))
            return false;
    }
    int32_t usable = 0;
    for (int32_t high = prefixes->count; usable < high;) {
        int32_t middle = usable + (high - usable) / 2;
        if (prefixes->list[middle].scale <= most_scale && prefixes->list[middle].terms.length <= longest)
            usable = middle + 1;
        else
            high = middle;
    }
    repeat->length = 0;
    if (usable == 0)
        return true;
    *repeat = prefixes->list[usable - 1].terms;
    Complex twice_x = wide_at(wide_twice(square), -repeat->errors.q.exponent);
    repeat->a.mantissa =
        complex_fma(repeat->a.mantissa, complex_multiply(repeat->series[0], twice_x), repeat->a.mantissa);
    repeat->a = wide_normalise(repeat->a);
    repeat->z = z;
    return true;
}
