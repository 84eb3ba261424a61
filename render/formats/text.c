#include "render/formats/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

Span span_between(const char *from, const char *to)
{
    return (Span){from, (size_t)(to - from)};
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\n';
}

static Span trim_start(Span span)
{
    while (span.size && is_blank(*span.at))
        span = (Span){span.at + 1, span.size - 1};
    return span;
}

Span span_trim(Span span)
{
    span = trim_start(span);
    while (span.size && is_blank(span.at[span.size - 1]))
        span.size--;
    return span;
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool span_equal(Span a, Span b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (lower_case(a.at[i]) != lower_case(b.at[i]))
            return false;
    return true;
}

bool span_is(Span span, const char *word)
{
    return span_equal(span, span_of(word));
}

bool span_is_among(Span span, const char *words)
{
    for (Span rest = span_of(words); rest.size;)
        if (span_equal(span, span_word(&rest)))
            return true;
    return false;
}

bool span_starts_with(Span span, const char *word)
{
    for (size_t i = 0; word[i]; i++)
        if (i == span.size || lower_case(span.at[i]) != lower_case(word[i]))
            return false;
    return true;
}

bool span_holds(Span span, char c)
{
    return span.size && memchr(span.at, c, span.size);
}

bool span_only_of(Span span, const char *characters)
{
    for (size_t i = 0; i < span.size; i++)
        if (!strchr(characters, span.at[i]))
            return false;
    return true;
}

int span_count(Span span, char c)
{
    int count = 0;
    for (size_t i = 0; i < span.size; i++)
        count += span.at[i] == c;
    return count;
}

int32_t span_hexadecimal(Span span, size_t digits)
{
    char text[8] = "";
    if (span.size != digits || !span_only_of(span, "0123456789abcdefABCDEF"))
        return -1;
    memcpy(text, span.at, digits);
    return (int32_t)strtol(text, NULL, 16);
}

Span span_cut(Span *rest, char separator)
{
    if (rest->size == 0)
        return *rest;
    const char *end = rest->at + rest->size;
    const char *found = memchr(rest->at, separator, rest->size);
    Span piece = span_between(rest->at, found ? found : end);
    *rest = span_between(found ? found + 1 : end, end);
    return piece;
}

Span span_word(Span *rest)
{
    *rest = trim_start(*rest);
    Span word = {rest->at, 0};
    while (word.size < rest->size && !is_blank(word.at[word.size]))
        word.size++;
    if (word.size)
        *rest = (Span){rest->at + word.size, rest->size - word.size};
    return word;
}

Excerpt span_excerpt(Span span)
{
    Excerpt excerpt;
    if (!text_copy_line(excerpt.text, sizeof excerpt.text - strlen("..."), span_trim(span)))
        SDL_strlcat(excerpt.text, "...", sizeof excerpt.text);
    return excerpt;
}

// Makes room for `size` more bytes and a terminator.
static bool reserve(Builder *builder, size_t size)
{
    if (!builder->failed && builder->size + size >= builder->capacity) {
        builder->capacity = 2 * builder->size + size + 256;
        char *text = realloc(builder->text, builder->capacity);
        builder->failed = !text;
        builder->text = text ? text : builder->text;
    }
    return !builder->failed;
}

void builder_add(Builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    builder->failed |= size < 0;
    if (!reserve(builder, (size_t)size))
        return;
    va_start(arguments, format);
    builder->size += (size_t)vsnprintf(builder->text + builder->size, (size_t)size + 1, format, arguments);
    va_end(arguments);
}

void builder_add_span(Builder *builder, Span span)
{
    if (span.size && reserve(builder, span.size)) {
        memcpy(builder->text + builder->size, span.at, span.size);
        builder->size += span.size;
    }
}

char *builder_finish(Builder *builder, Error *error)
{
    if (!reserve(builder, 0)) {
        free(builder->text);
        error_no_memory(error, "the text");
        return NULL;
    }
    builder->text[builder->size] = 0;
    return builder->text;
}
