// An orbit as a file of the cache: this program's own structures, with a key and a checksum. It is no format
// for keeping, and another version ignores it.
#pragma once

#include "render/base/file.h"
#include "render/reference/orbit.h"

typedef struct OrbitFile {
    Orbit orbit;
    Orbits orbits; // within `bytes`
    char *bytes;
} OrbitFile;

bool orbit_file_write(const char *path, const char *key, const Orbits *orbits, const Orbit *orbit,
                      Error *error);
uint64_t orbit_file_most_bytes(const char *key, const Orbits *orbits, const Orbit *orbit);

// Fails on a file that is damaged, or was written for another key.
bool orbit_file_read(OrbitFile *file, const char *path, const char *key, size_t most_bytes, Error *error);
void orbit_file_close(OrbitFile *file); // accepts one that is zeroed
