#include "render/store/background_survey.h"

void surveyor_init(Surveyor *surveyor, const WorkerOptions *options, bool synchronous)
{
    surveyor->options = *options;
    surveyor->options.interactive = false;
    surveyor->synchronous = synchronous;
    view_init(&surveyor->view);
}

void surveyor_destroy(Surveyor *surveyor)
{
    Error ignored;
    task_cancel(&surveyor->task);
    if (surveyor->task.active)
        surveyor_finish(surveyor, &ignored);
    worker_close(surveyor->worker);
    view_clear(&surveyor->view);
}

static bool take_survey(void *context, const Progress *progress, Error *error)
{
    Surveyor *surveyor = context;
    if (!surveyor->worker)
        surveyor->worker = worker_open(&surveyor->options, error);
    if (!surveyor->worker)
        return false;
    if (survey_take(surveyor->worker, &surveyor->scene, surveyor->reuse, &surveyor->survey, progress, error))
        return true;
    if (error->kind != ERROR_CANCELLED) {
        worker_close(surveyor->worker);
        surveyor->worker = NULL;
    }
    return false;
}

void surveyor_start(Surveyor *surveyor, const Aim *aim, Reference *reuse)
{
    view_copy(&surveyor->view, aim->view);
    surveyor->serial = aim->serial;
    surveyor->scene = picture_scene(&aim->picture, &surveyor->view, aim->picture.limit);
    surveyor->reuse = reuse ? reference_retain(reuse) : NULL;
    surveyor->survey.reference = NULL;
    task_start(&surveyor->task, "survey", take_survey, surveyor, surveyor->synchronous);
}

bool surveyor_finish(Surveyor *surveyor, Error *error)
{
    bool ok = task_finish(&surveyor->task, error);
    surveyor->device_bytes = surveyor->worker ? worker_status(surveyor->worker).device_bytes : 0;
    reference_release(surveyor->reuse);
    if (!ok) // it may have been cancelled just as it succeeded
        reference_release(surveyor->survey.reference);
    return ok;
}
