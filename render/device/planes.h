// Sample planes in a device's memory or the host's.
#pragma once

#include "render/device/device.h"

bool planes_create(Device *device, size_t count, PlaneOptions options, bool on_host, SamplePlanes *planes,
                   Error *error);
void planes_destroy(Device *device, bool on_host, SamplePlanes *planes);
bool planes_download(Device *device, const SamplePlanes *from, const SamplePlanes *to, size_t first,
                     size_t count, Error *error);
