#include "render/formats/kfr_keys.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KEY_SIZE = 64, LONG_NUMBER = 12 };

static const char number_characters[] = "0123456789+-.,eE \n\\";
static const char name_characters[] = "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

static bool starts_as_number(Span span)
{
    return span.size && strchr("0123456789+-.", *span.at);
}

// Whether a line with no key holds more of the number above. One that only starts as a long number counts
// too, so that it is refused rather than dropped.
static bool continues_number(Span line)
{
    if (line.size > 1 && span_only_of(line, "-+. "))
        return false;
    return span_only_of((Span){line.at, SDL_min(line.size, LONG_NUMBER)}, number_characters);
}

// Whether the line right under a long number starts as its last digits or its exponent would, whatever
// follows.
static bool may_end_number(Span number, Span line)
{
    Span gap = span_between(number.at + number.size, line.at);
    size_t skipped = span_starts_with(line, "e");
    return number.size >= LONG_NUMBER && starts_as_number(number) && span_count(gap, '\n') == 1 &&
           skipped < line.size && (SDL_isdigit(line.at[skipped]) || (skipped && strchr("+-", line.at[1])));
}

// Drops a comment after a number, and quotes around one.
static Span bare_value(Span value)
{
    value = span_trim(value);
    bool quoted = value.size > 2 && *value.at == '"' && value.at[value.size - 1] == '"';
    Span inner = quoted ? (Span){value.at + 1, value.size - 2} : value;
    inner = span_trim(span_cut(&inner, '#'));
    return starts_as_number(inner) && span_only_of(inner, number_characters) ? inner : value;
}

// A key is letters, or words such as Fractadyne's upp_log2.
static bool split_line(Span line, KeyLine *result)
{
    size_t size = 0;
    while (size < line.size && size < MAX_KEY_SIZE && line.at[size] != ':' && line.at[size] != '=')
        size++;
    if (size == line.size || size == MAX_KEY_SIZE)
        return false;
    result->key = span_trim((Span){line.at, size});
    result->value = bare_value((Span){line.at + size + 1, line.size - size - 1});
    return result->key.size && SDL_isalpha((unsigned char)*result->key.at) &&
           span_only_of(result->key, span_holds(result->key, '_') ? name_characters
                                                                  : name_characters + strlen("_0123456789"));
}

static KeyLine *find_line(const Keys *keys, Span key)
{
    for (int i = 0; i < keys->count; i++)
        if (span_equal(keys->lines[i].key, key))
            return &keys->lines[i];
    return NULL;
}

// A value in words gives way to a number, as the subject line "Re: a fine spiral" must.
static bool keep(Keys *keys, KeyLine next, Error *error)
{
    KeyLine *same = find_line(keys, next.key);
    if (!same)
        keys->lines[keys->count++] = next;
    else if (!starts_as_number(same->value))
        *same = next;
    else if (starts_as_number(next.value) && !span_equal(same->value, next.value))
        return error_set(error, ERROR_BAD_INPUT, "line %d: %s was given another value on line %d", next.line,
                         span_excerpt(next.key).text, same->line);
    return true;
}

// Extends a value over the lines that follow it, and counts them.
static void take_wrapped(KeyLine *key, Span *rest, int *line)
{
    while (rest->size) {
        Span ahead = *rest;
        Span text = span_trim(span_cut(&ahead, '\n'));
        if (!continues_number(text) && !may_end_number(key->value, text))
            return;
        if (text.size)
            key->value = span_between(key->value.at, text.at + text.size);
        *rest = ahead;
        ++*line;
    }
}

bool keys_read(Keys *keys, const char *text, Error *error)
{
    *keys = (Keys){.lines = calloc(MAX_KEY_LINES, sizeof *keys->lines)};
    if (!keys->lines)
        return error_no_memory(error, "the file's keys");
    Span rest = span_of(text);
    for (int line = 1, seen = 0; rest.size; line++) {
        KeyLine next = {.line = line};
        if (!split_line(span_trim(span_cut(&rest, '\n')), &next))
            continue;
        if (++seen > MAX_KEY_LINES)
            return error_set(error, ERROR_BAD_INPUT, "line %d: more keys than the limit of %d", line,
                             MAX_KEY_LINES);
        take_wrapped(&next, &rest, &line);
        next.value = span_trim(next.value);
        if (!keep(keys, next, error))
            return false;
    }
    return true;
}

void keys_release(Keys *keys)
{
    free(keys->lines);
}

Field keys_find_even_empty(const Keys *keys, const char *name)
{
    KeyLine *found = find_line(keys, span_of(name));
    if (found)
        found->is_used = true;
    return found ? (Field){name, found->value, found->line} : (Field){.name = name};
}

Field keys_find(const Keys *keys, const char *name)
{
    Field field = keys_find_even_empty(keys, name);
    return field.value.size ? field : (Field){.name = name};
}

bool keys_require(Field field, Field because, Error *error)
{
    return field_present(field) || !field_present(because) ||
           error_set(error, ERROR_BAD_INPUT, "line %d: %s is given, but %s is missing", because.line,
                     because.name, field.name);
}

void key_write(Builder *out, const char *name, const char *value)
{
    builder_add(out, "%s: %s\r\n", name, value);
}

void key_write_count(Builder *out, const char *name, uint64_t value)
{
    builder_add(out, "%s: %" PRIu64 "\r\n", name, value);
}

void key_write_number(Builder *out, const char *name, double value)
{
    key_write(out, name, decimal_of_double(value).text);
}
