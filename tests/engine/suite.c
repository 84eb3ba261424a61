#include "tests/engine/suite.h"

#include "render/base/embed.h"
#include "tests/engine/oracle.h"

#include <inttypes.h>
#include <string.h>

extern const EmbeddedFiles tested_rungs;

int tested_device = DEVICE_CPU;

const char *const type_names[TYPE_COUNT] = {"FP32", "2xFP32", "FP64"};

static Error error;

WorkerOptions options_for(NumberType type)
{
    return (WorkerOptions){.device = tested_device,
                           .fp64 = type == TYPE_DOUBLE ? FP64_ON : FP64_OFF,
                           .cpu_threads = 1,
                           .unguarded = true,
                           .stepped_up = type == TYPE_PAIR};
}

bool has_tier(CpuTier tier)
{
    if (tested_device != DEVICE_CPU)
        return tier == CPU_TIER_BEST;
    Worker *worker =
        worker_open(&(WorkerOptions){.device = DEVICE_CPU, .cpu_threads = 1, .cpu_tier = tier}, &error);
    bool opened = worker != NULL;
    worker_close(worker);
    return opened;
}

static const EmbeddedFile *find_rung(const char *name)
{
    for (size_t i = 0; i < tested_rungs.count; i++)
        if (strcmp(tested_rungs.files[i].name, name) == 0)
            return &tested_rungs.files[i];
    return NULL;
}

Scene spot_open(const Spot *spot, Location *location, int width, int height)
{
    location_init(location);
    if (spot->rung) {
        const EmbeddedFile *file = find_rung(spot->rung);
        assert_ok(file && location_from_text(location, file->data, &error), error);
    }
    assert_ok(location_edit(location, &spot->edit, &error), error);
    if (spot->period)
        oracle_frame_minibrot(&location->view, spot->period, spot->within[0], spot->within[1],
                              magnitude_make(spot->within[2], 0));
    if (spot->matrix.xx != 0)
        location->view.matrix = spot->matrix;
    return location_scene(location, width, height);
}

Reference *reference_for(const Scene *scene)
{
    Reference *reference = reference_create(scene, NULL, &error);
    assert_ok(reference, error);
    return reference;
}

Rig rig_open(WorkerOptions options, size_t count, Features features)
{
    Rig rig = {.worker = worker_open(&options, &error), .count = count};
    assert_ok(rig.worker, error);
    assert_ok(planes_create(worker_queue(rig.worker), count, features, MEMORY_DEVICE, &rig.planes, &error),
              error);
    assert_ok(planes_create(worker_queue(rig.worker), count, features, MEMORY_HOST, &rig.host, &error),
              error);
    return rig;
}

void rig_close(Rig *rig)
{
    planes_destroy(worker_queue(rig->worker), MEMORY_HOST, &rig->host);
    planes_destroy(worker_queue(rig->worker), MEMORY_DEVICE, &rig->planes);
    worker_close(rig->worker);
}

void rig_begin(Rig *rig, const Scene *scene, Reference *reference)
{
    assert_ok(worker_begin(rig->worker, scene, reference, &rig->planes, &error), error);
}

void rig_add(Rig *rig, const Patch *patches, size_t count)
{
    assert_ok(worker_add(rig->worker, patches, count, &error), error);
}

void rig_add_picture(Rig *rig, const Scene *scene, PatchFill fill)
{
    int columns = patches_across(scene->width);
    for (int i = 0; i < columns * patches_across(scene->height); i++) {
        Patch patch = picture_patch(scene, i % columns, i / columns, 0, 0, 0);
        patch.fill = fill;
        patch.tag = (uint32_t)i;
        rig_add(rig, &patch, 1);
    }
}

void rig_step(Rig *rig)
{
    assert_ok(worker_step(rig->worker, &error), error);
}

void rig_read(Rig *rig)
{
    assert_ok(planes_download(worker_queue(rig->worker), &rig->planes, &rig->host, 0, rig->count, &error),
              error);
    assert_ok(queue_wait(worker_queue(rig->worker), "copying samples", &error), error);
}

void rig_finish(Rig *rig)
{
    while (worker_is_busy(rig->worker))
        rig_step(rig);
    rig_read(rig);
}

Rig rig_with_picture(WorkerOptions options, const Scene *scene, Reference *reference)
{
    Rig rig =
        rig_open(options, (size_t)scene->width * (size_t)scene->height, features_for_limit(scene->limit));
    assert_ok(picture_compute(rig.worker, scene, reference, &rig.planes, &rig.host, NULL, &error), error);
    assert_int_equal(rig_count_fraction(&rig, FRACTION_PENDING), 0);
    return rig;
}

size_t rig_count_fraction(const Rig *rig, float fraction)
{
    size_t count = 0;
    for (size_t i = 0; i < rig->count; i++)
        count += rig->host.fraction[i] == fraction;
    return count;
}

void assert_same_samples(const Rig *actual, const Rig *expected, float tolerance, const char *what)
{
    assert_int_equal(actual->count, expected->count);
    size_t differing = 0;
    for (size_t i = 0; i < actual->count; i++) {
        Sample a = rig_sample(actual, i);
        Sample b = rig_sample(expected, i);
        bool are_unescaped = tolerance > 0 && a.fraction < 0 && b.fraction < 0;
        if (a.count == b.count && (are_unescaped || fabsf(a.fraction - b.fraction) <= tolerance))
            continue;
        if (differing++ == 0)
            print_error("sample %d is %" PRIu64 " + %.9g, not %" PRIu64 " + %.9g\n", (int)i, a.count,
                        a.fraction, b.count, b.fraction);
    }
    if (differing > 0)
        fail_msg("%s: %zu of %zu samples differ", what, differing, actual->count);
}

bool cancel_at_once(void *calls, const char *activity, double share)
{
    assert_true(activity[0] && share >= 0 && share <= 1);
    ++*(int *)calls;
    return false;
}
