// The entries of a .par, .upr or .ugr, read once to be listed.
#pragma once

#include "render/formats/location.h"

// From the least fit to open unasked to the most.
typedef enum EntryKind {
    ENTRY_EMPTY,   // no view and no colours
    ENTRY_PALETTE, // colours alone
    ENTRY_REFUSED, // a picture that cannot be drawn
    ENTRY_LOCATION,
} EntryKind;

typedef struct EntryName {
    char text[200];
} EntryName;

// It does not change once it is open, so several threads may use it.
typedef struct EntryList EntryList;

EntryList *entry_list_open(const char *path, Error *error);
void entry_list_close(EntryList *list); // accepts NULL

int entry_list_count(const EntryList *list);
EntryName entry_list_name(const EntryList *list, int index);

// By a quick look, so entry_list_read may still refuse it.
EntryKind entry_list_kind(const EntryList *list, int index);

// The one that location_load takes for this `entry`, or -1.
int entry_list_find(const EntryList *list, const char *entry);

// Whether its name holds each of the words, in any letter case.
bool entry_list_matches(const EntryList *list, int index, const char *words);

// As location_load. The second gives no notices.
bool entry_list_load(const EntryList *list, int index, Location *location, Error *error);
bool entry_list_read(const EntryList *list, int index, Location *location, Error *error);
