#include "app/panels/image.h"

#include <png.h>
#include <stdlib.h>

bool image_decode(const void *png, size_t size, Image *image, Error *error)
{
    png_image reader = {.version = PNG_IMAGE_VERSION};
    *image = (Image){0};
    if (!png_image_begin_read_from_memory(&reader, png, size))
        return error_set(error, ERROR_BAD_INPUT, "%s", reader.message);
    if (reader.width > IMAGE_MAX_SIDE || reader.height > IMAGE_MAX_SIDE) {
        png_image_free(&reader);
        return true;
    }
    reader.format = PNG_FORMAT_RGBA;
    uint8_t *rgba = malloc((size_t)4 * reader.width * reader.height);
    if (!rgba) {
        png_image_free(&reader);
        return error_no_memory(error, "a thumbnail");
    }
    if (!png_image_finish_read(&reader, NULL, rgba, 0, NULL)) {
        free(rgba);
        return error_set(error, ERROR_BAD_INPUT, "%s", reader.message);
    }
    *image = (Image){(int)reader.width, (int)reader.height, rgba, 0};
    return true;
}
