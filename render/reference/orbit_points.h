// The stored points of reference orbits.
#pragma once

#include "render/base/error.h"
#include "render/reference/skip_terms.h"

// A stretch that is not stored, since it follows the start of the orbit again: see prefixes.h. The point that
// it starts from is followed by the entries that method.h describes, and then by the point where it ends.
typedef struct Repeat {
    SkipTerms terms;
    int32_t index;
} Repeat;

// With its share of the tables. A card needs about as much, for its copies in floats and in pairs.
enum { ORBIT_BYTES_PER_POINT = 48 };

// The points of one or two orbits, each followed by its padding.
typedef struct Orbits {
    Complex *points;
    TinyPoint *tiny_points;
    Repeat *repeats;
    int32_t count, tiny_count, repeat_count;
    int32_t capacity, tiny_capacity, repeat_capacity;
    uint64_t most_bytes;   // for the points and the tables that will be made of them
    bool goes_to_card;     // so its free memory is yet to be asked for, once there are many points
    bool is_bound_by_card; // rather than by the host
    uint64_t limit;        // only for the message when they do not fit
} Orbits;

// Empty, with a budget from the machine's memory.
Orbits orbits_make(uint64_t limit);
void orbits_free(Orbits *orbits);

bool orbits_add_point(Orbits *orbits, Wide z, Error *error);
bool orbits_add_repeat(Orbits *orbits, const SkipTerms *terms, Error *error); // from the last point
bool orbits_add_padding(Orbits *orbits, Error *error);

// Adds the entries from `first` to `last` of `from`, which may be `orbits` itself.
bool orbits_add_copy(Orbits *orbits, const Orbits *from, int32_t first, int32_t last, Error *error);

// Tells samples that come to a repeat one step at a time which skip crosses it.
void orbits_link_repeat(Orbits *orbits, int32_t index, int32_t skip);

const Repeat *orbits_find_repeat(const Orbits *orbits, int32_t index);

static inline Wide orbits_at(const Orbits *orbits, int32_t index)
{
    return orbit_wide(orbits->points, orbits->tiny_points, orbits->tiny_count, index);
}

// The repeat that starts at a point, or NULL.
static inline const Repeat *orbits_repeat_at(const Orbits *orbits, int32_t index)
{
    return index + 1 < orbits->count && isnan(orbits->points[index + 1].re)
               ? orbits_find_repeat(orbits, index)
               : NULL;
}

static inline int32_t orbits_next_point(const Orbits *orbits, int32_t index)
{
    return index + (orbits_repeat_at(orbits, index) ? REPEAT_ENTRIES : 1);
}

// What leads from a point to the next.
static inline SkipTerms orbits_terms_at(const Orbits *orbits, int32_t index)
{
    const Repeat *repeat = orbits_repeat_at(orbits, index);
    return repeat ? repeat->terms : terms_of_point(orbits_at(orbits, index));
}
