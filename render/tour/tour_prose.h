// The strings of a tour that must reach it as they were typed: captions, names and whole locations.
//
// Other text is read as people paste it, with its quotes and dashes made plain and its numbers repaired. So
// these strings are lifted out first, and a mark is left in the place of each.
#pragma once

#include "render/formats/toml_text.h"

typedef struct TourProse {
    TomlDocument *document; // with the marks
    Builder strings;        // each with its terminator; a mark holds an offset into them
} TourProse;

// Call tour_prose_close afterwards, whatever happened.
bool tour_prose_open(TourProse *prose, const char *bytes, size_t size, Error *error);
void tour_prose_close(TourProse *prose);

// The string that a value stands for, which is the value itself unless it is a mark.
const char *tour_prose_text(const TourProse *prose, const char *value);
