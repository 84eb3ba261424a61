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

const Rgb *changing_table_update(ChangingTable *table, Queue *queue, const Colouring *colouring, Error *error)
{
    if (table->colouring && colouring_same_table(table->colouring, colouring))
        return table->buffer.memory;
    if (!table->colouring && !(table->colouring = malloc(sizeof *table->colouring))) {
        error_no_memory(error, "the colour table");
        return NULL;
    }
    *table->colouring = *colouring;
    size_t bytes = colouring_table_size(colouring) * sizeof(Rgb);
    Rgb *baked = colouring_bake(colouring, error);
    bool ok = baked && device_buffer_reserve(&table->buffer, queue, bytes, 0, error) &&
              queue_copy(queue, table->buffer.memory, baked, bytes, error);
    free(baked);
    return ok ? table->buffer.memory : NULL;
}

void changing_table_release(ChangingTable *table, Queue *queue)
{
    device_buffer_release(&table->buffer, queue);
    free(table->colouring);
    table->colouring = NULL;
}

bool shading_run(Queue *queue, const Shading *job, Error *error)
{
    bool chooses = job->pass == 0 && job->passes > 1;
    return queue_run(queue, &shade_accumulate_kernel, job, job->width, job->rows, error) &&
           (!chooses || queue_run(queue, &shade_choose_kernel, job, job->width, job->rows, error));
}
