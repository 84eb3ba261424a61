// Takes the survey that `render` would take of a view, in the background. It has a worker of its own, so
// that the store's worker keeps the samples that a higher limit would resume.
#pragma once

#include "render/base/task.h"
#include "render/store/render_request.h"

typedef struct Surveyor {
    WorkerOptions options;
    bool synchronous;
    Worker *worker;        // opened by the first survey
    uint64_t device_bytes; // that it held after the last

    Task task;
    uint32_t serial; // of the aim that is being surveyed
    View view;
    Scene scene;
    Reference *reuse;
    Survey survey;
} Surveyor;

void surveyor_init(Surveyor *surveyor, const WorkerOptions *options, bool synchronous);
void surveyor_destroy(Surveyor *surveyor);

// The task must not be active. `reuse` may be NULL.
void surveyor_start(Surveyor *surveyor, const Aim *aim, Reference *reuse);

// Waits for the task. On success the caller takes over the survey's reference.
bool surveyor_finish(Surveyor *surveyor, Error *error);
