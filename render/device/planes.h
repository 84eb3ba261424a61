// Sample planes in a device's memory or the host's.
#pragma once

#include "render/device/device.h"

// Their samples are all pending.
bool planes_create(Queue *queue, size_t count, Features features, MemoryKind kind, SamplePlanes *planes,
                   Error *error);
void planes_destroy(Queue *queue, MemoryKind kind, SamplePlanes *planes); // accepts zeroed planes

// Copies samples [first, first + count) to the same indices, in the channels that both sides have.
bool planes_copy(Queue *queue, const SamplePlanes *from, const SamplePlanes *to, size_t first, size_t count,
                 Error *error);
bool planes_download(Queue *queue, const SamplePlanes *from, const SamplePlanes *to, size_t first,
                     size_t count, Error *error); // by queue_download

// Sets the first samples to 0 in every channel but those of the features `kept`.
bool planes_clear(Queue *queue, const SamplePlanes *planes, Features kept, size_t count, Error *error);
