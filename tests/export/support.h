// Requests, readers and comparisons that the export tests share with the GPU's.
#pragma once

#include "render/export/export.h"
#include "tests/check.h"
#include "tests/scratch.h"

typedef struct Image {
    int width, height;
    float *values; // sRGB from 0 to 255, three for a pixel; released with free
} Image;

// A location with filaments, smooth gradients and interior, which is quick to draw. `is_deep` needs a
// reference.
void init_sample_location(Location *location, bool is_deep);

// For a file in the scratch folder. `devices` is the value of --devices.
ExportRequest request_for(const Location *location, const char *name, int width, int height,
                          const char *devices);

// These fail the test if the export does.
ExportReport make_still(const ExportRequest *request);
ExportReport make_video(const ExportRequest *request);

Image read_png(const char *path); // by libpng
uint64_t *read_npy(const char *path, int width, int height, int count_bytes);

void assert_same_files(const char *a, const char *b);
void assert_file_holds(const char *path, const char *text);

// The root mean square of two PNGs' difference, in levels of 255.
double png_difference(const char *a, const char *b);

const char *frame_file(const char *stem, int frame); // in the scratch folder

// The difference between a video's frame and a still, with many samples, of the location inside it.
double frame_error(const char *frame_path, const char *devices);

// Cancels once a share of the stage "rendering" is done.
Progress cancel_at(double *share);
