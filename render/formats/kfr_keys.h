// The `Key: value` lines of a .kfr, .kfp or .fdn.
#pragma once

#include "render/formats/field.h"

enum { MAX_KEY_LINES = 2000 };

typedef struct KeyLine {
    Span key;
    Span value; // with the lines that it was wrapped onto
    int line;
    bool is_used; // it has been looked up
} KeyLine;

typedef struct Keys {
    KeyLine *lines;
    int count;
} Keys;

// Also takes `Key = value`, and skips lines that are neither. Fails when a key has two different numbers.
// The result borrows the text; release it even after a failure.
bool keys_read(Keys *keys, const char *text, Error *error);
void keys_release(Keys *keys);

// In any letter case. An empty value counts as absent, except where a default would mislead. Both mark the
// key as used.
Field keys_find(const Keys *keys, const char *name);
Field keys_find_even_empty(const Keys *keys, const char *name);

// Fails when `because` is present and `field` is not.
bool keys_require(Field field, Field because, Error *error);

// Adds one line with the CRLF that Kalles Fraktaler needs.
void key_write(Builder *out, const char *name, const char *value);
void key_write_count(Builder *out, const char *name, uint64_t value);
void key_write_number(Builder *out, const char *name, double value);
