// Picks the writer for a file.
#include "render/base/file.h"
#include "render/formats/palette_file.h"
#include "render/formats/text_writers.h"

#include <stdlib.h>

static char *text_of(const Location *location, bool (*write)(Builder *, const Location *, Error *),
                     Error *error)
{
    Builder out = {0};
    if (write(&out, location, error) && (out.size <= TEXT_MAX_BYTES || text_too_long(error)))
        return builder_finish(&out, error);
    free(out.text);
    return NULL;
}

static bool save_and_free(char *text, const char *path, Error *error)
{
    bool done = text && file_write(path, text, SDL_strlen(text), error);
    free(text);
    return done;
}

char *location_to_text(const Location *location, Error *error)
{
    return text_of(location, kfr_write, error);
}

bool palette_file_save(const Colouring *colouring, const char *path, Error *error)
{
    Builder out = {0};
    if (path_has_extension(path, ".kfp"))
        kfp_write(&out, colouring);
    else if (path_has_extension(path, ".map"))
        map_write(&out, &colouring->layers[0].palette);
    else
        return error_set(error, ERROR_BAD_INPUT, "%s: a palette is saved as .kfp or .map", path);
    return save_and_free(builder_finish(&out, error), path, error);
}

bool location_save(const Location *location, const char *path, Error *error)
{
    if (palette_file_has_extension(path))
        return palette_file_save(&location->colouring, path, error);
    if (path_has_extension(path, ".kfr"))
        return save_and_free(location_to_text(location, error), path, error);
    if (path_has_extension(path, ".toml"))
        return save_and_free(text_of(location, f3_write, error), path, error);
    return error_set(error, ERROR_BAD_INPUT,
                     "%s: a location is saved as .kfr or .f3.toml, and its palette as .kfp or .map", path);
}
