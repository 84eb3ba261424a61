#include "render/export/shading.h"

Rgb *shading_upload_palette(Queue *queue, const Palette *palette, Error *error)
{
    Rgb baked[COLOUR_TABLE_SIZE];
    palette_bake(palette, baked);
    Rgb *table = queue_allocate(queue, sizeof baked, MEMORY_DEVICE, error);
    if (table && queue_copy(queue, table, baked, sizeof baked, error) &&
        queue_wait(queue, MAKING_PIXELS, error))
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
