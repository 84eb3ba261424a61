#include "render/engine/patch_grid.h"

#include <stdlib.h>

Patch picture_patch(const Scene *scene, int column, int row, int top_row, double jitter_x, double jitter_y)
{
    int left = column * PATCH_SIZE;
    int top = row * PATCH_SIZE;
    return (Patch){.x = left + 0.5 - scene->width / 2.0 + jitter_x,
                   .y = top + 0.5 - scene->height / 2.0 + jitter_y,
                   .step = 1,
                   .width = SDL_min(PATCH_SIZE, scene->width - left),
                   .height = SDL_min(PATCH_SIZE, scene->height - top),
                   .first = (uint32_t)(top - top_row) * (uint32_t)scene->width + (uint32_t)left,
                   .pitch = (uint32_t)scene->width};
}

typedef struct GridJob {
    Worker *worker;
    const Scene *scene;
    const SamplePlanes *planes, *host;
    int columns, rows;
    int *finished; // patches in each row; -1 once the row is copied
} GridJob;

static bool add_patches(const GridJob *job, Error *error)
{
    for (int row = 0; row < job->rows; row++) {
        for (int column = 0; column < job->columns; column++) {
            Patch patch = picture_patch(job->scene, column, row, 0, 0, 0);
            patch.tag = (uint32_t)row;
            if (!worker_add(job->worker, &patch, 1, error))
                return false;
        }
    }
    return true;
}

static bool copy_finished_rows(GridJob *job, Error *error)
{
    for (uint32_t row = 0; worker_take_finished(job->worker, &row);)
        job->finished[row]++;
    size_t width = (size_t)job->scene->width;
    for (int row = 0; job->host && row < job->rows; row++) {
        size_t top = (size_t)row * PATCH_SIZE;
        for (; row < job->rows && job->finished[row] == job->columns; row++)
            job->finished[row] = -1;
        size_t bottom = (size_t)SDL_min(row * PATCH_SIZE, job->scene->height);
        if (bottom > top && !planes_download(worker_queue(job->worker), job->planes, job->host, top * width,
                                             (bottom - top) * width, error))
            return false;
    }
    return true;
}

bool picture_compute(Worker *worker, const Scene *scene, Reference *reference, const SamplePlanes *planes,
                     const SamplePlanes *host, const Progress *progress, Error *error)
{
    GridJob job = {worker, scene, planes, host, patches_across(scene->width), patches_across(scene->height),
                   NULL};
    job.finished = calloc((size_t)job.rows, sizeof *job.finished);
    if (!job.finished)
        return error_no_memory(error, "a picture");
    bool ok = worker_begin(worker, scene, reference, planes, error) && add_patches(&job, error);
    while (ok && worker_is_busy(worker)) {
        double share = (double)worker_status(worker).patches_finished / job.rows / job.columns;
        ok = worker_step(worker, error) && copy_finished_rows(&job, error) &&
             progress_report(progress, "pixels", share, error);
    }
    free(job.finished);
    return ok && queue_wait(worker_queue(worker), "copying samples", error);
}
