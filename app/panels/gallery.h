// The places in assets/gallery, which are compiled into the program.
#pragma once

#include "app/panels/image.h"
#include "render/formats/location.h"

typedef struct GalleryPlace {
    char title[64], credit[128], palette[PALETTE_NAME_SIZE];
    const char *text; // a .kfr
    const void *thumbnail_png;
    size_t thumbnail_size;
} GalleryPlace;

enum { GALLERY_MAX_PLACES = 48 };

int gallery_count(void);
GalleryPlace gallery_place(int index);

// Replaces all of an initialised location, colouring included.
bool gallery_location(const GalleryPlace *place, Location *location, Error *error);
