#include "render/device/planes.h"

typedef bool CopyFunction(Queue *queue, void *to, const void *from, size_t bytes, Error *error);

// The planes share one allocation, which starts with the first channel.
bool planes_create(Queue *queue, size_t count, Features features, MemoryKind kind, SamplePlanes *planes,
                   Error *error)
{
    *planes = (SamplePlanes){0};
    if (count > UINT32_MAX)
        return error_set(error, ERROR_BAD_INPUT, "one set of planes holds at most %u samples", UINT32_MAX);
    size_t stride = (count + 64) / 64 * 64;
    uint32_t *words =
        queue_allocate(queue, stride * features_count_channels(features) * sizeof *words, kind, error);
    if (words)
        *planes = planes_at(words, stride, features);
    return words != NULL;
}

void planes_destroy(Queue *queue, MemoryKind kind, SamplePlanes *planes)
{
    queue_release(queue, planes->of_channel[0], kind);
    *planes = (SamplePlanes){0};
}

static bool copy_each(CopyFunction *copy, Queue *queue, const SamplePlanes *from, const SamplePlanes *to,
                      size_t first, size_t count, Error *error)
{
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const uint32_t *source = from->of_channel[channel];
        uint32_t *target = to->of_channel[channel];
        if (source && target && !copy(queue, target + first, source + first, count * sizeof *source, error))
            return false;
    }
    return true;
}

bool planes_copy(Queue *queue, const SamplePlanes *from, const SamplePlanes *to, size_t first, size_t count,
                 Error *error)
{
    return copy_each(queue_copy, queue, from, to, first, count, error);
}

bool planes_download(Queue *queue, const SamplePlanes *from, const SamplePlanes *to, size_t first,
                     size_t count, Error *error)
{
    return copy_each(queue_download, queue, from, to, first, count, error);
}
