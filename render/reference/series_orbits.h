// Makes a period series from plain orbits, which run side by side.
#pragma once

#include "render/reference/series_steps.h"

typedef struct SeriesRequest {
    const RepeatCrossing *crossing; // whose series of shorter periods the orbits use
    TaperedOrbit *asker;            // at the dip that the series is for
    int terms;
    int32_t spacing_exponent, noise_exponent; // as in PeriodSeries
    uint64_t period, most_work;               // for each orbit
    int32_t spare_bits;                       // by which the noise is below what the asker needs
} SeriesRequest;

int series_orbits_side_by_side(const TaperedOrbit *asker);

// Replaces `series`, unless an orbit takes too long.
bool series_make(const SeriesRequest *request, PeriodSeries *series, Error *error);
