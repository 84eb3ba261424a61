// A sample depends on nothing but its scene, reference, number type and patch.
#include "tests/engine/spots.h"

enum { WIDTH = 48, HEIGHT = 27, TILE_WIDTH = 16, TILE_HEIGHT = 9, COLUMNS = 3, TILES = 9 };

// A seed of 0 adds the tiles at once and in order; another shuffles them and steps in between.
static Rig compute(WorkerOptions options, const Scene *scene, Reference *reference, uint64_t seed,
                   bool distance)
{
    bool shuffles = seed != 0;
    Patch tiles[TILES];
    for (int i = 0; i < TILES; i++) {
        int left = i % COLUMNS * TILE_WIDTH;
        int top = i / COLUMNS * TILE_HEIGHT;
        Patch tile = {.x = left + 0.5 - WIDTH / 2.0,
                      .y = top + 0.5 - HEIGHT / 2.0,
                      .step = 1,
                      .width = TILE_WIDTH,
                      .height = TILE_HEIGHT,
                      .first = (uint32_t)(top * WIDTH + left),
                      .pitch = WIDTH};
        int other = shuffles ? (int)(random_bits(&seed) % (uint64_t)(i + 1)) : i;
        tiles[i] = other == i ? tile : tiles[other];
        tiles[other] = tile;
    }
    Rig rig = rig_open(options, (size_t)WIDTH * HEIGHT,
                       features_for_limit(scene->limit) | (distance ? FEATURE_DISTANCE : 0));
    rig_begin(&rig, scene, reference);
    for (int i = 0; i < TILES; i++) {
        rig_add(&rig, &tiles[i], 1);
        if (shuffles && random_bits(&seed) % 2)
            rig_step(&rig);
    }
    rig_finish(&rig);
    return rig;
}

typedef struct Schedule {
    const char *name;
    CpuTier tier;
    int threads;
    double step_ms;
    bool interactive, distance;
} Schedule;

static void compare_schedule(const char *spot, Schedule schedule)
{
    Location location;
    Scene scene = spot_open(spot_named(spot), &location, WIDTH, HEIGHT);
    Reference *reference = reference_for(&scene);
    for (int type = 0; type < TYPE_COUNT; type++) {
        WorkerOptions options = options_for((NumberType)type);
        options.unguarded = false;
        options.step_ms = 1000;
        Rig expected = compute(options, &scene, reference, 0, false);
        assert_int_equal(rig_count_fraction(&expected, FRACTION_PENDING), 0);
        options.cpu_tier = schedule.tier;
        options.cpu_threads = schedule.threads;
        options.step_ms = schedule.step_ms;
        options.interactive = schedule.interactive;
        Rig actual = compute(options, &scene, reference, (uint64_t)schedule.threads, schedule.distance);
        assert_same_samples(&actual, &expected, 0, spot);
        rig_close(&actual);
        rig_close(&expected);
    }
    reference_release(reference);
    location_clear(&location);
}

static void is_the_same_on_this_schedule(void **state)
{
    static const char *const spots[] = {"home",
                                        "valley",
                                        "minibrot 1e48",
                                        "cascade",
                                        "dendrite 1e400",
                                        "Julia",
                                        "Julia 1e40, with an attracting point",
                                        "ship 1e60",
                                        "hybrid Julia 1e30"};
    const Schedule *schedule = *state;
    if (!has_tier(schedule->tier))
        skip();
    for (size_t i = 0; i < SDL_arraysize(spots); i++)
        compare_schedule(spots[i], *schedule);
}

int run_determinism_tests(void)
{
    static Schedule schedules[] = {
        {"the shortest steps", CPU_TIER_BEST, 1, 1e-3, false, false},
        {"interactive, with distances", CPU_TIER_BEST, 7, 0.05, true, true},
        {"plain C", CPU_TIER_PLAIN, 3, 0.2, false, false},
        {"AVX2", CPU_TIER_AVX2, 2, 1, true, false},
        {"AVX-512", CPU_TIER_AVX512, 4, 0.5, false, true},
    };
    struct CMUnitTest tests[SDL_arraysize(schedules)];
    for (size_t i = 0; i < SDL_arraysize(schedules); i++)
        tests[i] = (struct CMUnitTest){.name = schedules[i].name,
                                       .test_func = is_the_same_on_this_schedule,
                                       .initial_state = &schedules[i]};
    return cmocka_run_group_tests_name("determinism", tests, NULL, NULL);
}
