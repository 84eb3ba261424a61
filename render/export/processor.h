// Where an export's pixels are made: on a card, in a stream of its own, or on the CPU.
//
// On a card the work and the copies run in the order given, and have ended only after processor_wait. One
// thread at a time may use a processor.
#pragma once

#include "kernels/shade/video_frame.h"
#include "kernels/shade/antialias.h"
#include "render/device/device_list.h"

typedef struct Processor {
    int device;
    void *stream;
} Processor;

// Host memory that is pinned when a card first copies to it, and stays usable if that card is lost.
typedef struct HostBuffer {
    uint8_t *bytes;
    size_t size;
    int pinned_by; // a card, or DEVICE_CPU while it is not pinned
} HostBuffer;

bool host_buffer_create(HostBuffer *buffer, size_t size);
void host_buffer_destroy(HostBuffer *buffer); // accepts one that is zeroed

bool processor_open(Processor *processor, int device, Error *error);
void processor_close(Processor *processor); // waits; accepts one that is zeroed or has failed

// Zeroed memory of the device.
void *processor_allocate(Processor *processor, size_t size, Error *error);
void processor_free(Processor *processor, void *memory);

// The colour table of a palette, in memory from processor_allocate.
struct Palette;
Rgb *processor_bake(Processor *processor, const struct Palette *palette, Error *error);

bool processor_upload(Processor *processor, void *to, const void *from, size_t size, Error *error);
bool processor_download(Processor *processor, HostBuffer *to, const void *from, Error *error);

// Gathers a pass, and after the first of several chooses the pixels for the rest.
bool processor_shade(Processor *processor, const Shading *job, Error *error);
bool processor_assemble(Processor *processor, const Assembly *job, Error *error);

bool processor_wait(Processor *processor, Error *error);
