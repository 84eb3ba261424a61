// A coarse look at the samples that the store already has, for the choices made in flight.
#pragma once

#include "render/store/render_request.h"
#include "render/store/gather.h"

enum { PROBE_SIZE = SURVEY_SIZE, PROBE_SAMPLES = PROBE_SIZE * PROBE_SIZE };

typedef struct Prober {
    Store *store;
    Gatherer gatherer;
    SamplePlanes planes, host;
} Prober;

bool prober_init(Prober *prober, Store *store, Error *error);
void prober_destroy(Prober *prober); // accepts one that is zeroed or failed to start

// Samples spread evenly over the aim's picture, in reading order. Computes nothing.
bool prober_take(Prober *prober, const Aim *aim, uint64_t limit, Sample samples[PROBE_SAMPLES], Error *error);

// The share of the samples that have escaped or are known not to.
double probe_decided_share(const Sample samples[PROBE_SAMPLES]);

// The limit to fly on with. It rises well before counts reach it, and falls only when far above them all.
// If nothing has escaped, it doubles only if `blind_step`.
uint64_t probe_next_limit(const Sample samples[PROBE_SAMPLES], uint64_t limit, bool blind_step);
