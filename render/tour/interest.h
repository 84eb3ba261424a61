// Finds where a tour's legs have most to see, for automatic pacing.
//
// Down a spiral the counts grow by the same amount with each doubling. Where the shapes change that rate
// does, and a minibrot shows as samples that never escape. A few samples at each of some hundred depths tell
// both. They are computed on the CPU for one picture size, so the window, a film and its shards all agree.
#pragma once

#include "render/base/progress.h"
#include "render/tour/tour.h"

bool tour_lacks_interest(const Tour *tour); // that its pace needs

// Measures the legs that lack it. `threads` is 0 for one on each core.
bool tour_measure_interest(Tour *tour, int threads, const Progress *progress, Error *error);
