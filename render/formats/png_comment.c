#include "render/formats/png_comment.h"

#include "render/formats/text.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, MOST_HEAD_BYTES = 256 }; // the latter of a text chunk, before its text

typedef struct PngInput {
    FILE *file;
    bool is_damaged, is_too_long;
} PngInput;

// No FILE may cross into the library, which on Windows can have another C runtime.
static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    if (fread(bytes, 1, size, ((PngInput *)png_get_io_ptr(png))->file) != size)
        png_error(png, "cut short");
}

// libpng drops a text chunk that it cannot take, with a warning that starts with the chunk's type.
static void note_warning(png_structp png, png_const_charp text)
{
    PngInput *input = png_get_error_ptr(png);
    if (strncmp(text, "tEXt", 4) == 0 || strncmp(text, "zTXt", 4) == 0 || strncmp(text, "iTXt", 4) == 0) {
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

static const char *find_comment(png_structp png, png_infop info)
{
    png_textp texts = NULL;
    int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++)
        if (span_is(span_of(texts[i].key), "Comment"))
            return texts[i].text;
    return NULL;
}

// A comment that comes before any damage still counts.
static void read_chunks(png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)))
        return;
    png_read_info(png, info);
    if (find_comment(png, info))
        return;
    png_start_read_image(png);
    png_read_end(png, info);
}

char *png_comment_read(FILE *file, size_t *size, Error *error)
{
    png_byte signature[SIGNATURE_BYTES];
    if (fread(signature, 1, sizeof signature, file) != sizeof signature ||
        png_sig_cmp(signature, 0, sizeof signature) != 0) {
        error_set(error, ERROR_BAD_INPUT, "not a PNG");
        return NULL;
    }
    PngInput input = {.file = file};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &input, give_up, note_warning);
    png_infop info = png_create_info_struct(png);
    if (info) {
        png_set_read_fn(png, &input, read_bytes);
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
