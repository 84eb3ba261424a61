// A reference's tables on a device, in one number type.
#pragma once

#include "render/device/device.h"
#include "render/reference/reference.h"

typedef struct DeviceTables {
    Reference *reference; // retained; NULL if none is loaded
    const void *orbit, *skips;
    const float *no_rebase_radii;
    const TinyPoint *tiny_points;
    DeviceBuffer buffer; // kept for the next reference
} DeviceTables;

// Does nothing if they are loaded already.
bool device_tables_load(DeviceTables *tables, Queue *queue, Reference *reference, Arithmetic arithmetic,
                        Error *error);
void device_tables_free(DeviceTables *tables, Queue *queue);
