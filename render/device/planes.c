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

// Each copy doubles what is clear.
bool planes_clear(Queue *queue, const SamplePlanes *planes, Features kept, size_t count, Error *error)
{
    static const uint32_t zeros[1024];
    bool ok = true;
    for (int channel = 0; ok && channel < CHANNEL_COUNT; channel++) {
        uint32_t *words = planes->of_channel[channel];
        if (!words || features_have_channel(kept, channel))
            continue;
        size_t done = SDL_min(count, SDL_arraysize(zeros));
        ok = queue_copy(queue, words, zeros, done * sizeof *words, error);
        for (; ok && done < count; done *= 2)
            ok = queue_copy(queue, words + done, words, SDL_min(done, count - done) * sizeof *words, error);
    }
    return ok;
}

bool planes_download(Queue *queue, const SamplePlanes *from, const SamplePlanes *to, size_t first,
                     size_t count, Error *error)
{
    return copy_each(queue_download, queue, from, to, first, count, error);
}
