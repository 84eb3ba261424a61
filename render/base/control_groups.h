// The limits that Linux's control groups put on this process, as a container or a batch system sets them.
#pragma once

#include <stdint.h>

// Each is UINT64_MAX where there is no limit.
typedef struct GroupLimits {
    uint64_t memory_bytes;
    uint64_t cpus; // the quota of processor time, rounded up to whole cores
} GroupLimits;

// The tightest limits of the process's groups and all groups above them, in both versions of the interface.
// `membership` is the path of /proc/self/cgroup, and `mounts` that of /sys/fs/cgroup.
GroupLimits control_groups_read(const char *membership, const char *mounts);
