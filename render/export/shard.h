// Which share of an export a process makes.
#pragma once

#include "render/base/error.h"

// One of `count` processes that share an export. A count of 0 is the whole export.
typedef struct Shard {
    int index, count; // 0 <= index < count
} Shard;

// Reads I/N, or takes `auto` from the environment of MPI or Slurm. N/N is 0/N, so shards may be numbered from
// 0 or from 1.
bool shard_parse(const char *text, Shard *shard, Error *error);
