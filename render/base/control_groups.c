#include "render/base/control_groups.h"

#include "render/base/file.h"

#include <stdlib.h>
#include <string.h>

// The first two numbers in a file. Each is 0 if it is missing, negative or "max".
static void read_numbers(const char *folder, const char *name, uint64_t numbers[2])
{
    char path[PATH_CAPACITY];
    char line[64] = "";
    Error ignored;
    FILE *file = path_join(path, folder, name, &ignored) ? platform_open(path, "r") : NULL;
    if (file && (!fgets(line, sizeof line, file) || line[0] == '-'))
        line[0] = '\0';
    if (file)
        fclose(file);
    char *rest = line;
    for (int i = 0; i < 2; i++)
        numbers[i] = strtoull(rest, &rest, 10);
}

static void tighten(uint64_t *limit, uint64_t amount, uint64_t unit)
{
    if (amount > 0 && unit > 0)
        *limit = SDL_min(*limit, (amount - 1) / unit + 1);
}

static void read_group(const char *folder, bool is_version_2, GroupLimits *limits)
{
    uint64_t memory[2], quota[2], period[2];
    read_numbers(folder, is_version_2 ? "memory.max" : "memory.limit_in_bytes", memory);
    read_numbers(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (!is_version_2)
        read_numbers(folder, "cpu.cfs_period_us", period);
    tighten(&limits->memory_bytes, memory[0], 1);
    tighten(&limits->cpus, quota[0], is_version_2 ? quota[1] : period[0]);
}

// A line is NUMBER:CONTROLLERS:GROUP, with no controllers in version 2. A container may see its own group at
// the top of the mount, which is where this ends.
static void read_hierarchy(char *line, const char *mounts, GroupLimits *limits)
{
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group)
        return;
    *group++ = '\0';
    group[strcspn(group, "\n")] = '\0';
    if (*controllers && !strstr(controllers, "memory") && !strstr(controllers, "cpu"))
        return;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char folder[PATH_CAPACITY];
        *end = '\0';
        if (SDL_snprintf(folder, sizeof folder, "%s/%s%s", mounts, controllers, group) < PATH_CAPACITY)
            read_group(folder, !*controllers, limits);
    }
}

GroupLimits control_groups_read(const char *membership, const char *mounts)
{
    GroupLimits limits = {UINT64_MAX, UINT64_MAX};
    FILE *file = platform_open(membership, "r");
    if (!file)
        return limits;
    for (char line[PATH_CAPACITY]; fgets(line, sizeof line, file);)
        read_hierarchy(line, mounts, &limits);
    fclose(file);
    return limits;
}
