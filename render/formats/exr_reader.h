// Reads the raw channels of an OpenEXR file from us, Kalles Fraktaler or Fraktaler 3.
#pragma once

#include "kernels/sample.h"
#include "render/base/error.h"

#define EXR_KFR_NAME "KallesFraktaler2+"
#define EXR_LIMIT_NAME "Iterations"
#define EXR_BIAS_NAME "IterationsBias"
#define EXR_MISSING_TEXT "this build cannot use EXR files: install OpenEXR 3.1 or later and build again"

typedef struct ExrFile ExrFile;

typedef struct ExrFacts {
    int width, height;
    int chunk_rows;    // rows are stored in groups of this many: a block of scan lines, or a row of tiles
    bool has_counts;   // N, or N0 and N1
    bool is_wide;      // the latter
    Features features; // of the optional value channels, those that it has
    const char *location_text; // NULL if there is none
} ExrFacts;

ExrFile *exr_file_open(const char *path, Error *error);
void exr_file_close(ExrFile *file); // accepts NULL
const ExrFacts *exr_file_facts(const ExrFile *file);

// The text of the location in the file, to be released with free.
char *exr_file_read_location(const char *path, size_t *size, Error *error);

// Reads the group that starts at row `top` into the planes, from index `first` on. They must have every
// channel. Several threads may read at once.
bool exr_file_read(ExrFile *file, int top, const SamplePlanes *planes, size_t first, Error *error);
