// A scheduler on a thread of its own, so that computing runs free of the display.
//
//     sampler_aim(sampler, &aim);            // every frame
//     status = sampler_status(sampler);
//     if (status.shown_jump == aim.jump)
//         store_gather(sampler_store(sampler), &gatherer, &request, error);
//
// These calls are for one thread, and none waits for a reference or an iteration kernel.
#pragma once

#include "render/store/scheduler.h"

typedef struct Sampler Sampler;

Sampler *sampler_open(const SchedulerOptions *options, Error *error);
void sampler_close(Sampler *sampler); // accepts NULL

// Copies the aim. A synchronous sampler does a round of work here.
void sampler_aim(Sampler *sampler, const Aim *aim);

SamplerStatus sampler_status(Sampler *sampler);

Store *sampler_store(Sampler *sampler);

// The latest probe (probe.h) and the view that it shows. Returns how many have been taken.
uint32_t sampler_probe(Sampler *sampler, Sample samples[PROBE_SAMPLES], View *view);
