// A device beside the one that holds the store. It computes batches of the store's tiles in its own memory,
// and sends them over.
#pragma once

#include "render/store/tile_queue.h"

typedef struct SecondaryDevice SecondaryDevice;

// Samples travel by peer copy if the devices allow it and `via_host` is false, and otherwise through pinned
// memory.
SecondaryDevice *secondary_open(Store *store, const WorkerOptions *options, bool via_host, Error *error);
void secondary_close(SecondaryDevice *secondary); // returns its tiles to the plan; accepts NULL

int secondary_ordinal(const SecondaryDevice *secondary);
bool secondary_is_busy(const SecondaryDevice *secondary);

// Assigns an idle secondary device some of the plan's tile requests, and takes them off the list.
bool secondary_assign(SecondaryDevice *secondary, TileQueue *tile_queue, TilePlan *plan, Error *error);

// Stores a finished batch, and adds its tiles to `tiles`. False if the secondary device has failed.
bool secondary_collect(SecondaryDevice *secondary, uint64_t *tiles, Error *error);

// Cancels the batch if it is older than that, and returns its tiles to the plan. Does not wait.
void secondary_recall(SecondaryDevice *secondary, double older_than_ms);
