#include "render/formats/png_comment.h"

#include "render/base/platform.h"
#include "render/formats/text.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, CRC_BYTES = 4, MOST_HEAD_BYTES = 256 }; // the last precede a chunk's text

typedef struct PngInput {
    FILE *file;
    uint64_t offset;
    png_infop info;
    bool is_damaged, is_too_long;
} PngInput;

static bool is_text_type(const char *type)
{
    return strncmp(type, "tEXt", 4) == 0 || strncmp(type, "zTXt", 4) == 0 || strncmp(type, "iTXt", 4) == 0;
}

static const char *find_comment(png_structp png, png_infop info)
{
    png_textp texts = NULL;
    int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++)
        if (span_is(span_of(texts[i].key), "Comment"))
            return texts[i].text;
    return NULL;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    PngInput *input = png_get_io_ptr(png);
    if (fread(bytes, 1, size, input->file) != size)
        png_error(png, "cut short");
    input->offset += size;
}

// Shows libpng only the header and the texts, and stops it at the first comment or the end. It cannot skip
// pixels itself: it inflates them, or as an unknown chunk holds them in memory.
static void read_chunk_head(png_structp png, png_bytep head, size_t size)
{
    PngInput *input = png_get_io_ptr(png);
    if (find_comment(png, input->info))
        png_longjmp(png, 1);
    png_free_data(png, input->info, PNG_FREE_TEXT, -1);
    const char *type = (const char *)head + 4;
    for (;;) {
        read_bytes(png, head, size);
        if (strncmp(type, "IEND", 4) == 0)
            png_longjmp(png, 1);
        if (strncmp(type, "IHDR", 4) == 0 || is_text_type(type))
            return;
        input->offset += (uint64_t)png_get_uint_31(png, head) + CRC_BYTES;
        if (!SDL_isalpha(head[4]) || !platform_seek(input->file, input->offset))
            png_error(png, "no chunk");
    }
}

// No FILE may cross into the library, which on Windows can have another C runtime.
static void supply_bytes(png_structp png, png_bytep bytes, size_t size)
{
    if (png_get_io_state(png) & PNG_IO_CHUNK_HDR)
        read_chunk_head(png, bytes, size);
    else
        read_bytes(png, bytes, size);
}

// libpng drops a text chunk that it cannot take, with a warning that starts with the chunk's type.
static void note_warning(png_structp png, png_const_charp text)
{
    PngInput *input = png_get_error_ptr(png);
    if (is_text_type(text)) {
        input->is_damaged = true;
        input->is_too_long |= strstr(text, "too large") || strstr(text, "memory");
    }
}

static void give_up(png_structp png, png_const_charp text)
{
    note_warning(png, text);
    ((PngInput *)png_get_error_ptr(png))->is_damaged = true;
    png_longjmp(png, 1);
}

static void read_chunks(png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)) == 0)
        png_read_info(png, info);
}

char *png_comment_read(FILE *file, size_t *size, Error *error)
{
    png_byte signature[SIGNATURE_BYTES];
    if (fread(signature, 1, sizeof signature, file) != sizeof signature ||
        png_sig_cmp(signature, 0, sizeof signature) != 0) {
        error_set(error, ERROR_BAD_INPUT, "not a PNG");
        return NULL;
    }
    PngInput input = {.file = file, .offset = sizeof signature};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &input, give_up, note_warning);
    png_infop info = png_create_info_struct(png);
    if (info) {
        input.info = info;
        png_set_read_fn(png, &input, supply_bytes);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_chunk_cache_max(png, 0); // no limit
        png_set_sig_bytes(png, sizeof signature);
        png_set_chunk_malloc_max(png, TEXT_MAX_BYTES + MOST_HEAD_BYTES);
        png_set_crc_action(png, PNG_CRC_WARN_USE, PNG_CRC_WARN_DISCARD);
        read_chunks(png, info);
    }
    const char *text = find_comment(png, info);
    *size = text ? strlen(text) : 0;
    char *copy = text ? malloc(*size + 1) : NULL;
    if (copy)
        memcpy(copy, text, *size + 1);
    else if (text || !info)
        error_no_memory(error, "the PNG's comment");
    else if (input.is_too_long)
        text_too_long(error);
    else
        error_set(error, ERROR_BAD_INPUT,
                  input.is_damaged ? "the PNG is damaged or cut short"
                                   : "the PNG has no Comment with a location in it");
    png_destroy_read_struct(&png, &info, NULL);
    return copy;
}
