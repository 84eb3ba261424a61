// The compressed entries of Ultra Fractal's files.
#pragma once

#include "render/formats/par_entries.h"

bool entry_is_packed(const Entry *entry);

// The text of its body, decoded and without comments. The caller frees it.
char *entry_unpack(const Entry *entry, Error *error);
