// A reference's tables on a device, in one number type.
#pragma once

#include "render/device/device.h"

typedef struct Tables {
    Reference *reference; // retained; NULL if none is loaded
    const void *orbit, *skips;
    const float *calm;
    const TinyPoint *tiny_points;
    void *memory; // kept for the next reference
    size_t capacity;
} Tables;

// Does nothing if they are loaded already.
bool tables_load(Tables *tables, Device *device, Reference *reference, Arithmetic arithmetic, Error *error);
void tables_free(Tables *tables, Device *device);
