// Writes the chunks of a PNG by hand.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

static inline bool png_put_word(FILE *file, uint32_t word)
{
    uint8_t bytes[] = {(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8), (uint8_t)word};
    return fwrite(bytes, 1, sizeof bytes, file) == sizeof bytes;
}

// A text chunk's data starts with its keyword; other chunks have "".
static inline bool png_put_chunk(FILE *file, const char *type, const char *keyword, const void *data,
                                 size_t size)
{
    size_t head = *keyword ? strlen(keyword) + 1 : 0;
    uLong sum =
        crc32(crc32(crc32(0, (const Bytef *)type, 4), (const Bytef *)keyword, (uInt)head), data, (uInt)size);
    return png_put_word(file, (uint32_t)(head + size)) && fwrite(type, 1, 4, file) == 4 &&
           fwrite(keyword, 1, head, file) == head && fwrite(data, 1, size, file) == size &&
           png_put_word(file, (uint32_t)sum);
}

// The signature, the header and the pixels of a picture of one black pixel.
static inline bool png_put_start(FILE *file)
{
    static const uint8_t header[] = {0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 0};
    static const uint8_t pixels[] = {0x78, 0x9c, 0x63, 0x60, 0x00, 0x00, 0x00, 0x02, 0x00, 0x01};
    return fputs(PNG_SIGNATURE, file) >= 0 && png_put_chunk(file, "IHDR", "", header, sizeof header) &&
           png_put_chunk(file, "tEXt", "Comments", "x", 1) &&
           png_put_chunk(file, "IDAT", "", pixels, sizeof pixels);
}
