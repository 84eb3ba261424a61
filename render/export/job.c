#include "render/export/job.h"

#include "render/base/clock.h"
#include "render/base/file.h"

#include <SDL_mutex.h>
#include <SDL_thread.h>
#include <stdlib.h>

#define LEAST_MS_TO_ESTIMATE 500

struct ExportJob {
    ExportKind kind;
    ExportRequest request;
    Location location;
    char path[PATH_CAPACITY], work_folder[PATH_CAPACITY], raw_path[PATH_CAPACITY];
    SDL_Thread *thread;
    ExportReport report;
    Error error;
    double stage_started_ms, stage_first_share;

    SDL_mutex *lock; // guards all below
    ExportStatus status;
    bool is_cancelled;
};

static bool note_progress(void *context, const char *stage, double share)
{
    ExportJob *job = context;
    double now = clock_ms();
    SDL_LockMutex(job->lock);
    if (stage != job->status.stage) {
        job->stage_started_ms = now;
        job->stage_first_share = share;
    }
    double elapsed_ms = now - job->stage_started_ms;
    double gained = share - job->stage_first_share;
    bool can_tell = elapsed_ms >= LEAST_MS_TO_ESTIMATE && gained > 0;
    job->status =
        (ExportStatus){stage, share, can_tell ? elapsed_ms / 1e3 * (1 - share) / gained : -1, false};
    bool go_on = !job->is_cancelled;
    SDL_UnlockMutex(job->lock);
    return go_on;
}

static int run(void *data)
{
    ExportJob *job = data;
    Progress progress = {note_progress, job};
    bool ok = (job->kind == EXPORT_VIDEO ? export_video : export_still)(&job->request, &progress,
                                                                        &job->report, &job->error);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    SDL_LockMutex(job->lock);
    job->status.is_done = true;
    SDL_UnlockMutex(job->lock);
    return ok;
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
    SDL_DestroyMutex(job->lock);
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
    location_copy(&job->location, request->location);
    job->kind = kind;
    job->request = *request;
    job->request.location = &job->location;
    job->request.in_background = true;
    job->status = (ExportStatus){.stage = "starting", .seconds_left = -1};
    if (adopt_path(&job->request.path, job->path, error) &&
        adopt_path(&job->request.work_folder, job->work_folder, error) &&
        adopt_path(&job->request.raw_path, job->raw_path, error)) {
        job->lock = SDL_CreateMutex();
        job->thread = job->lock ? SDL_CreateThread(run, "export", job) : NULL;
        if (job->thread)
            return job;
        error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
    }
    free_job(job);
    return NULL;
}

ExportStatus export_job_status(ExportJob *job)
{
    SDL_LockMutex(job->lock);
    ExportStatus status = job->status;
    SDL_UnlockMutex(job->lock);
    return status;
}

void export_job_cancel(ExportJob *job)
{
    SDL_LockMutex(job->lock);
    job->is_cancelled = true;
    SDL_UnlockMutex(job->lock);
}

bool export_job_finish(ExportJob *job, ExportReport *report, Error *error)
{
    int ok = 0;
    SDL_WaitThread(job->thread, &ok);
    *report = job->report;
    if (!ok)
        *error = job->error;
    free_job(job);
    return ok;
}
