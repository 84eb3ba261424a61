// The readers of the formats that hold named entries: .par, .upr and .ugr.
#pragma once

#include "render/formats/entry_list.h"
#include "render/formats/par_entries.h"
#include "render/formats/text_readers.h"

typedef struct EntryReader {
    EntryKind (*kind_of)(const Entry *entry, bool colours_only); // quick, and reads no other file
    bool (*read)(const Entry *entry, Reading *reading, Error *error);
} EntryReader;

extern const EntryReader par_entries, upr_entries, ugr_entries;

// Reads the entry that was asked for, or else the first of the best kind.
bool entries_read(const EntryReader *reader, Reading *reading, Error *error);

// A gradient's stops lie on a ring of this many places.
enum { UGR_RING_SIZE = 400 };

static inline Srgb ugr_colour(uint64_t value)
{
    return (Srgb){(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16)};
}
