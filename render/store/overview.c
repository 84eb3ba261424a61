#include "render/store/overview.h"

enum { LEAST_LIMIT = 1024, HEADROOM = 4, EXCESS = 64 };
#define SHARE_OF_HIGH_COUNTS 0.01

bool overview_reader_init(OverviewReader *overview_reader, Store *store, Error *error)
{
    *overview_reader = (OverviewReader){.store = store, .gatherer.mover = store->mover};
    PlaneOptions options = {.count_high = true};
    return worker_create_planes(store->worker, OVERVIEW_SAMPLES, options, &overview_reader->planes, error) &&
           worker_create_host_planes(store->worker, OVERVIEW_SAMPLES, options, &overview_reader->host, error);
}

void overview_reader_destroy(OverviewReader *overview_reader)
{
    if (overview_reader->planes.count)
        worker_destroy_planes(overview_reader->store->worker, &overview_reader->planes);
    if (overview_reader->host.count)
        worker_destroy_host_planes(overview_reader->store->worker, &overview_reader->host);
    gatherer_free(&overview_reader->gatherer);
}

bool overview_reader_take(OverviewReader *overview_reader, const RenderRequest *request, uint64_t limit,
                          Sample samples[OVERVIEW_SAMPLES], Error *error)
{
    GatherParams params = {.view = request->view,
                           .width = request->picture.width,
                           .height = request->picture.height,
                           .columns = OVERVIEW_SIZE,
                           .rows = OVERVIEW_SIZE,
                           .limit = limit,
                           .output = overview_reader->planes};
    Worker *worker = overview_reader->store->worker;
    if (!store_gather(overview_reader->store, &overview_reader->gatherer, &params, error) ||
        !worker_copy_out(worker, &overview_reader->planes, &overview_reader->host, 0, OVERVIEW_SAMPLES,
                         error) ||
        !worker_wait_for_copies(worker, error))
        return false;
    for (unsigned i = 0; i < OVERVIEW_SAMPLES; i++)
        samples[i] = sample_load(&overview_reader->host, i);
    return true;
}

double overview_decided_share(const Sample samples[OVERVIEW_SAMPLES])
{
    int decided = 0;
    for (int i = 0; i < OVERVIEW_SAMPLES; i++)
        decided += sample_escaped(samples[i]) || samples[i].fraction == FRACTION_INSIDE;
    return (double)decided / OVERVIEW_SAMPLES;
}

static int count_above(const Sample samples[OVERVIEW_SAMPLES], uint64_t count)
{
    int above = 0;
    for (int i = 0; i < OVERVIEW_SAMPLES; i++)
        above += samples[i].count > count;
    return above;
}

uint64_t overview_next_limit(const Sample samples[OVERVIEW_SAMPLES], uint64_t limit, bool blind_step)
{
    int escaped = count_above(samples, 0);
    bool crowded = escaped > 0
                       ? count_above(samples, limit / HEADROOM) > SHARE_OF_HIGH_COUNTS * OVERVIEW_SAMPLES
                       : blind_step && overview_decided_share(samples) < 0.5;
    if (crowded)
        return limit > SCENE_MAX_LIMIT / 2 ? SCENE_MAX_LIMIT : 2 * limit;
    if (escaped > OVERVIEW_SAMPLES / 4 && limit >= HEADROOM * LEAST_LIMIT &&
        count_above(samples, limit / EXCESS) == 0)
        return limit / HEADROOM;
    return limit;
}
