// After "::" comes base 64 with its bits in little-endian order. That holds a CRC-32, and a zlib stream.
#include "render/formats/upr_packed.h"

#include <SDL_endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { CHECKSUM_BYTES = 4, MOST_EXPANSION = 100 };

bool entry_is_packed(const Entry *entry)
{
    return span_starts_with(span_trim(entry->body.rest), "::");
}

// Returns the number of bytes, or 0 on a character that does not belong.
static size_t decode_base64(Span text, uint8_t *bytes)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t size = 0;
    unsigned bits = 0;
    int held = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *found = strchr(alphabet, text.at[i]);
        if (!found && !strchr(": =\n", text.at[i]))
            return 0;
        if (!found)
            continue;
        bits |= (unsigned)(found - alphabet) << held;
        for (held += 6; held >= 8; held -= 8, bits >>= 8)
            bytes[size++] = (uint8_t)bits;
    }
    return size;
}

static bool inflate_checked(const uint8_t *bytes, size_t size, char *text, uLongf *text_size)
{
    uint32_t checksum;
    if (size <= CHECKSUM_BYTES)
        return false;
    memcpy(&checksum, bytes, sizeof checksum);
    uInt stream_size = (uInt)(size - CHECKSUM_BYTES);
    return SDL_SwapLE32(checksum) == crc32(0, bytes + CHECKSUM_BYTES, stream_size) &&
           uncompress((Bytef *)text, text_size, bytes + CHECKSUM_BYTES, stream_size) == Z_OK;
}

char *entry_unpack(const Entry *entry, Error *error)
{
    Span packed = entry->body.rest;
    uLongf size = (uLongf)SDL_min(packed.size * MOST_EXPANSION, TEXT_MAX_BYTES);
    uint8_t *bytes = malloc(packed.size);
    char *inflated = malloc(size);
    char *text = NULL;
    if (!bytes || !inflated)
        error_no_memory(error, "a compressed entry");
    else if (!inflate_checked(bytes, decode_base64(packed, bytes), inflated, &size))
        field_fail((Field){"entry", entry->name, entry->body.line}, error,
                   "is compressed, and is damaged or more than %d times as long unpacked", MOST_EXPANSION);
    else
        text = text_decode(inflated, size, error);
    free(bytes);
    free(inflated);
    if (text)
        strip_comments(text);
    return text;
}
