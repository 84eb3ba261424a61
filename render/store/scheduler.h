// Fills a store toward a request, a short step at a time. It has no thread of its own; see
// scheduler_thread.h.
#pragma once

#include "render/store/background_survey.h"
#include "render/store/overview.h"
#include "render/store/reference_prefetch.h"
#include "render/store/secondary_device.h"

typedef struct SchedulerOptions {
    DeviceList devices; // resolved; the first holds the store
    Fp64Mode fp64;
    bool via_host;    // the secondary devices send their samples through pinned memory
    bool synchronous; // no threads, and only the first device
} SchedulerOptions;

typedef enum SchedulerState {
    SCHEDULER_BUSY,    // call again at once
    SCHEDULER_WAITING, // for a reference, a survey or a secondary device
    SCHEDULER_IDLE,    // until the request changes
} SchedulerState;

typedef struct Scheduler {
    Worker *worker;
    Store store;
    TileQueue tile_queue;
    TilePlan plan;
    ReferencePrefetch prefetch;
    OverviewReader overview_reader;
    BackgroundSurvey background_survey;
    SecondaryDevice *secondaries[MAX_DEVICES];
    int secondary_count;

    View set;                      // the last request's view: which set the store holds
    StatisticsSettings statistics; // that the store's tiles were computed with
    double escape_radius;
    View scene_view;
    uint32_t jump;
    uint64_t limit; // wanted; 0 until the survey after a jump has chosen one
    bool surveyed;  // under the serial in the status
    double first_step_ms, blind_step_depth;

    Sample overview[OVERVIEW_SAMPLES];
    uint32_t overview_count, overview_changes;
    double overview_ms;

    SchedulerStatus status;
} Scheduler;

Scheduler *scheduler_open(const SchedulerOptions *options, Error *error);
void scheduler_close(Scheduler *scheduler); // accepts NULL

// Does a few milliseconds of work, and updates the status.
SchedulerState scheduler_step(Scheduler *scheduler, const RenderRequest *request);
