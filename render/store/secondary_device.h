// A further device. It computes batches of the store's tiles in its own memory, and sends them over.
#pragma once

#include "render/store/tile_queue.h"

typedef struct Helper Helper;

// Samples travel by peer copy if the devices allow it and `via_host` is false, and otherwise through pinned
// memory.
Helper *helper_open(Store *store, const WorkerOptions *options, bool via_host, Error *error);
void helper_close(Helper *helper); // returns its tiles to the plan; accepts NULL

int helper_device(const Helper *helper);
bool helper_is_busy(const Helper *helper);

// Lends an idle helper some of the plan's wishes, and takes them off the list.
bool helper_lend(Helper *helper, Feed *feed, Plan *plan, Error *error);

// Stores a finished batch, and adds its tiles to `tiles`. False if the helper has failed.
bool helper_collect(Helper *helper, uint64_t *tiles, Error *error);

// Cancels the batch if it is older than that, and returns its tiles to the plan. Does not wait.
void helper_recall(Helper *helper, double older_than_ms);
