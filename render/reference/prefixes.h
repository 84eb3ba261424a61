// The skips from the critical point, of ever greater length. After a point z very near 0, an orbit follows
// its own start again, z^2 away, for as long as such a skip is linear in z^2. That stretch is a repeat.
#pragma once

#include "render/reference/orbit_points.h"

enum { SHORTEST_REPEAT = 64 };

typedef struct Prefix {
    SkipTerms terms;
    int32_t scale; // the larger exponent of its errors
} Prefix;

// Made on demand from an orbit that starts at index 0. Start it with prefixes_init.
typedef struct Prefixes {
    Prefix *list;     // by length
    int32_t *periods; // those of the list that end far nearer to 0 than any point before
    int32_t count, period_count, capacity;

    Prefix growing;
    int32_t end; // the point where `growing` ends
    Wide least;
    int32_t dip_exponent; // no point with a larger exponent starts a repeat
} Prefixes;

void prefixes_init(Prefixes *prefixes);
void prefixes_free(Prefixes *prefixes);

// Finds the longest repeat from the orbit's last point; its length is 0 if there is none. The result depends
// on the points alone.
bool prefixes_find_repeat(Prefixes *prefixes, const Orbits *orbits, uint64_t longest, SkipTerms *repeat,
                          Error *error);
