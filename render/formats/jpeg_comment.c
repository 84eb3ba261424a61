// libjpeg can keep comments too, but with no bound on their size, and in a time that grows as their number
// squared.
#include "render/formats/jpeg_comment.h"

#include "render/formats/text.h"

#include <stdlib.h>

enum { MARK = 0xff, START_OF_IMAGE = 0xd8, START_OF_SCAN = 0xda, COMMENT = 0xfe };

// Returns the segment's kind, or EOF.
static int read_segment(FILE *file, char body[UINT16_MAX], size_t *size)
{
    int kind = getc(file) == MARK ? MARK : EOF;
    while (kind == MARK)
        kind = getc(file);
    uint8_t length[2];
    if (kind == EOF || fread(length, 1, 2, file) != 2 || (length[0] == 0 && length[1] < 2))
        return EOF;
    *size = (size_t)length[0] * 256 + length[1] - 2;
    return fread(body, 1, *size, file) == *size ? kind : EOF;
}

static bool read_comments(FILE *file, Builder *text, Error *error)
{
    char body[UINT16_MAX];
    size_t size = 2;
    if (fread(body, 1, size, file) != size || (uint8_t)body[0] != MARK || (uint8_t)body[1] != START_OF_IMAGE)
        return error_set(error, ERROR_BAD_INPUT, "not a JPEG");
    for (int kind = 0; kind != START_OF_SCAN;) {
        kind = read_segment(file, body, &size);
        if (kind == EOF)
            return error_set(error, ERROR_BAD_INPUT, "the JPEG is damaged or cut short");
        if (kind == COMMENT && size > 0)
            builder_add_span(text, (Span){body, size - (body[size - 1] == 0)});
        if (text->size > TEXT_MAX_BYTES)
            return text_too_long(error);
    }
    return text->size || text->failed ||
           error_set(error, ERROR_BAD_INPUT, "the JPEG has no comment with a location in it");
}

char *jpeg_comment_read(FILE *file, size_t *size, Error *error)
{
    Builder text = {0};
    if (read_comments(file, &text, error)) {
        *size = text.size;
        return builder_finish(&text, error);
    }
    free(text.text);
    return NULL;
}
