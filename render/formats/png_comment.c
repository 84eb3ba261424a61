#include "render/formats/png_comment.h"

#include "render/base/platform.h"
#include "render/formats/text.h"

#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

static const char keyword[] = "Comment";

typedef struct Bytes {
    uint8_t *data;
    size_t size;
} Bytes;

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool damaged(Error *error)
{
    return error_set(error, ERROR_BAD_INPUT, "the PNG is damaged or cut short");
}

// Leaves the file just after the keyword, and gives the chunk's length, type and keyword.
static bool find_comment(FILE *file, uint8_t head[8 + sizeof keyword], Error *error)
{
    if (fread(head, 1, 8, file) != 8 || memcmp(head, "\x89PNG\r\n\x1a\n", 8) != 0)
        return error_set(error, ERROR_BAD_INPUT, "not a PNG");
    for (uint64_t offset = 8;; offset += 12 + (uint64_t)big_endian(head)) {
        size_t size = platform_seek(file, offset) ? fread(head, 1, 8 + sizeof keyword, file) : 0;
        if (size >= 8 && memcmp(head + 4, "IEND", 4) == 0)
            return error_set(error, ERROR_BAD_INPUT, "the PNG has no Comment with a location in it");
        if (size < 8 + sizeof keyword || head[4] < 'A')
            return damaged(error);
        bool is_text = memcmp(head + 4, "tEXt", 4) == 0 || memcmp(head + 4, "zTXt", 4) == 0 ||
                       memcmp(head + 4, "iTXt", 4) == 0;
        if (is_text && big_endian(head) >= sizeof keyword &&
            span_equal((Span){(const char *)head + 8, sizeof keyword}, (Span){keyword, sizeof keyword}))
            return true;
    }
}

static bool read_body(FILE *file, const uint8_t *head, Bytes *body, Error *error)
{
    body->size = big_endian(head) - sizeof keyword;
    if (body->size > TEXT_MAX_BYTES)
        return text_too_long(error);
    body->data = malloc(body->size + 4);
    if (!body->data)
        return error_no_memory(error, "the PNG's comment");
    return (fread(body->data, 1, body->size + 4, file) == body->size + 4 &&
            crc32(crc32(0, head + 4, 4 + sizeof keyword), body->data, (uInt)body->size) ==
                big_endian(body->data + body->size)) ||
           damaged(error);
}

static void drop_front(Bytes *body, size_t count)
{
    body->size -= count;
    memmove(body->data, body->data + count, body->size);
}

static bool unpack(Bytes *body, Error *error)
{
    enum { DEFLATE_BEST_RATIO = 1032 };
    size_t room = (size_t)SDL_min((uint64_t)body->size * DEFLATE_BEST_RATIO, TEXT_MAX_BYTES) + 1;
    Bytes packed = *body;
    body->data = malloc(room);
    z_stream stream = {.next_in = packed.data,
                       .avail_in = (uInt)packed.size,
                       .next_out = body->data,
                       .avail_out = (uInt)room};
    int status = body->data ? inflateInit(&stream) : Z_MEM_ERROR;
    if (status == Z_OK) {
        status = inflate(&stream, Z_FINISH);
        inflateEnd(&stream);
    }
    free(packed.data);
    body->size = room - stream.avail_out;
    if (status == Z_MEM_ERROR)
        return error_no_memory(error, "the PNG's comment");
    return body->size > TEXT_MAX_BYTES ? text_too_long(error) : status == Z_STREAM_END || damaged(error);
}

// zTXt has a method byte before its text. iTXt has a flag, a method byte and two strings.
static bool extract_text(uint8_t kind, Bytes *body, Error *error)
{
    if (kind == 't')
        return true;
    size_t start = kind == 'z' ? 1 : 2;
    int strings = kind == 'z' ? 0 : 2;
    for (; strings && start < body->size; start++)
        strings -= body->data[start] == 0;
    if (strings || start > body->size)
        return damaged(error);
    bool packed = kind == 'z' || body->data[0];
    drop_front(body, start);
    return !packed || unpack(body, error);
}

char *png_comment_read(FILE *file, size_t *size, Error *error)
{
    uint8_t head[8 + sizeof keyword];
    Bytes body = {0};
    if (!find_comment(file, head, error) || !read_body(file, head, &body, error) || !body.data ||
        !extract_text(head[4], &body, error)) {
        free(body.data);
        return NULL;
    }
    *size = body.size;
    return (char *)body.data;
}
