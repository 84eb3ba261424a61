#include "render/export/shard.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SHARDS = 1000000, MAX_DIGITS = 9 };

// A launcher's names for a process's number and for how many there are.
typedef struct Launcher {
    const char *rank, *size;
} Launcher;

// mpirun inside a Slurm job sees both, and its own are the right ones.
static const Launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"}, // MPICH, Intel MPI and Microsoft MPI
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

// The digits before `end`, or -1.
static int read_number(const char *text, char end)
{
    size_t digits = text ? strspn(text, "0123456789") : 0;
    return digits > 0 && digits <= MAX_DIGITS && text[digits] == end ? (int)strtol(text, NULL, 10) : -1;
}

static int read_variable(const char *name)
{
    return read_number(SDL_getenv(name), '\0');
}

// Each of these gives a count of 0 or less if this process was not started that way.
static Shard launcher_shard(void)
{
    for (size_t i = 0; i < SDL_arraysize(launchers); i++)
        if (read_variable(launchers[i].size) > 0)
            return (Shard){read_variable(launchers[i].rank), read_variable(launchers[i].size)};
    return (Shard){0, 0};
}

static Shard array_shard(void)
{
    int first = SDL_max(read_variable("SLURM_ARRAY_TASK_MIN"), 0);
    int step = SDL_max(read_variable("SLURM_ARRAY_TASK_STEP"), 1);
    int id = read_variable("SLURM_ARRAY_TASK_ID");
    return (Shard){id < first ? -1 : (id - first) / step, read_variable("SLURM_ARRAY_TASK_COUNT")};
}

// Each task of an array may launch several processes.
static bool shard_from_environment(Shard *shard, Error *error)
{
    const Shard levels[] = {array_shard(), launcher_shard()};
    bool is_found = false;
    *shard = (Shard){0, 1};
    for (size_t i = 0; i < SDL_arraysize(levels); i++) {
        Shard level = levels[i];
        if (level.count <= 0)
            continue;
        if (level.index < 0 || level.index >= level.count || level.count > MAX_SHARDS / shard->count)
            return error_set(error, ERROR_BAD_INPUT,
                             "--shard auto: the environment names task %d of %d; use I/N", level.index,
                             level.count);
        *shard = (Shard){shard->index * level.count + level.index, shard->count * level.count};
        is_found = true;
    }
    return is_found || error_set(error, ERROR_BAD_INPUT,
                                 "--shard auto needs mpirun, srun or a Slurm job array; or use I/N");
}

bool shard_parse(const char *text, Shard *shard, Error *error)
{
    if (strcmp(text, "auto") == 0)
        return shard_from_environment(shard, error);
    int index = read_number(text, '/');
    int count = index < 0 ? -1 : read_number(strchr(text, '/') + 1, '\0');
    if (count < 1 || count > MAX_SHARDS || index > count)
        return error_set(error, ERROR_BAD_INPUT, "--shard takes auto, or I/N with I from 0 to N, not '%.40s'",
                         text);
    *shard = (Shard){index % count, count};
    return true;
}
