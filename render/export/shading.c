#include "render/export/shading.h"

#include <stdlib.h>

Rgb *shading_upload_table(Queue *queue, const Colouring *colouring, Error *error)
{
    size_t bytes = colouring_table_size(colouring) * sizeof(Rgb);
    Rgb *baked = colouring_bake(colouring, error);
    Rgb *table = baked ? queue_allocate(queue, bytes, MEMORY_DEVICE, error) : NULL;
    bool ok =
        table && queue_copy(queue, table, baked, bytes, error) && queue_wait(queue, MAKING_PIXELS, error);
    free(baked);
    if (ok)
        return table;
    queue_release(queue, table, MEMORY_DEVICE);
    return NULL;
}

bool shading_run(Queue *queue, const Shading *job, Error *error)
{
    bool chooses = job->pass == 0 && job->passes > 1;
    return queue_run(queue, &shade_accumulate_kernel, job, job->width, job->rows, error) &&
           (!chooses || queue_run(queue, &shade_choose_kernel, job, job->width, job->rows, error));
}
