// Takes the survey that `render` would take of a view, in the background. It has a worker of its own, so
// that the store's worker keeps the samples that a higher limit would resume.
#pragma once

#include "render/base/task.h"
#include "render/store/render_request.h"

typedef struct BackgroundSurvey {
    WorkerOptions options;
    bool synchronous;
    Worker *worker;        // opened by the first survey
    uint64_t device_bytes; // that it held after the last

    Task task;
    uint32_t serial; // of the request that is being surveyed
    View view;
    Scene scene;
    Reference *reuse;
    Survey survey;
} BackgroundSurvey;

void background_survey_init(BackgroundSurvey *self, const WorkerOptions *options, bool synchronous);
void background_survey_destroy(BackgroundSurvey *self);

// The task must not be active. `reuse` may be NULL.
void background_survey_start(BackgroundSurvey *self, const RenderRequest *request, Reference *reuse);

// Waits for the task. On success the caller takes over the survey's reference.
bool background_survey_finish(BackgroundSurvey *self, Error *error);
