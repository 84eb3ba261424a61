// Text as the readers see it, and as the writers build it.
#pragma once

#include "render/base/error.h"

#include <stddef.h>

#define TEXT_MAX_MIB 32
#define TEXT_MAX_BYTES ((size_t)TEXT_MAX_MIB << 20)

// Turns bytes as people save them (UTF-8, UTF-16 or Latin-1; any line ends; typographic dashes, quotes and
// spaces) into UTF-8 whose only blanks are ' ' and '\n'. The caller frees it.
char *text_decode(const char *bytes, size_t size, Error *error);

// The same, but it keeps the typographic characters, as a caption or a file's name needs.
char *text_decode_prose(const char *bytes, size_t size, Error *error);

// Fails, naming TEXT_MAX_MIB.
bool text_too_long(Error *error);

// A borrowed piece of decoded text.
typedef struct Span {
    const char *at;
    size_t size;
} Span;

Span span_of(const char *text);
Span span_between(const char *from, const char *to);
Span span_trim(Span span);
bool span_equal(Span a, Span b); // these four ignore letter case
bool span_is(Span span, const char *word);
bool span_is_among(Span span, const char *words); // which are separated by blanks
bool span_starts_with(Span span, const char *word);
bool span_holds(Span span, char c);
bool span_only_of(Span span, const char *characters);
int span_count(Span span, char c);

// The value of exactly `digits` hexadecimal digits, which may be up to 7, or -1.
int32_t span_hexadecimal(Span span, size_t digits);

// Takes from `rest` all before the first `separator`, and drops the separator.
Span span_cut(Span *rest, char separator);

// Takes the next word from `rest`; it is empty at the end.
Span span_word(Span *rest);

// Copies any bytes as one line of valid UTF-8, cut between characters to fit. Returns whether all of it fits.
bool text_copy_line(char *out, size_t capacity, Span bytes);

// The start of a span on one line, to quote in a message.
typedef struct Excerpt {
    char text[48];
} Excerpt;

Excerpt span_excerpt(Span span);

// Text that grows. Start it zeroed. A failure is reported once, by builder_finish.
typedef struct Builder {
    char *text;
    size_t size, capacity;
    bool failed;
} Builder;

void builder_add(Builder *builder, const char *format, ...) SDL_PRINTF_VARARG_FUNC(2);
void builder_add_span(Builder *builder, Span span);

// The text, which the caller frees.
char *builder_finish(Builder *builder, Error *error);
