#include "render/reference/orbit_points.h"

#include "render/base/platform.h"
#include "render/reference/reference_settings.h"

#include <SDL_stdinc.h>
#include <stdlib.h>

enum {
    SMALL_BYTES = 64 << 20,  // for which no card is asked
    BYTES_PER_REPEAT = 1024, // it has a skip in several stages
    MOST_POINTS = INT32_MAX - 65536,
};

Orbits orbits_make(uint64_t limit)
{
    uint64_t memory = platform_physical_memory();
    return (Orbits){.most_bytes = memory ? memory / 4 * 3 : UINT64_MAX, .limit = limit};
}

void orbits_free(Orbits *orbits)
{
    free(orbits->points);
    free(orbits->tiny_points);
    free(orbits->repeats);
}

static void ask_cards(Orbits *orbits)
{
    uint64_t room = reference_settings_card_memory();
    orbits->goes_to_card = false;
    orbits->is_bound_by_card = room < orbits->most_bytes;
    orbits->most_bytes = SDL_min(orbits->most_bytes, room);
}

static bool grow_points(Orbits *orbits, Error *error)
{
    double each =
        ORBIT_BYTES_PER_POINT + (double)orbits->repeat_count * BYTES_PER_REPEAT / (orbits->count + 1.0);
    if (orbits->goes_to_card && orbits->count * each > SMALL_BYTES)
        ask_cards(orbits);
    double most = fmin((double)orbits->most_bytes / each, MOST_POINTS);
    int32_t capacity = (int32_t)fmin(orbits->capacity * 2.0 + 4096, most);
    Complex *points =
        capacity > orbits->count ? realloc(orbits->points, (size_t)capacity * sizeof *points) : NULL;
    if (!points)
        return error_set(
            error, ERROR_RUNNING,
            "the reference orbit does not fit in %s: it needs over %.3g GB, and up to %.3g GB at "
            "this iteration limit%s",
            orbits->is_bound_by_card ? "the card's free memory" : "memory", orbits->count * 1e-9 * each,
            (double)orbits->limit * 1e-9 * ORBIT_BYTES_PER_POINT,
            orbits->is_bound_by_card ? "; try --devices cpu" : "");
    orbits->points = points;
    orbits->capacity = capacity;
    return true;
}

// Returns the list with room for one more item, or NULL.
static void *with_room(void *list, int32_t count, int32_t *capacity, size_t item_bytes, Error *error)
{
    if (count < *capacity)
        return list;
    size_t larger = SDL_min((size_t)count * 2 + 64, MOST_POINTS);
    list = realloc(list, larger * item_bytes);
    if (list)
        *capacity = (int32_t)larger;
    else
        error_no_memory(error, "the reference orbit");
    return list;
}

static bool add_entry(Orbits *orbits, Complex entry, Error *error)
{
    if (orbits->count == orbits->capacity && !grow_points(orbits, error))
        return false;
    orbits->points[orbits->count++] = entry;
    return true;
}

bool orbits_add_point(Orbits *orbits, Wide z, Error *error)
{
    if (z.exponent < TINY_EXPONENT + 1 && z.exponent != WIDE_ZERO) {
        TinyPoint *list =
            with_room(orbits->tiny_points, orbits->tiny_count, &orbits->tiny_capacity, sizeof *list, error);
        if (!list)
            return false;
        orbits->tiny_points = list;
        list[orbits->tiny_count++] =
            (TinyPoint){{{z.mantissa.re}, {z.mantissa.im}, z.exponent}, orbits->count};
    }
    return add_entry(orbits, wide_at(z, 0), error);
}

bool orbits_add_repeat(Orbits *orbits, const SkipTerms *terms, Error *error)
{
    Repeat repeat = {*terms, orbits->count - 1};
    Repeat *list =
        with_room(orbits->repeats, orbits->repeat_count, &orbits->repeat_capacity, sizeof *list, error);
    if (!list)
        return false;
    orbits->repeats = list;
    list[orbits->repeat_count++] = repeat;
    return add_entry(orbits, complex_make(NAN, NAN), error) && add_entry(orbits, complex_make(1, 1), error);
}

bool orbits_add_padding(Orbits *orbits, Error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < ORBIT_PADDING; i++)
        ok = add_entry(orbits, complex_make(NAN, NAN), error);
    return ok;
}

bool orbits_add_copy(Orbits *orbits, const Orbits *from, int32_t first, int32_t last, Error *error)
{
    bool ok = true;
    for (int32_t i = first; ok && i <= last; i = orbits_next_point(from, i)) {
        const Repeat *repeat = i < last ? orbits_repeat_at(from, i) : NULL;
        ok = orbits_add_point(orbits, orbits_at(from, i), error) &&
             (!repeat || orbits_add_repeat(orbits, &repeat->terms, error));
    }
    return ok;
}

void orbits_link_repeat(Orbits *orbits, int32_t index, int32_t skip)
{
    orbits->points[index + 2] = complex_make(1 + (skip >> LINK_BITS), 1 + (skip & ((1 << LINK_BITS) - 1)));
}

static int compare_index(const void *index, const void *repeat)
{
    return *(const int32_t *)index - ((const Repeat *)repeat)->index;
}

const Repeat *orbits_find_repeat(const Orbits *orbits, int32_t index)
{
    return orbits->repeat_count == 0 ? NULL
                                     : bsearch(&index, orbits->repeats, (size_t)orbits->repeat_count,
                                               sizeof(Repeat), compare_index);
}
