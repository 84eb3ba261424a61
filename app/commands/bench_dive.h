// `bench --dive`: flies the real window into each location, and reports frame times and sharpness.
#pragma once

#include "app/commands/options.h"

bool bench_dive(const Options *options, Error *error);
