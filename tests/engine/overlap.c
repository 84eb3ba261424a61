// What shares a device with a worker: a second worker, the copy to the host, and the window's frames.
#include "render/engine/overlapped_picture.h"
#include "tests/engine/spots.h"

#include <SDL_timer.h>

enum { WIDTH = 67, HEIGHT = 3 * PATCH_SIZE + 3, LONG_FRAME_MS = 4 };

static Error error;

// Steps this short leave most samples to finish after their rows have been copied.
static const WorkerOptions hurried = {.fp64 = FP64_OFF, .step_ms = 1e-3, .step_patches = 1, .cpu_threads = 1};

static void open_picture(OverlappedPicture *picture, const Scene *scene, Reference *reference)
{
    WorkerOptions options = hurried;
    options.device = tested_device;
    assert_ok(overlapped_picture_open(picture, options, MOST_OVERLAPPED, scene, FEATURE_NONE, &error), error);
    assert_ok(overlapped_picture_begin(picture, reference, &error), error);
}

static void the_host_gets_every_final_count(void **state)
{
    (void)state;
    Location location;
    Scene scene = spot_open(spot_named("home"), &location, WIDTH, HEIGHT);
    Reference *reference = reference_for(&scene);
    Rig expected =
        rig_with_picture((WorkerOptions){.device = tested_device, .fp64 = FP64_OFF}, &scene, reference);
    OverlappedPicture picture;
    open_picture(&picture, &scene, reference);
    assert_ok(overlapped_picture_compute(&picture, NULL, &error), error);
    assert_memory_equal(picture.host.count_low, expected.host.count_low, expected.count * sizeof(uint32_t));
    assert_int_equal(overlapped_picture_status(&picture).patches_finished, 2 * 4);
    overlapped_picture_close(&picture);
    rig_close(&expected);
    reference_release(reference);
    location_clear(&location);
}

static void cancelling_stops_both_workers(void **state)
{
    (void)state;
    Location location;
    Scene scene = spot_open(spot_named("home"), &location, WIDTH, HEIGHT);
    Reference *reference = reference_for(&scene);
    OverlappedPicture picture;
    open_picture(&picture, &scene, reference);
    int calls = 0;
    assert_false(overlapped_picture_compute(&picture, &(Progress){cancel_at_once, &calls}, &error));
    assert_int_equal(error.kind, ERROR_CANCELLED);
    assert_true(overlapped_picture_status(&picture).patches_finished < 2 * 4);
    overlapped_picture_close(&picture);
    reference_release(reference);
    location_clear(&location);
}

// Returns whether the frame would have ended a launch that began just before it.
static bool draw_long_frame(Yield *yield, Queue *queue)
{
    uint32_t seen = yield_wait(yield).seen;
    uint32_t count = 0;
    assert_ok(yield_begin(yield, queue, &error), error);
    assert_ok(queue_download(queue, &count, yield->device_count, sizeof count, &error), error);
    assert_ok(queue_wait(queue, "testing", &error), error);
    assert_true(count <= yield_wait(yield).seen); // a worker that has waited long enough goes on undisturbed
    SDL_Delay(LONG_FRAME_MS);
    yield_end(yield);
    return count > seen;
}

static void launches_stop_yielding_to_frames_that_are_all_long(void **state)
{
    (void)state;
    Rig rig = rig_open(options_for(TYPE_FLOAT), 1, FEATURE_NONE);
    Queue *queue = worker_queue(rig.worker);
    Yield yield = {0};
    assert_ok(yield_open(&yield, queue, &error), error);
    int yielded = 0;
    while (yielded < 20 && draw_long_frame(&yield, queue))
        yielded++;
    assert_in_range(yielded, 2, 19);
    yield_close(&yield, queue);
    rig_close(&rig);
}

int run_overlap_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_gets_every_final_count),
        cmocka_unit_test(cancelling_stops_both_workers),
        cmocka_unit_test(launches_stop_yielding_to_frames_that_are_all_long),
    };
    return cmocka_run_group_tests_name("overlap", tests, NULL, NULL);
}
