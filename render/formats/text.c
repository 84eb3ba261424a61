#include "render/formats/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SOFT_HYPHEN = 0xad,
    DROPPED = 0x110000, // in place of a character that has no width
};

typedef enum Encoding { UTF8, UTF16_LITTLE, UTF16_BIG } Encoding;

typedef struct Decoder {
    const uint8_t *at, *end;
    Encoding encoding;
} Decoder;

static Encoding guess_encoding(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return UTF8;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || bytes[1] == 0)
        return UTF16_LITTLE;
    return (bytes[0] == 0xfe && bytes[1] == 0xff) || bytes[0] == 0 ? UTF16_BIG : UTF8;
}

static uint32_t next_unit(Decoder *decoder)
{
    if (decoder->end - decoder->at < 2) {
        decoder->at = decoder->end;
        return DROPPED;
    }
    uint32_t first = *decoder->at++;
    uint32_t second = *decoder->at++;
    return decoder->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static uint32_t next_utf16(Decoder *decoder)
{
    uint32_t high = next_unit(decoder);
    if (high < 0xd800 || high > 0xdfff)
        return high;
    Decoder ahead = *decoder;
    uint32_t low = next_unit(&ahead);
    if (high > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return '?';
    *decoder = ahead;
    return 0x10000 + ((high - 0xd800) << 10 | (low - 0xdc00));
}

// A byte that starts no valid sequence is taken as Latin-1.
static uint32_t next_utf8(Decoder *decoder)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = *decoder->at++;
    int more = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : lead >= 0xc0 ? 1 : 0;
    if (more == 0 || decoder->end - decoder->at < more)
        return lead;
    uint32_t code = lead & (0x3fU >> more);
    for (int i = 0; i < more; i++) {
        if ((decoder->at[i] & 0xc0) != 0x80)
            return lead;
        code = code << 6 | (decoder->at[i] & 0x3fU);
    }
    if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return lead;
    decoder->at += more;
    return code;
}

// 0x91 to 0x97 are Windows-1252's quotes and dashes.
static uint32_t plain_form(uint32_t code)
{
    static const struct {
        uint32_t first, last, plain;
    } forms[] = {
        {'\n', '\n', '\n'},        {'\r', '\r', '\n'},
        {0x01, 0x1f, ' '},         {0x91, 0x92, '\''},
        {0x93, 0x94, '"'},         {0x96, 0x97, '-'},
        {0x7f, 0xa0, ' '},         {SOFT_HYPHEN, SOFT_HYPHEN, DROPPED},
        {0x2000, 0x200a, ' '},     {0x200b, 0x200f, DROPPED},
        {0x2010, 0x2015, '-'},     {0x2018, 0x2019, '\''},
        {0x201c, 0x201d, '"'},     {0x2028, 0x2029, '\n'},
        {0x202a, 0x202e, DROPPED}, {0x202f, 0x202f, ' '},
        {0x2060, 0x2069, DROPPED}, {0x2212, 0x2212, '-'},
        {0x3000, 0x3000, ' '},     {0xfeff, 0xfeff, DROPPED},
    };
    if (code >= ' ' && code < 0x7f)
        return code;
    for (size_t i = 0; i < SDL_arraysize(forms); i++)
        if (code >= forms[i].first && code <= forms[i].last)
            return forms[i].plain;
    return code >= 0xff01 && code <= 0xff5e ? code - 0xff01 + '!' : code; // full-width ASCII
}

static size_t put_utf8(char *out, uint32_t code)
{
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    for (size_t i = more; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(leads[more] | code);
    return more + 1;
}

bool text_too_long(Error *error)
{
    return error_set(error, ERROR_BAD_INPUT, "the text is longer than the limit of %d MiB", TEXT_MAX_MIB);
}

static bool decode_into(char *text, Decoder decoder, Error *error)
{
    size_t size = 0;
    uint32_t previous = 0;
    while (decoder.at < decoder.end) {
        uint32_t code = decoder.encoding == UTF8 ? next_utf8(&decoder) : next_utf16(&decoder);
        if (code == 0)
            return error_set(error, ERROR_BAD_INPUT, "not a location or a palette: it holds binary data");
        // Forums put soft hyphens within long words. One that starts a word is a minus, copied from a PDF.
        uint32_t plain = code == SOFT_HYPHEN && (size == 0 || text[size - 1] == ' ') ? '-' : plain_form(code);
        if (plain != DROPPED && !(code == '\n' && previous == '\r'))
            size += put_utf8(text + size, plain);
        if (size > TEXT_MAX_BYTES)
            return text_too_long(error);
        previous = code;
    }
    text[size] = 0;
    return true;
}

char *text_decode(const char *bytes, size_t size, Error *error)
{
    if (size > TEXT_MAX_BYTES) {
        text_too_long(error);
        return NULL;
    }
    const uint8_t *start = (const uint8_t *)bytes;
    char *text = malloc(SDL_min(2 * size, TEXT_MAX_BYTES) + 5);
    if (!text) {
        error_no_memory(error, "the text");
    } else if (!decode_into(text, (Decoder){start, start + size, guess_encoding(start, size)}, error)) {
        free(text);
        return NULL;
    }
    return text;
}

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

bool text_copy_line(char *out, size_t capacity, Span bytes)
{
    size_t size = 0;
    *out = 0;
    if (bytes.size == 0)
        return true;
    Decoder decoder = {(const uint8_t *)bytes.at, (const uint8_t *)bytes.at + bytes.size, UTF8};
    while (decoder.at < decoder.end) {
        uint32_t code = next_utf8(&decoder);
        char encoded[4];
        size_t length = put_utf8(encoded, code < ' ' || (code >= 0x7f && code < 0xa0) ? ' ' : code);
        if (size + length >= capacity)
            return false;
        memcpy(out + size, encoded, length);
        size += length;
        out[size] = 0;
    }
    return true;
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
