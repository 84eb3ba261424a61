#include "render/reference/orbit_cache.h"

#include "render/base/log.h"

#include <inttypes.h>
#include <zlib.h>

#define EXTENSION ".orbit"

// All that the points depend on, exactly. Release it with mpfr_free_str.
static char *make_key(const OrbitRequest *request)
{
    const mpfr_srcptr *start = request->start[0] ? request->start : request->c;
    char *key = NULL;
    int length = mpfr_asprintf(&key, "%s c %Ra %Ra start %d %Ra %Ra radius %a %d extent %a %d repeats %d",
                               MANDELSCOPE_VERSION, request->c[0], request->c[1], request->start[0] != NULL,
                               start[0], start[1], request->radius.mantissa, (int)request->radius.exponent,
                               request->extent.mantissa, (int)request->extent.exponent, request->has_repeats);
    return length < 0 ? NULL : key;
}

static bool path_for_key(const char *folder, const char *key, char path[PATH_CAPACITY], Error *error)
{
    char name[32];
    SDL_snprintf(name, sizeof name, "%08" PRIx32 EXTENSION,
                 (uint32_t)crc32_z(0, (const uint8_t *)key, strlen(key)));
    return path_join(path, folder, name, error);
}

bool orbit_cache_find(const OrbitRequest *request, OrbitFile *file)
{
    char folder[PATH_CAPACITY], path[PATH_CAPACITY];
    char *key = make_key(request);
    if (!key)
        return false;
    Error error;
    bool is_there = platform_user_folder(FOLDER_CACHE, folder) && path_for_key(folder, key, path, &error) &&
                    platform_path_facts(path).kind == PATH_FILE;
    bool found = is_there && orbit_file_read(file, path, key, ORBIT_CACHE_BYTES, &error);
    if (is_there && !found)
        log_debug("the cached orbit is made again: %s", error.text);
    mpfr_free_str(key);
    return found;
}

// What a look at the folder finds. Files that a killed program left half-written count too.
typedef struct Census {
    const char *folder;
    uint64_t bytes;
    int64_t now;
    char worst[PATH_CAPACITY];
    double worst_cost;
} Census;

static bool count_file(void *context, const char *name)
{
    Census *census = context;
    char path[PATH_CAPACITY];
    Error error;
    if (!path_has_extension(name, EXTENSION) || !path_join(path, census->folder, name, &error))
        return true;
    PathFacts facts = platform_path_facts(path);
    if (facts.kind != PATH_FILE)
        return true;
    census->bytes += facts.size;
    double cost = (double)facts.size * (fmax((double)(census->now - facts.modified), 0) + 1);
    if (cost >= census->worst_cost) {
        census->worst_cost = cost;
        SDL_strlcpy(census->worst, path, sizeof census->worst);
    }
    return true;
}

static bool shrink_to(const char *folder, uint64_t bytes, Error *error)
{
    for (;;) {
        Census census = {.folder = folder, .now = time(NULL)};
        if (!platform_list_folder(folder, count_file, &census))
            return file_write_failed(folder, error);
        if (census.bytes <= bytes)
            return true;
        if (!platform_remove(census.worst) && platform_path_facts(census.worst).kind != PATH_MISSING)
            return file_write_failed(census.worst, error);
    }
}

void orbit_cache_keep(const OrbitRequest *request, const Orbits *orbits, const Orbit *orbit, uint64_t budget)
{
    char *key = make_key(request);
    if (!key)
        return;
    char folder[PATH_CAPACITY], path[PATH_CAPACITY];
    uint64_t bytes = orbit_file_most_bytes(key, orbits, orbit);
    Error error;
    if (bytes <= budget &&
        !(folder_for_user(FOLDER_CACHE, folder, &error) && path_for_key(folder, key, path, &error) &&
          shrink_to(folder, budget - bytes, &error) && orbit_file_write(path, key, orbits, orbit, &error)))
        log_notice("the reference orbit is not cached: %s", error.text);
    mpfr_free_str(key);
}
