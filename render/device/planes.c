#include "render/device/planes.h"

// The planes share one allocation, which starts with the counts.
bool planes_create(Device *device, size_t count, PlaneOptions options, bool on_host, SamplePlanes *planes,
                   Error *error)
{
    *planes = (SamplePlanes){0};
    if (count > UINT32_MAX)
        return error_set(error, ERROR_BAD_INPUT, "one set of planes holds at most %u samples", UINT32_MAX);
    size_t stride = (count + 64) / 64 * 64;
    size_t words = stride * (2 + (options.count_high ? 1U : 0U) + (options.distance ? 2U : 0U));
    uint32_t *memory = device->functions->allocate(device, words * sizeof *memory, on_host, error);
    if (!memory)
        return false;
    planes->count = memory;
    planes->fraction = (float *)(memory + stride);
    planes->distance = options.distance ? planes->fraction + stride : NULL;
    planes->count_high = options.count_high ? memory + words - stride : NULL;
    return true;
}

void planes_destroy(Device *device, bool on_host, SamplePlanes *planes)
{
    device->functions->release(device, planes->count, on_host);
    *planes = (SamplePlanes){0};
}

static bool download_words(Device *device, const void *from, void *to, size_t first, size_t count,
                           Error *error)
{
    return !from || !to ||
           device_download(device, STREAM_COPIES, (uint32_t *)to + first, (const uint32_t *)from + first,
                           count * sizeof(uint32_t), error);
}

bool planes_download(Device *device, const SamplePlanes *from, const SamplePlanes *to, size_t first,
                     size_t count, Error *error)
{
    return download_words(device, from->count, to->count, first, count, error) &&
           download_words(device, from->count_high, to->count_high, first, count, error) &&
           download_words(device, from->fraction, to->fraction, first, count, error) &&
           download_words(device, from->distance, to->distance, 2 * first, 2 * count, error);
}
