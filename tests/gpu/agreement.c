// Every kernel gives the CPU's counts in the same number type, chaotic samples included.
#include "tests/engine/spots.h"
#include "tests/gpu/groups.h"

enum { WIDTH = 150, HEIGHT = 85 };

// Adds the phases that the walks took to `phases`. Equal counts in chaotic samples show that the card took
// the same ones as the CPU, which alone counts them.
static void compare(const Spot *spot, uint32_t phases[TYPE_COUNT])
{
    Location location;
    Scene scene = spot_open(spot, &location, WIDTH, HEIGHT);
    Reference *reference = reference_for(&scene);
    for (int type = 0; type < TYPE_COUNT; type++) {
        WorkerOptions on_cpu = options_for((NumberType)type);
        on_cpu.device = DEVICE_CPU;
        on_cpu.cpu_threads = 0;
        Rig expected = rig_with_picture(on_cpu, &scene, reference);
        phases[type] |= worker_status(expected.worker).phases;
        for (int distance = 0; distance < 2; distance++) {
            Rig actual = rig_open(options_for((NumberType)type), expected.count,
                                  features_for_limit(scene.limit) | (distance ? FEATURE_DISTANCE : 0));
            rig_begin(&actual, &scene, reference);
            rig_add_picture(&actual, &scene, FILL_ALL);
            rig_finish(&actual);
            assert_same_samples(&actual, &expected, 1e-5F, type_names[type]); // a card's logarithm is rougher
            rig_close(&actual);
        }
        rig_close(&expected);
    }
    reference_release(reference);
    location_clear(&location);
}

static void agrees_with_the_cpu(void **state)
{
    uint32_t phases[TYPE_COUNT] = {0};
    compare(*state, phases);
}

static void each_kernel_runs_each_phase(void **state)
{
    (void)state;
    assert_spots_reach_every_phase(compare);
}

int run_kernel_tests(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kernel_runs_each_phase)};
    return cmocka_run_group_tests_name("kernels", tests, NULL, NULL);
}

int run_agreement_tests(void)
{
    return run_for_each_spot("agreement", agrees_with_the_cpu);
}
