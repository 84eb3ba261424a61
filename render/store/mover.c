#include "render/store/mover.h"

#include "render/base/parallel.h"
#include "render/device/device_list.h"
#if MANDELSCOPE_CUDA
#include "render/store/mover_card.h"
#endif

#include <SDL_atomic.h>
#include <string.h>

// The one deliberate race: the display reads tiles while the CPU worker's threads fill them. Each word is
// written whole, and sample_is_pending is true of a sample whose words are not all there yet.
#if defined(__GNUC__)
#define READS_LIVE_SAMPLES __attribute__((no_sanitize("thread")))
#else
#define READS_LIVE_SAMPLES
#endif

enum { BAND_PIXELS = 1 << 17 }; // a millisecond or so, which pays for a thread

typedef struct HostGather {
    const GatherJob *job;
    const int32_t *pages;
    int band_rows;
    SDL_atomic_t sharp;
} HostGather;

READS_LIVE_SAMPLES static void gather_band(void *context, int band)
{
    HostGather *gather = context;
    GatherJob job = *gather->job; // a copy, which the stores cannot alias
    int sharp = 0, end = SDL_min((band + 1) * gather->band_rows, job.height);
    for (int y = band * gather->band_rows; y < end; y++)
        for (int x = 0; x < job.width; x++)
            sharp += gather_pixel(&job, gather->pages, x, y);
    SDL_AtomicAdd(&gather->sharp, sharp);
}

static bool host_gather(Mover *mover, const GatherJob *job, const int32_t *pages, size_t page_count,
                        uint32_t *sharp, Error *error)
{
    (void)mover, (void)page_count, (void)error;
    HostGather gather = {job, pages, BAND_PIXELS / job->width + 1, {0}};
    parallel_for((job->height - 1) / gather.band_rows + 1, gather_band, &gather);
    if (sharp)
        *sharp = (uint32_t)SDL_AtomicGet(&gather.sharp);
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
