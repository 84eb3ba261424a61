// Carries numbered items, such as bands or frames, from the threads that make them, through a pool of
// encoders, to one thread that delivers them in order.
//
// Only a window of items, from the next to be delivered on, may be in the making. That bounds the memory.
// Any thread may call any function but conveyor_close.
#pragma once

#include "render/base/progress.h"
#include "render/formats/encoded_piece.h"
#include "render/export/processor.h"

typedef struct Conveyor Conveyor;

typedef struct ConveyorPlan {
    int count, window;
    size_t item_bytes;
    int pieces; // that an item is encoded in, each by any thread; 0 for no encoding
    bool in_background;
    // `out` is empty, and may keep memory from an earlier item.
    bool (*encode)(void *context, int item, int piece, const uint8_t *bytes, Piece *out, Error *error);
    // `bytes` is NULL for an item that was encoded.
    bool (*deliver)(void *context, int item, const uint8_t *bytes, const Piece *pieces, Error *error);
    void *context;
} ConveyorPlan;

Conveyor *conveyor_open(const ConveyorPlan *plan, Error *error);

// Waits until every item is delivered or something has failed. A cancel through `progress` is a failure.
bool conveyor_wait(Conveyor *conveyor, const Progress *progress, const char *stage, Error *error);

double conveyor_share(Conveyor *conveyor); // of the items, made or delivered

// Stops the threads and frees everything. The makers must have stopped. Accepts NULL.
void conveyor_close(Conveyor *conveyor);

// Ends the run. The first cause is kept.
void conveyor_fail(Conveyor *conveyor, const Error *cause);
bool conveyor_is_sound(Conveyor *conveyor, Error *error); // false, with the cause, once it has failed

// Several makers share the items by claiming them. `maker` is a number below 32.

// The first item in the window that nobody is making. Failing that, the first that others have been making
// for more than `patience_ms`: the makers then race, so a slow one holds nothing up. -1 if there is none.
int conveyor_claim(Conveyor *conveyor, int maker, double patience_ms);

// Gives back an item that was claimed, and perhaps reserved, but will not be submitted.
void conveyor_abandon(Conveyor *conveyor, int maker, int item, bool is_reserved);

// Records how much of a claimed item is made. False if another maker has finished it.
bool conveyor_note(Conveyor *conveyor, int item, double share);

// Waits a few milliseconds for more to claim.
void conveyor_idle(Conveyor *conveyor);

// False once the run has ended, in failure or not.
bool conveyor_is_running(Conveyor *conveyor);

// The memory for an item, to be filled and submitted. It waits for the window to reach the item. NULL if
// another maker was first or the run has failed.
HostBuffer *conveyor_reserve(Conveyor *conveyor, int item);
void conveyor_submit(Conveyor *conveyor, int item);
