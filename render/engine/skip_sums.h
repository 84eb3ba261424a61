// The sums of a reference's terms that let the averages pass over a skip.
#pragma once

#include "kernels/iterate/statistics_method.h"
#include "render/reference/reference.h"

// One for each of the reference's skips, of which there are `count`, and one to spare. The caller frees them.
SkipSums *skip_sums_make(const Reference *reference, const StatisticsMethod *method, size_t *count,
                         Error *error);
