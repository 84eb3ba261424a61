// Launches that fill the card swap walks through the warps' buffers, and can be ended by a frame. Neither
// changes a sample.
#include "tests/engine/spots.h"
#include "tests/gpu/groups.h"

#include <string.h>

// Large enough for a ring that has room for the buffers of the largest card.
enum { WIDTH = 2300, HEIGHT = 1400, SAMPLES = WIDTH * HEIGHT };
enum { TOO_FEW_PATCHES = 8 }; // to fill a large card

static Error error;

static Rig open_picture(WorkerOptions options, const Scene *scene, Reference *reference, Features features)
{
    Rig rig = rig_open(options, SAMPLES, features);
    rig_begin(&rig, scene, reference);
    rig_add_picture(&rig, scene, FILL_ALL);
    return rig;
}

static void assert_same_channels(const Rig *actual, const Rig *expected, const char *what)
{
    assert_same_samples(actual, expected, 0, what);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const void *plane = expected->host.of_channel[channel];
        if (plane && memcmp(actual->host.of_channel[channel], plane, SAMPLES * sizeof(uint32_t)) != 0)
            fail_msg("%s: channel %d differs", what, channel);
    }
}

static void compare(const char *spot, NumberType type, Features features)
{
    Location location;
    Scene scene = spot_open(spot_named(spot), &location, WIDTH, HEIGHT);
    scene.statistics.stripes = 4;
    Reference *reference = reference_for(&scene);
    WorkerOptions options = options_for(type);
    options.step_patches = TOO_FEW_PATCHES;
    Rig expected = open_picture(options, &scene, reference, features);
    rig_finish(&expected);
    assert_int_equal(rig_count_fraction(&expected, FRACTION_PENDING), 0);
    for (int is_hurried = 0; is_hurried < 2; is_hurried++) {
        options.step_patches = 0;
        options.step_ms = is_hurried ? 0.05 : 0;
        Rig actual = open_picture(options, &scene, reference, features);
        rig_finish(&actual);
        assert_same_channels(&actual, &expected, spot);
        rig_close(&actual);
    }
    rig_close(&expected);
    reference_release(reference);
    location_clear(&location);
}

static void buffers_change_no_sample(void **state)
{
    for (int type = 0; type < TYPE_COUNT; type++) {
        compare(*state, (NumberType)type, FEATURE_NONE);
        compare(*state, (NumberType)type, FEATURE_DISTANCE | FEATURE_ANGLE);
    }
    compare(*state, TYPE_FLOAT, FEATURE_DISTANCE | FEATURE_STRIPES);
}

static void a_frame_ends_a_launch_and_changes_no_sample(void **state)
{
    (void)state;
    Location location;
    Scene scene = spot_open(spot_named("valley"), &location, WIDTH, HEIGHT);
    Reference *reference = reference_for(&scene);
    WorkerOptions options = options_for(TYPE_FLOAT);
    options.interactive = true;
    options.step_ms = 1000;
    Rig expected = open_picture(options, &scene, reference, FEATURE_NONE);
    rig_step(&expected);

    Rig actual = open_picture(options, &scene, reference, FEATURE_NONE);
    uint32_t count = 1; // as if a frame had begun just after each launch
    Queue *queue = worker_queue(actual.worker);
    assert_ok(queue_copy(queue, worker_yield(actual.worker)->device_count, &count, sizeof count, &error) &&
                  queue_wait(queue, "testing", &error),
              error);
    rig_step(&actual);
    assert_true(worker_status(actual.worker).steps < worker_status(expected.worker).steps / 2);

    rig_finish(&expected);
    rig_finish(&actual);
    assert_same_channels(&actual, &expected, "valley");
    rig_close(&actual);
    rig_close(&expected);
    reference_release(reference);
    location_clear(&location);
}

#define BUFFERS_AT(spot)                                                                         \
    {                                                                                            \
        .name = "buffers: " spot, .test_func = buffers_change_no_sample, .initial_state = (spot) \
    }

int run_large_tests(void)
{
    const struct CMUnitTest tests[] = {
        BUFFERS_AT("home"),
        BUFFERS_AT("valley"),
        BUFFERS_AT("minibrot 1e48"),
        BUFFERS_AT("cascade"),
        BUFFERS_AT("Julia 1e40"),
        BUFFERS_AT("ship 1e60"),
        BUFFERS_AT("hybrid Julia 1e30"),
        cmocka_unit_test(a_frame_ends_a_launch_and_changes_no_sample),
    };
    return cmocka_run_group_tests_name("large", tests, NULL, NULL);
}
