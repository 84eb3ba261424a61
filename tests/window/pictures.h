// What the store's and the window's tests compare with: the engine's own picture of a view.
#pragma once

#include "render/formats/location.h"
#include "tests/check.h"

#include <stdlib.h>

// Views with detail everywhere and low counts, so that they are quick at any depth.
#define AT_I(depth) ((LocationEdit){.re = "0", .im = "1", .zoom = (depth), .iterations = "5000"})
#define VALLEY ((LocationEdit){.re = "-0.7436", .im = "0.1318", .zoom = "300", .iterations = "600"})

void location_make(Location *location, LocationEdit edit); // initialises it

// The counts at the pixels' centres, from a worker of its own on the CPU. The caller frees them.
uint64_t *counts_from_engine(const Location *location, int width, int height);

// The share of pixels whose counts are equal.
double counts_agreement(const uint64_t *a, const uint64_t *b, size_t pixels);
