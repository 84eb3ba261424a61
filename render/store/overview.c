#include "render/store/overview.h"

enum { LEAST_LIMIT = 1024, HEADROOM = 4, EXCESS = 64 };
#define SHARE_OF_HIGH_COUNTS 0.01

bool prober_init(Prober *prober, Store *store, Error *error)
{
    *prober = (Prober){.store = store, .gatherer.mover = store->mover};
    PlaneOptions options = {.count_high = true};
    return worker_create_planes(store->worker, PROBE_SAMPLES, options, &prober->planes, error) &&
           worker_create_host_planes(store->worker, PROBE_SAMPLES, options, &prober->host, error);
}

void prober_destroy(Prober *prober)
{
    if (prober->planes.count)
        worker_destroy_planes(prober->store->worker, &prober->planes);
    if (prober->host.count)
        worker_destroy_host_planes(prober->store->worker, &prober->host);
    gatherer_free(&prober->gatherer);
}

bool prober_take(Prober *prober, const Aim *aim, uint64_t limit, Sample samples[PROBE_SAMPLES], Error *error)
{
    GatherRequest request = {.view = aim->view,
                             .width = aim->picture.width,
                             .height = aim->picture.height,
                             .columns = PROBE_SIZE,
                             .rows = PROBE_SIZE,
                             .limit = limit,
                             .output = prober->planes};
    Worker *worker = prober->store->worker;
    if (!store_gather(prober->store, &prober->gatherer, &request, error) ||
        !worker_copy_out(worker, &prober->planes, &prober->host, 0, PROBE_SAMPLES, error) ||
        !worker_wait_for_copies(worker, error))
        return false;
    for (unsigned i = 0; i < PROBE_SAMPLES; i++)
        samples[i] = sample_load(&prober->host, i);
    return true;
}

double probe_decided_share(const Sample samples[PROBE_SAMPLES])
{
    int decided = 0;
    for (int i = 0; i < PROBE_SAMPLES; i++)
        decided += sample_escaped(samples[i]) || samples[i].fraction == FRACTION_INSIDE;
    return (double)decided / PROBE_SAMPLES;
}

static int count_above(const Sample samples[PROBE_SAMPLES], uint64_t count)
{
    int above = 0;
    for (int i = 0; i < PROBE_SAMPLES; i++)
        above += samples[i].count > count;
    return above;
}

uint64_t probe_next_limit(const Sample samples[PROBE_SAMPLES], uint64_t limit, bool blind_step)
{
    int escaped = count_above(samples, 0);
    bool crowded = escaped > 0 ? count_above(samples, limit / HEADROOM) > SHARE_OF_HIGH_COUNTS * PROBE_SAMPLES
                               : blind_step && probe_decided_share(samples) < 0.5;
    if (crowded)
        return limit > SCENE_MAX_LIMIT / 2 ? SCENE_MAX_LIMIT : 2 * limit;
    if (escaped > PROBE_SAMPLES / 4 && limit >= HEADROOM * LEAST_LIMIT &&
        count_above(samples, limit / EXCESS) == 0)
        return limit / HEADROOM;
    return limit;
}
