#include "render/formats/texture_file.h"

#include "render/formats/photo.h"

#include <stdlib.h>

const Texture *texture_load(const char *path, Error *error)
{
    Photo photo;
    if (!photo_load(path, COLOUR_TEXTURE_SIDE, &photo, error))
        return NULL;
    const Texture *texture = texture_make(path, photo.rgba, photo.width, photo.height, error);
    free(photo.rgba);
    return texture;
}

bool colouring_load_texture(Colouring *colouring, const char *path, Error *error)
{
    const Texture *texture = texture_load(path, error);
    if (!texture)
        return false;
    colouring->texture = texture;
    if (!colouring_reads_texture(colouring))
        layer_set_source(&colouring->layers[0], SOURCE_TEXTURE);
    return true;
}
