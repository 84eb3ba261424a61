// Bytes to plain UTF-8: text_decode and text_copy_line.
#include "render/formats/text.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    SOFT_HYPHEN = 0xad,
    DROPPED = 0x110000, // in place of a character that has no width
};

// The libraries decode, but two spellings that we accept need a choice that none of them makes safely: UTF-16
// with no byte-order mark, here, and Latin-1 where bytes are not UTF-8, below. A detector that guessed wrong
// could swallow a sign.
static const char *utf16_name(const char *bytes, size_t size)
{
    if (size < 2)
        return NULL;
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || bytes[1] == 0)
        return "UTF-16LE";
    return memcmp(bytes, "\xfe\xff", 2) == 0 || bytes[0] == 0 ? "UTF-16BE" : NULL;
}

static uint32_t take_character(Span *rest)
{
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)rest->at, (utf8proc_ssize_t)rest->size, &code);
    uint32_t character = size > 0 ? (uint32_t)code : (uint8_t)*rest->at;
    *rest = span_between(rest->at + SDL_max(size, 1), rest->at + rest->size);
    return character;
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
    return (size_t)utf8proc_encode_char((utf8proc_int32_t)code, (uint8_t *)out);
}

bool text_too_long(Error *error)
{
    return error_set(error, ERROR_BAD_INPUT, "the text is longer than the limit of %d MiB", TEXT_MAX_MIB);
}

static bool not_text(Error *error)
{
    return error_set(error, ERROR_BAD_INPUT, "not a location or a palette: it holds binary data");
}

static bool make_plain(char *text, Span rest, bool keeps_typography, Error *error)
{
    size_t size = 0;
    uint32_t previous = 0;
    while (rest.size) {
        uint32_t code = take_character(&rest);
        if (code == 0)
            return not_text(error);
        // Forums put soft hyphens within long words. One that starts a word is a minus, copied from a PDF.
        uint32_t plain = code == SOFT_HYPHEN && (size == 0 || text[size - 1] == ' ') ? '-' : plain_form(code);
        if (keeps_typography && code > 0xa0 && code != 0xfeff)
            plain = code;
        if (plain != DROPPED && !(code == '\n' && previous == '\r'))
            size += put_utf8(text + size, plain);
        if (size > TEXT_MAX_BYTES)
            return text_too_long(error);
        previous = code;
    }
    text[size] = 0;
    return true;
}

static char *plain_copy(Span bytes, bool keeps_typography, Error *error)
{
    char *text = malloc(SDL_min(2 * bytes.size, TEXT_MAX_BYTES) + 5);
    if (!text) {
        error_no_memory(error, "the text");
    } else if (!make_plain(text, bytes, keeps_typography, error)) {
        free(text);
        return NULL;
    }
    return text;
}

// Puts a '?' for a lone surrogate, which SDL_iconv_string would skip. Returns the end of the text.
static char *convert_units(SDL_iconv_t converter, const char *bytes, size_t left, char *out, size_t room)
{
    while (SDL_iconv(converter, &bytes, &left, &out, &room), left > 0 && room > 0) {
        *out++ = '?';
        room--;
        bytes += 2;
        left -= 2;
    }
    return out;
}

static char *decode_utf16(const char *encoding, const char *bytes, size_t size, bool keeps_typography,
                          Error *error)
{
    size_t room = size / 2 * 3 + 4;
    char *utf8 = malloc(room), *text = NULL;
    SDL_iconv_t converter = SDL_iconv_open("UTF-8", encoding);
    bool is_open = converter != (SDL_iconv_t)-1;
    if (!utf8 || !is_open)
        error_set(error, ERROR_RUNNING, "cannot start to decode %s", encoding);
    else
        text = plain_copy(span_between(utf8, convert_units(converter, bytes, size - size % 2, utf8, room)),
                          keeps_typography, error);
    if (is_open)
        SDL_iconv_close(converter);
    free(utf8);
    return text;
}

static char *decode(const char *bytes, size_t size, bool keeps_typography, Error *error)
{
    if (size > TEXT_MAX_BYTES) {
        text_too_long(error);
        return NULL;
    }
    const char *utf16 = utf16_name(bytes, size);
    return utf16 ? decode_utf16(utf16, bytes, size, keeps_typography, error)
                 : plain_copy((Span){bytes, size}, keeps_typography, error);
}

char *text_decode(const char *bytes, size_t size, Error *error)
{
    return decode(bytes, size, false, error);
}

char *text_decode_prose(const char *bytes, size_t size, Error *error)
{
    return decode(bytes, size, true, error);
}

bool text_copy_line(char *out, size_t capacity, Span bytes)
{
    size_t size = 0;
    *out = 0;
    while (bytes.size) {
        uint32_t code = take_character(&bytes);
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
