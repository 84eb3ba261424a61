#include "tests/window/pictures.h"

#include "render/engine/patch_grid.h"

void location_make(Location *location, LocationEdit edit)
{
    Error error;
    location_init(location);
    assert_ok(location_edit(location, &edit, &error), error);
}

uint64_t *counts_from_engine(const Location *location, int width, int height)
{
    Error error;
    Scene scene = location_scene(location, width, height);
    size_t pixels = (size_t)width * (size_t)height;
    Worker *worker = worker_open(&(WorkerOptions){.device = DEVICE_CPU}, &error);
    assert_ok(worker, error);
    Reference *reference = reference_create(&scene, NULL, &error);
    assert_ok(reference, error);
    SamplePlanes planes;
    assert_ok(planes_create(worker_queue(worker), pixels, features_for_limit(scene.limit), MEMORY_DEVICE,
                            &planes, &error),
              error);
    assert_ok(picture_compute(worker, &scene, reference, &planes, NULL, NULL, &error), error);
    uint64_t *counts = malloc(pixels * sizeof *counts);
    assert_non_null(counts);
    for (size_t i = 0; i < pixels; i++)
        counts[i] = sample_load(&planes, i).count;
    planes_destroy(worker_queue(worker), MEMORY_DEVICE, &planes);
    worker_close(worker);
    reference_release(reference);
    return counts;
}

double counts_agreement(const uint64_t *a, const uint64_t *b, size_t pixels)
{
    size_t equal = 0;
    for (size_t i = 0; i < pixels; i++)
        equal += a[i] == b[i];
    return (double)equal / (double)pixels;
}
