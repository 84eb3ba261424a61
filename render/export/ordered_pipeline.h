// Carries numbered items, such as bands or frames, from the threads that make them, through a pool of
// encoders, to one thread that delivers them in order.
//
// Only a window of items, from the next to be delivered on, may be in the making. That bounds the memory.
// Any thread may call any function but pipeline_close.
#pragma once

#include "render/base/progress.h"
#include "render/device/device.h"
#include "render/formats/encoded_piece.h"

typedef struct OrderedPipeline OrderedPipeline;

typedef struct PipelineSetup {
    int count, window;
    size_t item_bytes;
    int pieces; // that an item is encoded in, each by any thread; 0 for no encoding
    bool in_background;
    // `out` is empty, and may keep memory from an earlier item.
    bool (*encode)(void *context, int item, int piece, const uint8_t *bytes, Piece *out, Error *error);
    // `bytes` is NULL for an item that was encoded.
    bool (*deliver)(void *context, int item, const uint8_t *bytes, const Piece *pieces, Error *error);
    void *context;
} PipelineSetup;

OrderedPipeline *pipeline_open(const PipelineSetup *setup, Error *error);

// Waits until every item is delivered or something has failed. A cancel through `progress` is a failure.
bool pipeline_wait(OrderedPipeline *pipeline, const Progress *progress, const char *activity, Error *error);

double pipeline_share(OrderedPipeline *pipeline); // of the items, made or delivered

// Stops the threads and frees everything. The producers must have stopped. Accepts NULL.
void pipeline_close(OrderedPipeline *pipeline);

// Ends the run. The first cause is kept.
void pipeline_fail(OrderedPipeline *pipeline, const Error *cause);
bool pipeline_is_sound(OrderedPipeline *pipeline, Error *error); // false, with the cause, once it has failed

// Several producers share the items by claiming them. `producer` is a number below 32.

// The first item in the window that nobody is making. Failing that, the first that others have been making
// for more than `patience_ms`: the producers then race, so a slow one holds nothing up. -1 if there is none.
int pipeline_claim(OrderedPipeline *pipeline, int producer, double patience_ms);

// Gives back an item that was claimed, and perhaps reserved, but will not be submitted.
void pipeline_abandon(OrderedPipeline *pipeline, int producer, int item, bool is_reserved);

// Records how much of a claimed item is made. False if another producer has finished it.
bool pipeline_note(OrderedPipeline *pipeline, int item, double share);

// Waits a few milliseconds for more to claim.
void pipeline_idle(OrderedPipeline *pipeline);

// False once the run has ended, in failure or not.
bool pipeline_is_running(OrderedPipeline *pipeline);

// The memory for an item, to be filled and submitted. It waits for the window to reach the item. NULL if
// another producer was first or the run has failed.
HostBuffer *pipeline_reserve(OrderedPipeline *pipeline, int item);
void pipeline_submit(OrderedPipeline *pipeline, int item);
