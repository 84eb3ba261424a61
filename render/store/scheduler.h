// Fills a store toward an aim, a short round at a time. It has no thread of its own; see sampler.h.
#pragma once

#include "render/store/secondary_device.h"
#include "render/store/overview.h"
#include "render/store/reference_prefetch.h"
#include "render/store/background_survey.h"

typedef struct SchedulerOptions {
    DeviceList devices; // resolved; the first holds the store
    Fp64Mode fp64;
    bool via_host;    // the further devices send their samples through pinned memory
    bool synchronous; // no threads, and only the first device
} SchedulerOptions;

typedef enum Pace {
    PACE_BUSY,    // call again at once
    PACE_WAITING, // for a reference, a survey or a further device
    PACE_IDLE,    // until the aim changes
} Pace;

typedef struct Scheduler {
    Worker *worker;
    Store store;
    Feed feed;
    Plan plan;
    References references;
    Prober prober;
    Surveyor surveyor;
    Helper *helpers[MAX_DEVICES];
    int helper_count;

    View set; // the last aim's view: which set the store holds
    double escape_radius;
    View scene_view;
    uint32_t jump;
    uint64_t limit; // wanted; 0 until the survey after a jump has chosen one
    bool surveyed;  // under the serial in the status
    double first_step_ms, blind_step_depth;

    Sample probe[PROBE_SAMPLES];
    uint32_t probe_count, probed_changes;
    double probed_ms;

    SamplerStatus status;
} Scheduler;

Scheduler *scheduler_open(const SchedulerOptions *options, Error *error);
void scheduler_close(Scheduler *scheduler); // accepts NULL

// Does a few milliseconds of work, and updates the status.
Pace scheduler_round(Scheduler *scheduler, const Aim *aim);
