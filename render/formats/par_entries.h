// The syntax that .par, .upr and .ugr share: `name { key=value ... }`, with comments after ';'.
#pragma once

#include "render/formats/field.h"

// A place in a text, and its line.
typedef struct Cursor {
    Span rest;
    int line;
} Cursor;

// Takes `size` bytes.
Span cursor_take(Cursor *cursor, size_t size);

// Removes comments, and joins each line that ends in a backslash to the next. Words keep their line numbers.
void strip_comments(char *text);

typedef struct Entry {
    Span name;
    Cursor body;
    bool closed; // false where the text ends inside it
} Entry;

// Passes over formulas and comments. False after the last.
bool entry_next(Cursor *cursor, Entry *entry);

// Finds the first entry of that name, in any letter case, or else the only one with that word in its name.
// "#3" is the third.
bool entry_find(Cursor text, const char *name, Entry *entry, Error *error);

bool entry_check_closed(const Entry *entry, Error *error);

typedef struct KeyValue {
    Span key;
    Span value; // without its quotes, and with any pieces wrapped onto later lines; `at` is NULL with no '='
    int line;
} KeyValue;

// False after the last.
bool pair_next(Cursor *body, KeyValue *pair);
