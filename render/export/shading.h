// Colours an export's samples on a device.
#pragma once

#include "render/colour/colouring.h"
#include "render/device/shade_kernels.h"

#define MAKING_PIXELS "making pixels" // for queue_wait

// The colour table of a colouring, in the device's memory.
Rgb *shading_upload_table(Queue *queue, const Colouring *colouring, Error *error);

// The same for colours that may change from one use to the next. Zero it before the first.
typedef struct ChangingTable {
    DeviceBuffer buffer;
    Colouring *colouring; // that it was made for
} ChangingTable;

// Work that is already in the queue still sees the last table.
const Rgb *changing_table_update(ChangingTable *table, Queue *queue, const Colouring *colouring,
                                 Error *error);
void changing_table_release(ChangingTable *table, Queue *queue);

// Accumulates a pass, and after the first of several chooses the pixels for the rest.
bool shading_run(Queue *queue, const Shading *job, Error *error);
