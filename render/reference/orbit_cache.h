// Orbits that were slow to make, kept on disk. Any number of programs may share the folder, and anything in
// it may be deleted at any time. Whatever goes wrong here costs only a recomputation.
#pragma once

#include "render/reference/orbit_file.h"

#define ORBIT_CACHE_LEAST_MS 500.0
#define ORBIT_CACHE_BYTES (UINT64_C(2) << 30)

// False if there is none for the request. Otherwise call orbit_file_close later.
bool orbit_cache_find(const OrbitRequest *request, OrbitFile *file);

// Makes room within `budget` bytes by deleting the files whose size times age is greatest.
void orbit_cache_keep(const OrbitRequest *request, const Orbits *orbits, const Orbit *orbit, uint64_t budget);
