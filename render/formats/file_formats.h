// Tells which format a file or a pasted text is in.
#pragma once

#include "render/formats/entry_readers.h"

#define NO_ENTRIES_TEXT "only a .par, a .upr or a .ugr has entries to pick from"

typedef struct FileFormat {
    const char *extension;
    bool (*read)(Reading *reading, Error *error);
    bool is_palette;
    const EntryReader *entries; // NULL unless it has named entries
} FileFormat;

const FileFormat *format_of_path(const char *path); // NULL for no path, or an unknown extension
const FileFormat *format_of(const char *path, const char *text);

// These fail, naming the format, if the extension or a line of the text is that of one which is not read.
bool check_extension_is_not_foreign(const char *path, Error *error);
bool check_text_is_not_foreign(const char *text, Error *error);

// Blanks the marks that forums and chats put around code.
void blank_markup(char *text);
