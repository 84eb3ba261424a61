// A reference's tables on a device, in one number type.
#pragma once

#include "render/device/device.h"

typedef struct DeviceTables {
    Reference *reference; // retained; NULL if none is loaded
    const void *orbit, *skips;
    const float *no_rebase_radii;
    const TinyPoint *tiny_points;
    void *memory; // kept for the next reference
    size_t capacity;
} DeviceTables;

// Does nothing if they are loaded already.
bool device_tables_load(DeviceTables *tables, Device *device, Reference *reference, Arithmetic arithmetic,
                        Error *error);
void device_tables_free(DeviceTables *tables, Device *device);
