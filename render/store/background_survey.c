#include "render/store/background_survey.h"

void background_survey_init(BackgroundSurvey *background_survey, const WorkerOptions *options,
                            bool synchronous)
{
    background_survey->options = *options;
    background_survey->options.interactive = false;
    background_survey->synchronous = synchronous;
    view_init(&background_survey->view);
}

void background_survey_destroy(BackgroundSurvey *background_survey)
{
    Error ignored;
    task_cancel(&background_survey->task);
    if (background_survey->task.active)
        background_survey_finish(background_survey, &ignored);
    worker_close(background_survey->worker);
    view_clear(&background_survey->view);
}

static bool take_survey(void *context, const Progress *progress, Error *error)
{
    BackgroundSurvey *background_survey = context;
    if (!background_survey->worker)
        background_survey->worker = worker_open(&background_survey->options, error);
    if (!background_survey->worker)
        return false;
    if (survey_take(background_survey->worker, &background_survey->scene, background_survey->reuse,
                    &background_survey->survey, progress, error))
        return true;
    if (error->kind != ERROR_CANCELLED) {
        worker_close(background_survey->worker);
        background_survey->worker = NULL;
    }
    return false;
}

void background_survey_start(BackgroundSurvey *background_survey, const RenderRequest *request,
                             Reference *reuse)
{
    view_copy(&background_survey->view, request->view);
    background_survey->serial = request->serial;
    background_survey->scene =
        picture_scene(&request->picture, &background_survey->view, request->picture.limit);
    background_survey->reuse = reuse ? reference_retain(reuse) : NULL;
    background_survey->survey.reference = NULL;
    task_start(&background_survey->task, "survey", take_survey, background_survey,
               background_survey->synchronous);
}

bool background_survey_finish(BackgroundSurvey *background_survey, Error *error)
{
    bool ok = task_finish(&background_survey->task, error);
    background_survey->device_bytes =
        background_survey->worker ? worker_status(background_survey->worker).device_bytes : 0;
    reference_release(background_survey->reuse);
    if (!ok) // it may have been cancelled just as it succeeded
        reference_release(background_survey->survey.reference);
    return ok;
}
