// A scheduler on a thread of its own, so that computing runs free of the display.
//
//     scheduler_thread_request(thread, &request);            // every frame
//     status = scheduler_thread_status(thread);
//     if (status.shown_jump == request.jump)
//         store_gather(scheduler_thread_store(thread), &gatherer, &gather_params, error);
//
// These calls are for one thread, and none waits for a reference or an iteration kernel.
#pragma once

#include "render/store/scheduler.h"

typedef struct SchedulerThread SchedulerThread;

// Does not wait for the devices: if they fail to open, the status says so.
SchedulerThread *scheduler_thread_open(const SchedulerOptions *options, Error *error);
void scheduler_thread_close(SchedulerThread *self); // accepts NULL

// Copies the request. A synchronous scheduler thread does a step of work here.
void scheduler_thread_request(SchedulerThread *self, const RenderRequest *request);

SchedulerStatus scheduler_thread_status(SchedulerThread *self);

Store *scheduler_thread_store(SchedulerThread *self); // once the status has shown a jump

// The reference in use, which the caller releases; NULL if there is none.
Reference *scheduler_thread_reference(SchedulerThread *self);

// The latest overview (overview.h) and the view that it shows. Returns how many have been taken.
uint32_t scheduler_thread_overview(SchedulerThread *self, Sample samples[OVERVIEW_SAMPLES], View *view);
