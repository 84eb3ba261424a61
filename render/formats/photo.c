#include "render/formats/photo.h"

#include "render/base/file.h"
#include "render/formats/field.h"
#include "render/formats/jpeg_failure.h"

#include <png.h>
#include <stdlib.h>

#define PHOTO_MAX_BYTES ((size_t)1 << 30)

bool path_is_jpeg(const char *path)
{
    return path_has_extension(path, ".jpg") || path_has_extension(path, ".jpeg");
}

bool path_is_photo(const char *path)
{
    return path_is_jpeg(path) || path_has_extension(path, ".png");
}

static bool check_size(unsigned width, unsigned height, Error *error)
{
    return (double)width * height <= PHOTO_MAX_PIXELS ||
           error_set(error, ERROR_BAD_INPUT, "%u x %u is more than the limit of %.0f million pixels", width,
                     height, PHOTO_MAX_PIXELS / 1e6);
}

static bool allocate(Photo *photo, unsigned width, unsigned height, Error *error)
{
    *photo = (Photo){(int)width, (int)height, malloc((size_t)4 * width * height)};
    return photo->rgba || error_no_memory(error, "the photograph");
}

static bool decode_png(const uint8_t *bytes, size_t size, Photo *photo, Error *error)
{
    png_image reader = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&reader, bytes, size))
        return error_set(error, ERROR_BAD_INPUT, "PNG: %s", reader.message);
    reader.format = PNG_FORMAT_RGBA;
    reader.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    bool done = check_size(reader.width, reader.height, error) &&
                allocate(photo, reader.width, reader.height, error) &&
                (png_image_finish_read(&reader, NULL, photo->rgba, 0, NULL) ||
                 error_set(error, ERROR_BAD_INPUT, "PNG: %s", reader.message));
    png_image_free(&reader);
    return done;
}

static bool run_decoder(j_decompress_ptr decoder, const uint8_t *bytes, size_t size, int least_side,
                        Photo *photo)
{
    JpegFailure *failure = (JpegFailure *)decoder->err;
    if (setjmp(failure->jump))
        return false;
    jpeg_create_decompress(decoder);
    jpeg_mem_src(decoder, bytes, (uint32_t)size);
    jpeg_read_header(decoder, TRUE);
    if (!check_size(decoder->image_width, decoder->image_height, failure->error))
        return false;
    unsigned side = SDL_min(decoder->image_width, decoder->image_height);
    while (decoder->scale_denom < 8 && side / (2 * decoder->scale_denom) >= (unsigned)least_side)
        decoder->scale_denom *= 2;
    decoder->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(decoder);
    if (!allocate(photo, decoder->output_width, decoder->output_height, failure->error))
        return false;
    while (decoder->output_scanline < decoder->output_height) {
        JSAMPROW row = photo->rgba + (size_t)4 * decoder->output_width * decoder->output_scanline;
        jpeg_read_scanlines(decoder, &row, 1);
    }
    return true;
}

static bool decode_jpeg(const uint8_t *bytes, size_t size, int least_side, Photo *photo, Error *error)
{
    JpegFailure failure;
    struct jpeg_decompress_struct decoder = {.err = jpeg_failure_init(&failure, ERROR_BAD_INPUT, error)};
    bool done = run_decoder(&decoder, bytes, size, least_side, photo);
    jpeg_destroy_decompress(&decoder);
    return done;
}

bool photo_decode(const uint8_t *bytes, size_t size, int least_side, Photo *photo, Error *error)
{
    *photo = (Photo){0};
    bool done = size > 2 && bytes[0] == 0xff && bytes[1] == 0xd8
                    ? decode_jpeg(bytes, size, least_side, photo, error)
                : size > 8 && png_sig_cmp(bytes, 0, 8) == 0
                    ? decode_png(bytes, size, photo, error)
                    : error_set(error, ERROR_BAD_INPUT, "neither a PNG nor a JPEG");
    if (!done) {
        free(photo->rgba);
        *photo = (Photo){0};
    }
    return done;
}

bool photo_load(const char *path, int least_side, Photo *photo, Error *error)
{
    size_t size = 0;
    *photo = (Photo){0};
    char *bytes = file_read(path, PHOTO_MAX_BYTES, &size, error);
    bool done = bytes && (photo_decode((const uint8_t *)bytes, size, least_side, photo, error) ||
                          error_prefix(error, path));
    free(bytes);
    return done;
}
