// The views that every number type must get right.
#pragma once

#include "tests/engine/suite.h"

#define QUARTIC_TIP "-1.259921049894873164767210607278228350570251464701507980081975112" // of z^4 + c

const Spot *spot_named(const char *name);

// Runs the test once for each spot, which it gets as its state.
int run_for_each_spot(const char *group, CMUnitTestFunction test);

// Calls `run` on a few spots. It adds each type's WorkerStatus.phases to `phases`, which must end up whole.
void assert_spots_reach_every_phase(void (*run)(const Spot *spot, uint32_t phases[TYPE_COUNT]));
