// Opens a file or a pasted text.
#include "render/base/file.h"
#include "render/base/log.h"
#include "render/colour/palette_tools.h"
#include "render/formats/exr_reader.h"
#include "render/formats/file_formats.h"
#include "render/formats/jpeg_comment.h"
#include "render/formats/palette_file.h"
#include "render/formats/photo.h"
#include "render/formats/png_comment.h"

#include <stdlib.h>
#include <string.h>

static char *read_comment(const char *path, size_t *size, Error *error)
{
    FILE *file = file_open(path, error);
    if (!file)
        return NULL;
    char *bytes =
        path_is_jpeg(path) ? jpeg_comment_read(file, size, error) : png_comment_read(file, size, error);
    fclose(file);
    if (!bytes)
        error_prefix(error, path);
    return bytes;
}

// A pipe has no size, and is measured as it is read.
static char *read_plain_file(const char *path, size_t *size, Error *error)
{
    PathFacts facts = platform_path_facts(path);
    if (facts.kind != PATH_FILE || facts.size <= TEXT_MAX_BYTES)
        return file_read(path, TEXT_MAX_BYTES, size, error);
    if (check_extension_is_not_foreign(path, error))
        text_too_long(error);
    error_prefix(error, path);
    return NULL;
}

char *read_text_file(const char *path, Error *error)
{
    size_t size = 0;
    char *bytes = path_is_photo(path)                ? read_comment(path, &size, error)
                  : path_has_extension(path, ".exr") ? exr_file_read_location(path, &size, error)
                                                     : read_plain_file(path, &size, error);
    if (!bytes)
        return NULL;
    char *text = text_decode(bytes, size, error);
    free(bytes);
    if (!text) {
        check_extension_is_not_foreign(path, error);
        error_prefix(error, path);
    }
    return text;
}

static bool read_text(Reading *reading, Error *error)
{
    const FileFormat *format = format_of(reading->path, reading->text);
    bool may_be_foreign = !format_of_path(reading->path) || format->is_palette;
    if (may_be_foreign && !reading->wants_palette && !check_text_is_not_foreign(reading->text, error))
        return false;
    reading->colours_only = reading->wants_palette || format->is_palette;
    if (reading->entry && !format->entries)
        return error_set(error, ERROR_BAD_INPUT, NO_ENTRIES_TEXT);
    return format->read(reading, error) && (!reading->colours_only || reading->wants_palette ||
                                            check_extension_is_not_foreign(reading->path, error));
}

// Frees the text. Changes the colouring, and the rest of the location unless that is NULL or the text holds
// only colours.
static bool read_into(Reading *reading, Colouring *colouring, Location *location, Error *error)
{
    if (!reading->text)
        return false;
    blank_markup(reading->text);
    reading_begin(reading, colouring);
    bool done = read_text(reading, error) && reading_hand_over(reading, colouring, location, error);
    if (!done && check_extension_is_not_foreign(reading->path, error) && !reading->wants_palette)
        check_text_is_not_foreign(reading->text, error);
    if (done)
        reading_tell(reading);
    location_clear(&reading->location);
    free(reading->text);
    return done || (reading->path && error_prefix(error, reading->path));
}

bool location_load(Location *location, const char *path, const char *entry, Error *error)
{
    Reading reading = {.text = read_text_file(path, error), .path = path, .entry = entry};
    return read_into(&reading, &location->colouring, location, error);
}

bool location_from_text(Location *location, const char *text, Error *error)
{
    Reading reading = {.text = text_decode(text, strlen(text), error)};
    return read_into(&reading, &location->colouring, location, error);
}

bool palette_from_photo_file(Palette *palette, const char *path, Error *error)
{
    enum { ENOUGH_SIDE = 128 };
    Photo photo;
    if (!photo_load(path, ENOUGH_SIDE, &photo, error))
        return false;
    bool done = palette_from_pixels(photo.rgba, (size_t)photo.width * (size_t)photo.height, palette);
    free(photo.rgba);
    if (done)
        text_copy_line(palette->name, sizeof palette->name,
                       span_between(path_name(path), path_extension(path)));
    return done || error_set(error, ERROR_BAD_INPUT, "%s: every pixel is transparent", path);
}

bool palette_file_load(Colouring *colouring, const char *path, const char *entry, Error *error)
{
    Reading reading = {
        .text = read_text_file(path, error), .path = path, .entry = entry, .wants_palette = true};
    if (read_into(&reading, colouring, NULL, error))
        return true;
    if (!path_is_photo(path) || entry || !palette_from_photo_file(&colouring->layers[0].palette, path, error))
        return false;
    colouring->layers[0].uses_waves = false;
    log_notice("%s: no palette could be read from it, so one is made of its pixels", path_name(path));
    return true;
}

bool palette_file_has_extension(const char *path)
{
    const FileFormat *format = format_of_path(path);
    return format && format->is_palette;
}

bool location_file_has_entries(const char *path)
{
    const FileFormat *format = format_of_path(path);
    return format && format->entries;
}
