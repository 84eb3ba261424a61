// What the tests of file formats share.
#pragma once

#include "render/formats/location.h"
#include "tests/check.h"
#include "tests/scratch.h"

#define SAMPLE(name) SOURCE_DIR "/tests/formats/samples/" name

// The centre of the samples named spiral.
#define SPIRAL_RE "-0.743643887037158704752191506114774"
#define SPIRAL_IM "0.131825904205311970493132056385139"

// Each returns a location that lasts until the next call of any of them, and fails the test on a refusal.
Location *open_file(const char *path, const char *entry);
Location *open_text(const char *text);

// The message must hold `expected`, and the location must be left as it was.
void assert_file_refused(const char *path, const char *entry, const char *expected);
void assert_text_refused(const char *text, const char *expected);

void assert_holds(const char *text, const char *part);
void assert_centre(const Location *location, const char *re, const char *im);
void assert_julia(const Location *location, const char *re, const char *im);
void assert_zoom(const Location *location, const char *zoom);
void assert_matrix(const Location *location, double xx, double xy, double yx, double yy);
void assert_colour(Srgb colour, int r, int g, int b);
void assert_same_location(const Location *a, const Location *b);

// The caller frees it.
char *read_whole(const char *path);

// Group fixtures: the scratch folder, and the location above.
int reading_setup(void **state);
int reading_teardown(void **state);
