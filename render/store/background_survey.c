#include "render/store/background_survey.h"

void background_survey_init(BackgroundSurvey *self, const WorkerOptions *options, bool synchronous)
{
    self->options = *options;
    self->options.interactive = false;
    self->synchronous = synchronous;
    view_init(&self->view);
}

void background_survey_destroy(BackgroundSurvey *self)
{
    Error ignored;
    task_cancel(&self->task);
    if (self->task.active)
        background_survey_finish(self, &ignored);
    worker_close(self->worker);
    view_clear(&self->view);
}

static bool take_survey(void *context, const Progress *progress, Error *error)
{
    BackgroundSurvey *self = context;
    if (!self->worker)
        self->worker = worker_open(&self->options, error);
    if (!self->worker)
        return false;
    if (survey_take(self->worker, &self->scene, self->reuse, &self->survey, progress, error))
        return true;
    if (error->kind != ERROR_CANCELLED) {
        worker_close(self->worker);
        self->worker = NULL;
    }
    return false;
}

void background_survey_start(BackgroundSurvey *self, const RenderRequest *request, Reference *reuse)
{
    self->serial = request->serial;
    self->scene = scene_copy(&request->scene, &self->view);
    self->reuse = reuse ? reference_retain(reuse) : NULL;
    self->survey.reference = NULL;
    task_start(&self->task, "survey", take_survey, self, self->synchronous);
}

bool background_survey_finish(BackgroundSurvey *self, Error *error)
{
    bool ok = task_finish(&self->task, error);
    self->device_bytes = self->worker ? worker_status(self->worker).device_bytes : 0;
    reference_release(self->reuse);
    if (!ok) // it may have been cancelled just as it succeeded
        reference_release(self->survey.reference);
    return ok;
}
