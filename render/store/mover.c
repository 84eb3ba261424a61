#include "render/store/mover.h"

#include "render/engine/devices.h"
#if MANDELSCOPE_CUDA
#include "render/store/mover_card.h"
#endif

#include <string.h>

// The one deliberate race: the display reads tiles while the CPU worker's threads fill them. Each word is
// written whole, and sample_is_pending is true of a sample whose words are not all there yet.
#if defined(__GNUC__)
#define READS_LIVE_SAMPLES __attribute__((no_sanitize("thread")))
#else
#define READS_LIVE_SAMPLES
#endif

READS_LIVE_SAMPLES static bool host_gather(Mover *mover, const GatherJob *job, const int32_t *pages,
                                           size_t page_count, uint32_t *sharp, Error *error)
{
    (void)mover, (void)page_count, (void)error;
    GatherJob local = *job; // which the stores cannot alias
    uint32_t count = 0;
    for (int y = 0; y < local.height; y++)
        for (int x = 0; x < local.width; x++)
            count += gather_pixel(&local, pages, x, y);
    if (sharp)
        *sharp = count;
    return true;
}

static bool host_seed(Mover *mover, const SamplePlanes *from, const SamplePlanes *to, const TileSeed *seeds,
                      size_t count, Error *error)
{
    (void)mover, (void)error;
    for (size_t i = 0; i < count; i++)
        for (int index = 0; index < TILE_SAMPLES; index++)
            seed_sample(from, to, &seeds[i], index);
    return true;
}

static bool host_copy(Mover *mover, void *to, const void *from, size_t bytes, Error *error)
{
    (void)mover, (void)error;
    memcpy(to, from, bytes);
    return true;
}

static void host_close(Mover *mover)
{
    (void)mover;
}

Mover *mover_open(int device, Error *error)
{
    static const MoverMethods methods = {host_gather, host_seed, host_copy, host_close};
    static Mover host = {&methods};
    if (device == DEVICE_CPU)
        return &host;
#if MANDELSCOPE_CUDA
    return card_mover_open(device, error);
#else
    error_set(error, ERROR_RUNNING, "this build has no CUDA");
    return NULL;
#endif
}

void mover_close(Mover *mover)
{
    if (mover)
        mover->methods->close(mover);
}

static bool copy_plane(Mover *mover, void *to, const void *from, size_t words, Error *error)
{
    return !to || !from || mover->methods->copy(mover, to, from, words * sizeof(uint32_t), error);
}

bool mover_copy_planes(Mover *mover, const SamplePlanes *from, const SamplePlanes *to, size_t count,
                       Error *error)
{
    return copy_plane(mover, to->count, from->count, count, error) &&
           copy_plane(mover, to->count_high, from->count_high, count, error) &&
           copy_plane(mover, to->fraction, from->fraction, count, error) &&
           copy_plane(mover, to->distance, from->distance, 2 * count, error);
}

bool devices_link(int device, int other)
{
#if MANDELSCOPE_CUDA
    if (device != other && device != DEVICE_CPU && other != DEVICE_CPU)
        return cards_link(device, other);
#endif
    return device == other;
}
