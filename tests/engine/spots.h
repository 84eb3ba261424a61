// The views that every number type must get right.
#pragma once

#include "tests/engine/suite.h"

const Spot *spot_named(const char *name);

// Runs the test once for each spot, which it gets as its state.
int run_for_each_spot(const char *group, CMUnitTestFunction test);
