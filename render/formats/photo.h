// The pixels of any PNG or JPEG.
#pragma once

#include "render/base/error.h"

#include <stdint.h>

#define PHOTO_MAX_PIXELS 2e8

typedef struct Photo {
    int width, height;
    uint8_t *rgba; // 8-bit sRGB, top row first, whatever its Exif says; the owner frees it
} Photo;

bool path_is_jpeg(const char *path);  // by its extension
bool path_is_photo(const char *path); // a PNG or a JPEG, likewise

// The content decides the format. A JPEG is shrunk by up to 8 times, while both its sides stay at least
// `least_side`.
bool photo_load(const char *path, int least_side, Photo *photo, Error *error);
bool photo_decode(const uint8_t *bytes, size_t size, int least_side, Photo *photo, Error *error);
