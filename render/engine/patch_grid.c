#include "render/engine/patch_grid.h"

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

bool picture_add_rows(Worker *worker, const Scene *scene, int first, int end, Error *error)
{
    for (int row = first; row < end; row++) {
        for (int column = 0; column < patches_across(scene->width); column++) {
            Patch patch = picture_patch(scene, column, row, 0, 0, 0);
            patch.tag = (uint32_t)row;
            if (!worker_add(worker, &patch, 1, error))
                return false;
        }
    }
    return true;
}

bool picture_compute(Worker *worker, const Scene *scene, Reference *reference, const SamplePlanes *planes,
                     const SamplePlanes *host, const Progress *progress, Error *error)
{
    bool ok = worker_begin(worker, scene, reference, planes, error) &&
              picture_add_rows(worker, scene, 0, patches_across(scene->height), error);
    while (ok && worker_is_busy(worker)) {
        WorkerStatus status = worker_status(worker);
        ok = worker_step(worker, error) &&
             progress_report(progress, "pixels",
                             (double)status.patches_finished / (double)status.patches_added, error);
    }
    Queue *queue = worker_queue(worker);
    size_t count = (size_t)scene->width * (size_t)scene->height;
    return ok && (!host || planes_download(queue, planes, host, 0, count, error)) &&
           queue_wait(queue, "copying samples", error);
}
