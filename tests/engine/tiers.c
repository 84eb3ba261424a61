// Checks each SIMD tier of the CPU against plain C, to the bit and to the step, and times them.
//
//     test_engine_tiers          small pictures, as a test
//     test_engine_tiers WIDTH    larger ones, whose times mean something
#include "render/base/clock.h"
#include "tests/engine/spots.h"

#include <stdio.h>
#include <stdlib.h>

static int width = 40;

typedef struct Outcome {
    Rig rig;
    uint64_t steps;
    double ns; // for a step
} Outcome;

static Outcome compute(const Scene *scene, Reference *reference, CpuTier tier, Features features)
{
    WorkerOptions options = options_for(TYPE_DOUBLE);
    options.cpu_tier = tier;
    Outcome outcome = {.rig = rig_open(options, (size_t)scene->width * (size_t)scene->height, features)};
    rig_begin(&outcome.rig, scene, reference);
    rig_add_picture(&outcome.rig, scene, FILL_ALL);
    double began = clock_ms();
    rig_finish(&outcome.rig);
    outcome.steps = worker_status(outcome.rig.worker).steps;
    outcome.ns = (clock_ms() - began) * 1e6 / (double)outcome.steps;
    return outcome;
}

static void compare_tiers(const char *name, const Scene *scene, Reference *reference, Features features)
{
    static const char *const tier_names[] = {[CPU_TIER_AVX2] = "AVX2", [CPU_TIER_AVX512] = "AVX-512"};
    Outcome plain = compute(scene, reference, CPU_TIER_PLAIN, features);
    printf("%-18s %-9s plain C %6.2f ns a step", name, features ? "distances" : "counts", plain.ns);
    for (CpuTier tier = CPU_TIER_AVX2; tier <= CPU_TIER_AVX512 && has_tier(tier); tier++) {
        Outcome fast = compute(scene, reference, tier, features);
        printf(", %s %5.2f (%4.1fx)", tier_names[tier], fast.ns, plain.ns / fast.ns);
        assert_int_equal(fast.steps, plain.steps);
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            if (features_have_channel(features, channel))
                assert_memory_equal(fast.rig.host.of_channel[channel], plain.rig.host.of_channel[channel],
                                    plain.rig.count * sizeof(uint32_t));
        }
        rig_close(&fast.rig);
    }
    putchar('\n');
    rig_close(&plain.rig);
}

static void every_tier_is_plain_c(void **state)
{
    if (!has_tier(CPU_TIER_AVX2))
        skip();
    Location location;
    Scene scene = spot_open(spot_named(*state), &location, width, width * 9 / 16);
    Reference *reference = reference_for(&scene);
    compare_tiers(*state, &scene, reference, FEATURE_NONE);
    compare_tiers(*state, &scene, reference, FEATURE_DISTANCE);
    reference_release(reference);
    location_clear(&location);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        width = (int)strtol(argv[1], NULL, 10);
    if (argc > 2 || width < 16 || width > 8192) {
        fputs("usage: test_engine_tiers [WIDTH], from 16 to 8192\n", stderr);
        return 2;
    }
    // Direct rounds and their cycles, perturbed rounds, skips and repeats, the transformation, polynomials,
    // wide steps, and a second orbit.
    static const char *const names[] = {"home",          "valley",  "seahorse 1e12",  "flake 1e157",
                                        "minibrot 1e48", "cascade", "dendrite 1e400", "Julia 1e40"};
    struct CMUnitTest tests[SDL_arraysize(names)];
    for (size_t i = 0; i < SDL_arraysize(names); i++)
        tests[i] = (struct CMUnitTest){
            .name = names[i], .test_func = every_tier_is_plain_c, .initial_state = (void *)names[i]};
    return cmocka_run_group_tests_name("tiers", tests, NULL, NULL);
}
