// A coarse look at the samples that the store already has, for the choices made in flight.
#pragma once

#include "render/store/gather.h"
#include "render/store/render_request.h"

enum { OVERVIEW_SIZE = SURVEY_SIZE, OVERVIEW_SAMPLES = OVERVIEW_SIZE * OVERVIEW_SIZE };

typedef struct OverviewReader {
    Store *store;
    Gatherer gatherer;
    SamplePlanes planes, host;
} OverviewReader;

bool overview_reader_init(OverviewReader *reader, Store *store, Error *error);
void overview_reader_destroy(OverviewReader *reader); // accepts one that is zeroed or failed to start

// Samples spread evenly over the request's picture, in reading order. Computes nothing, so they have
// distances only where the store has.
bool overview_reader_take(OverviewReader *reader, const RenderRequest *request, uint64_t limit,
                          Sample samples[OVERVIEW_SAMPLES], Error *error);

// The share of the samples that have escaped or are known not to.
double overview_decided_share(const Sample samples[OVERVIEW_SAMPLES]);

// The limit to fly on with. It rises well before counts reach it, and falls only when far above them all.
// If nothing has escaped, it doubles only if `blind_step`, and only while it is low.
uint64_t overview_next_limit(const Sample samples[OVERVIEW_SAMPLES], uint64_t limit, bool blind_step);
