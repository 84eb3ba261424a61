#include "render/store/overview.h"

enum { LEAST_LIMIT = 1024, HEADROOM = 4, EXCESS = 64 };
// Inside a parabolic part of the set nothing ever escapes or is decided, so only a survey, which weighs the
// cost, may go higher with nothing to show for it.
enum { HIGHEST_BLIND_LIMIT = 1 << 18 };
#define SHARE_OF_HIGH_COUNTS 0.01

bool overview_reader_init(OverviewReader *reader, Store *store, Error *error)
{
    *reader = (OverviewReader){.store = store};
    Queue *queue = worker_queue(store->worker);
    Features features = FEATURE_WIDE_COUNT | FEATURE_DISTANCE | FEATURE_FADED;
    return gatherer_open(&reader->gatherer, &queue->device, error) &&
           planes_create(queue, OVERVIEW_SAMPLES, features, MEMORY_DEVICE, &reader->planes, error) &&
           planes_create(queue, OVERVIEW_SAMPLES, features, MEMORY_HOST, &reader->host, error);
}

void overview_reader_destroy(OverviewReader *reader)
{
    planes_destroy(&reader->gatherer.queue, MEMORY_DEVICE, &reader->planes);
    planes_destroy(&reader->gatherer.queue, MEMORY_HOST, &reader->host);
    gatherer_close(&reader->gatherer);
}

bool overview_reader_take(OverviewReader *reader, const RenderRequest *request, uint64_t limit,
                          Sample samples[OVERVIEW_SAMPLES], Error *error)
{
    Features features = FEATURE_WIDE_COUNT | FEATURE_DISTANCE | request->features;
    GatherParams params = {.scene = scene_with(&request->scene, request->scene.view, limit),
                           .columns = OVERVIEW_SIZE,
                           .rows = OVERVIEW_SIZE,
                           .output = planes_only(reader->planes, features)};
    SamplePlanes host = planes_only(reader->host, features);
    Queue *queue = worker_queue(reader->store->worker);
    if (!store_gather(reader->store, &reader->gatherer, &params, error) ||
        !planes_download(queue, &params.output, &host, 0, OVERVIEW_SAMPLES, error) ||
        !queue_wait(queue, "copying samples", error))
        return false;
    for (unsigned i = 0; i < OVERVIEW_SAMPLES; i++)
        samples[i] = sample_load(&host, i);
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
    bool crowded =
        escaped > 0 ? count_above(samples, limit / HEADROOM) > SHARE_OF_HIGH_COUNTS * OVERVIEW_SAMPLES
                    : blind_step && limit <= HIGHEST_BLIND_LIMIT / 2 && overview_decided_share(samples) < 0.5;
    if (crowded)
        return limit > SCENE_MAX_LIMIT / 2 ? SCENE_MAX_LIMIT : 2 * limit;
    if (escaped > OVERVIEW_SAMPLES / 4 && limit >= HEADROOM * LEAST_LIMIT &&
        count_above(samples, limit / EXCESS) == 0)
        return limit / HEADROOM;
    return limit;
}
