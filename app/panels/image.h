// Small pictures from PNG files: thumbnails and the icon.
#pragma once

#include "render/base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { IMAGE_MAX_SIDE = 1024, THUMBNAIL_WIDTH = 320, THUMBNAIL_HEIGHT = 180 };

typedef struct Image {
    int width, height;
    uint8_t *rgba;    // top row first; the owner frees it. NULL if the picture is past IMAGE_MAX_SIDE.
    unsigned texture; // for whoever draws it; 0 until then
} Image;

// Bytes that are not a whole PNG are bad input.
bool image_decode(const void *png, size_t size, Image *image, Error *error);
