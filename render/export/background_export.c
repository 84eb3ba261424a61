#include "render/export/background_export.h"

#include "render/base/clock.h"
#include "render/base/file.h"
#include "render/base/task.h"

#include <stdlib.h>

#define LEAST_MS_TO_ESTIMATE 500

struct ExportJob {
    ExportKind kind;
    ExportRequest request;
    Location location;
    Tour tour;
    char path[PATH_CAPACITY], work_folder[PATH_CAPACITY], raw_path[PATH_CAPACITY];
    ExportReport report;
    Task task;

    // The activity as export_job_status first saw it.
    const char *activity;
    double activity_started_ms, activity_first_share;
};

static bool run(void *context, const Progress *progress, Error *error)
{
    ExportJob *job = context;
    return (job->kind == EXPORT_VIDEO ? export_video : export_still)(&job->request, progress, &job->report,
                                                                     error);
}

// Points `*path`, unless it is NULL, at a copy in `home`.
static bool adopt_path(const char **path, char home[PATH_CAPACITY], Error *error)
{
    if (!*path)
        return true;
    bool fits = path_join(home, "", *path, error);
    *path = home;
    return fits;
}

static void free_job(ExportJob *job)
{
    location_clear(&job->location);
    tour_clear(&job->tour);
    free(job);
}

ExportJob *export_job_start(ExportKind kind, const ExportRequest *request, Error *error)
{
    ExportJob *job = calloc(1, sizeof *job);
    if (!job) {
        error_no_memory(error, "the export");
        return NULL;
    }
    location_init(&job->location);
    if (request->location)
        location_copy(&job->location, request->location);
    job->kind = kind;
    job->request = *request;
    job->request.location = &job->location;
    job->request.tour = request->tour ? &job->tour : NULL;
    job->request.in_background = true;
    // A save dialog asks about the name that was typed, and no frame has that name.
    if (kind == EXPORT_VIDEO && request->path && path_has_extension(request->path, ".png"))
        job->request.keep_existing = true;
    if ((!request->tour || tour_copy(&job->tour, request->tour, error)) &&
        adopt_path(&job->request.path, job->path, error) &&
        adopt_path(&job->request.work_folder, job->work_folder, error) &&
        adopt_path(&job->request.raw_path, job->raw_path, error)) {
        task_start(&job->task, "export", run, job, false);
        return job;
    }
    free_job(job);
    return NULL;
}

ExportStatus export_job_status(ExportJob *job)
{
    double now = clock_ms();
    double share = 0;
    const char *activity = task_progress(&job->task, &share);
    if (activity != job->activity || share < job->activity_first_share) {
        job->activity = activity;
        job->activity_started_ms = now;
        job->activity_first_share = share;
    }
    double elapsed_ms = now - job->activity_started_ms;
    double gained = share - job->activity_first_share;
    bool can_tell = elapsed_ms >= LEAST_MS_TO_ESTIMATE && gained > 0;
    return (ExportStatus){activity ? activity : "starting", share,
                          can_tell ? elapsed_ms / 1e3 * (1 - share) / gained : -1, task_is_done(&job->task)};
}

void export_job_cancel(ExportJob *job)
{
    task_cancel(&job->task);
}

bool export_job_finish(ExportJob *job, ExportReport *report, Error *error)
{
    bool ok = task_finish(&job->task, error) || job->report.path[0]; // a cancel may come too late
    *report = job->report;
    free_job(job);
    return ok;
}
