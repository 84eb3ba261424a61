// What worker.h promises about fills, tags, dropping and raising the limit.
#include "tests/engine/spots.h"

enum { WIDTH = 72, HEIGHT = 66, SAMPLES = WIDTH * HEIGHT, PATCHES = 4 };

#define SHORTEST_STEP_MS 1e-3

static Error error;

typedef struct Bench {
    Location location;
    Scene scene;
    Reference *reference;
    Rig expected;
    Rig rig; // with the same options, but interactive
} Bench;

static void bench_open(Bench *bench, const Spot *spot, int width, int height, WorkerOptions options)
{
    bench->scene = spot_open(spot, &bench->location, width, height);
    bench->reference = reference_for(&bench->scene);
    bench->expected = rig_with_picture(options, &bench->scene, bench->reference);
    options.interactive = true;
    options.cpu_threads = 3;
    bench->rig = rig_open(options, bench->expected.count, FEATURE_NONE);
}

static void bench_open_home(Bench *bench, double step_ms)
{
    WorkerOptions options = options_for(TYPE_DOUBLE);
    options.step_ms = step_ms;
    bench_open(bench, spot_named("home"), WIDTH, HEIGHT, options);
}

static void bench_close(Bench *bench)
{
    rig_close(&bench->rig);
    rig_close(&bench->expected);
    reference_release(bench->reference);
    location_clear(&bench->location);
}

static void begin_picture(Bench *bench, uint64_t limit, PatchFill fill)
{
    Scene scene = bench->scene;
    scene.limit = limit;
    rig_begin(&bench->rig, &scene, bench->reference);
    rig_add_picture(&bench->rig, &scene, fill);
}

// A bit for each tag, which must come only once.
static unsigned take_finished(Worker *worker)
{
    unsigned tags = 0;
    for (uint32_t tag = 0; worker_take_finished(worker, &tag); tags |= 1U << tag)
        assert_true(tag < PATCHES && !(tags >> tag & 1));
    return tags;
}

static uint32_t tag_of(size_t index)
{
    return (uint32_t)(index / WIDTH / PATCH_SIZE * 2 + index % WIDTH / PATCH_SIZE);
}

static void a_patch_is_reported_once_when_its_samples_are_final(void **state)
{
    (void)state;
    Bench bench;
    bench_open_home(&bench, 0.05);
    begin_picture(&bench, bench.scene.limit, FILL_ALL);
    assert_int_equal(worker_backlog(bench.rig.worker), PATCHES);
    unsigned reported = 0;
    while (worker_is_busy(bench.rig.worker)) {
        rig_step(&bench.rig);
        unsigned tags = take_finished(bench.rig.worker);
        assert_int_equal(tags & reported, 0);
        reported |= tags;
        rig_read(&bench.rig);
        for (size_t i = 0; tags && i < SAMPLES; i++)
            assert_true(!(tags >> tag_of(i) & 1) ||
                        bench.rig.host.fraction[i] == bench.expected.host.fraction[i]);
    }
    WorkerStatus status = worker_status(bench.rig.worker);
    assert_int_equal(reported, (1 << PATCHES) - 1);
    assert_true(status.patches_added == PATCHES && status.patches_finished == PATCHES);
    assert_int_equal(status.samples_started, SAMPLES);
    assert_int_equal(worker_backlog(bench.rig.worker), 0);
    bench_close(&bench);
}

static void fills_keep_what_they_should(void **state)
{
    (void)state;
    enum { LOW_LIMIT = 12 };
    Bench bench;
    bench_open_home(&bench, 0);
    Rig *rig = &bench.rig;
    Scene low = bench.scene;
    low.limit = LOW_LIMIT;
    Patch first = picture_patch(&low, 0, 0, 0, 0, 0);
    rig_begin(rig, &low, bench.reference);
    rig_add(rig, &first, 1);
    rig_finish(rig);
    size_t pending = rig_count_fraction(rig, FRACTION_PENDING);
    size_t undecided = rig_count_fraction(rig, FRACTION_AT_LIMIT);
    assert_int_equal(pending, SAMPLES - PATCH_SIZE * PATCH_SIZE);
    assert_true(undecided > 100);

    begin_picture(&bench, LOW_LIMIT, FILL_PENDING);
    rig_finish(rig);
    assert_int_equal(worker_status(rig->worker).samples_started, pending);
    undecided = rig_count_fraction(rig, FRACTION_AT_LIMIT);

    begin_picture(&bench, bench.scene.limit, FILL_PENDING);
    rig_finish(rig);
    assert_int_equal(rig_count_fraction(rig, FRACTION_AT_LIMIT), undecided);
    assert_int_equal(take_finished(rig->worker), (1 << PATCHES) - 1);

    begin_picture(&bench, bench.scene.limit, FILL_UNDECIDED);
    rig_finish(rig);
    assert_int_equal(worker_status(rig->worker).samples_started, undecided);
    assert_same_samples(rig, &bench.expected, 0, "filled in three passes");
    bench_close(&bench);
}

// Dropped before it is placed, while it runs and once it is parked. Another patch then takes its slot.
static void a_dropped_patch_is_not_written_again(void **state)
{
    (void)state;
    static const int waits[] = {0, 1, 2, 9, 100000};
    for (size_t wait = 0; wait < SDL_arraysize(waits); wait++) {
        Bench bench;
        bench_open_home(&bench, SHORTEST_STEP_MS);
        Rig *rig = &bench.rig;
        Patch patches[PATCHES];
        for (uint32_t tag = 0; tag < PATCHES; tag++) {
            patches[tag] = picture_patch(&bench.scene, tag % 2, (int)tag / 2, 0, 0, 0);
            patches[tag].tag = tag;
        }
        Scene low = bench.scene;
        low.limit = 100;
        rig_begin(rig, &low, bench.reference);
        rig_add(rig, patches, 2);
        for (int i = 0; i < waits[wait] && worker_is_busy(rig->worker); i++)
            rig_step(rig);
        worker_drop(rig->worker, 0);
        rig_read(rig);
        for (size_t i = 0; i < SAMPLES; i++) {
            if (tag_of(i) == 0)
                sample_store(&bench.expected.host, i, rig_sample(rig, i));
        }
        rig_add(rig, patches + 2, 2);
        assert_ok(worker_raise_limit(rig->worker, bench.scene.limit, &error), error);
        rig_finish(rig);
        for (uint32_t tag = 0; worker_take_finished(rig->worker, &tag);)
            assert_int_not_equal(tag, 0);
        assert_same_samples(rig, &bench.expected, 1e-30F, "after a drop");
        bench_close(&bench);
    }
}

static void a_new_scene_forgets_the_walks_of_the_last(void **state)
{
    (void)state;
    Bench bench;
    bench_open_home(&bench, SHORTEST_STEP_MS);
    Location other;
    Scene scene = spot_open(spot_named("valley"), &other, WIDTH, HEIGHT);
    Reference *reference = reference_for(&scene);
    rig_begin(&bench.rig, &scene, reference);
    rig_add_picture(&bench.rig, &scene, FILL_ALL);
    for (int i = 0; i < 3; i++)
        rig_step(&bench.rig);
    reference_release(reference);
    location_clear(&other);
    begin_picture(&bench, bench.scene.limit, FILL_ALL);
    rig_finish(&bench.rig);
    assert_same_samples(&bench.rig, &bench.expected, 0, "the second scene");
    bench_close(&bench);
}

// The last rise comes while the one before is still being worked on.
static void raising_the_limit_equals_a_fresh_run(void **state)
{
    for (int type = 0; type < TYPE_COUNT; type++) {
        Bench bench;
        WorkerOptions options = options_for((NumberType)type);
        options.step_ms = 0.1;
        options.unguarded = false;
        bench_open(&bench, spot_named(*state), WIDTH, 12, options);
        uint64_t limit = bench.scene.limit;
        begin_picture(&bench, limit / 23, FILL_ALL);
        rig_finish(&bench.rig);
        assert_true(rig_count_fraction(&bench.rig, FRACTION_AT_LIMIT) > 0);
        take_finished(bench.rig.worker);
        assert_ok(worker_raise_limit(bench.rig.worker, limit / 3 + 1, &error), error);
        assert_true(worker_is_busy(bench.rig.worker));
        rig_step(&bench.rig);
        assert_ok(worker_raise_limit(bench.rig.worker, limit, &error), error);
        rig_finish(&bench.rig);
        assert_same_samples(&bench.rig, &bench.expected, 1e-30F, type_names[type]);
        WorkerStatus status = worker_status(bench.rig.worker);
        assert_true(status.patches_promoted > 0 || status.samples_started == bench.rig.count);
        assert_int_equal(status.patches_finished, status.patches_added);
        uint32_t tag = 0;
        assert_true(worker_take_finished(bench.rig.worker, &tag));
        bench_close(&bench);
    }
}

static void extend_to(Rig *rig, Scene *scene, Reference **reference, uint64_t limit)
{
    Scene higher = scene_with(scene, scene->view, limit);
    Reference *later = reference_create_from(*reference, &higher, NULL, &error);
    assert_ok(later, error);
    assert_ok(worker_extend(rig->worker, scene, *reference, later, &error), error);
    assert_ok(worker_raise_limit(rig->worker, limit, &error), error);
    reference_release(*reference);
    *reference = later;
    *scene = higher;
}

// Returns the steps that the rise to the spot's limit took, as a share of a fresh run's. With `is_hurried`,
// two extensions come while samples are under way.
static double check_extension(const Spot *spot, NumberType type, uint64_t first_limit, bool is_hurried)
{
    Bench bench;
    WorkerOptions options = options_for(type);
    options.step_ms = is_hurried ? SHORTEST_STEP_MS : 0;
    options.unguarded = false;
    bench_open(&bench, spot, 24, 12, options);
    Rig *rig = &bench.rig;
    Scene scene = scene_with(&bench.scene, bench.scene.view, first_limit);
    Reference *reference = reference_for(&scene);
    assert_false(reference_serves(reference, &bench.scene));
    rig_begin(rig, &scene, reference);
    rig_add_picture(rig, &scene, FILL_ALL);
    (is_hurried ? rig_step : rig_finish)(rig);
    uint64_t steps = worker_status(rig->worker).steps;
    if (is_hurried)
        extend_to(rig, &scene, &reference, first_limit + 7);
    extend_to(rig, &scene, &reference, bench.scene.limit);
    rig_finish(rig);
    WorkerStatus status = worker_status(rig->worker);
    assert_true(status.patches_promoted > 0 || status.samples_started == rig->count);
    assert_same_samples(rig, &bench.expected, 1e-3F, type_names[type]);
    double share = (double)(status.steps - steps) / (double)worker_status(bench.expected.worker).steps;
    reference_release(reference);
    bench_close(&bench);
    return share;
}

static void samples_go_on_when_the_reference_is_extended(void **state)
{
    (void)state;
    const Spot cusp = {.edit = {"0.250001", "0", "4e7", "5000"}};
    for (int i = 0; i < TYPE_COUNT; i++) {
        NumberType type = (NumberType)i;
        assert_true(check_extension(&cusp, type, 2800, false) < 0.6);
        assert_true(check_extension(spot_named("seahorse 1e12"), type, 1000, false) < 0.6);
        check_extension(spot_named("seahorse 1e12"), type, 1000, true);
        check_extension(spot_named("dendrite 1e400"), type, 900, false);
        check_extension(spot_named("minibrot 1e14, its cusp"), type, 11000, false);
        check_extension(spot_named("Julia 1e40"), type, 100, true);
        check_extension(spot_named("minibrot 1e48, its dendrite"), type, 500, false);
    }
    assert_true(check_extension(spot_named("Julia 1e6, of a deep constant"), TYPE_DOUBLE, 600, false) < 0.6);
}

// Every sample stops at the first limit, and they are more than the worker has room to keep.
static void open_crowded(Bench *bench, double step_ms)
{
    WorkerOptions options = options_for(TYPE_DOUBLE);
    options.step_ms = step_ms;
    int side = tested_device == DEVICE_CPU ? 256 : 640;
    bench_open(bench, &(Spot){.edit = {"0.4", "0.1", "30", "40"}}, side, side, options);
}

static void raising_the_limit_restarts_the_walks_that_found_no_room(void **state)
{
    (void)state;
    Bench bench;
    open_crowded(&bench, 0);
    begin_picture(&bench, 2, FILL_ALL);
    rig_finish(&bench.rig);
    assert_ok(worker_raise_limit(bench.rig.worker, bench.scene.limit, &error), error);
    rig_finish(&bench.rig);
    assert_true(worker_status(bench.rig.worker).samples_started > bench.rig.count);
    assert_same_samples(&bench.rig, &bench.expected, 1e-30F, "after the rise");
    bench_close(&bench);
}

static void a_restarted_patch_still_replaces_an_older_picture(void **state)
{
    (void)state;
    Bench bench;
    open_crowded(&bench, SHORTEST_STEP_MS);
    Rig *rig = &bench.rig;
    Scene older = bench.scene;
    older.escape_radius /= 2;
    Reference *reference = reference_for(&older);
    rig_begin(rig, &older, reference);
    rig_add_picture(rig, &older, FILL_ALL);
    rig_finish(rig);
    reference_release(reference);
    begin_picture(&bench, 2, FILL_ALL);
    while (worker_status(rig->worker).samples_started < rig->count / 8 * 7 + 100)
        rig_step(rig);
    assert_ok(worker_raise_limit(rig->worker, bench.scene.limit, &error), error);
    rig_finish(rig);
    assert_same_samples(rig, &bench.expected, 1e-30F, "after the rise");
    bench_close(&bench);
}

static void impossible_requests_are_refused(void **state)
{
    (void)state;
    Bench bench;
    bench_open_home(&bench, 0);
    Rig *rig = &bench.rig;
    assert_false(worker_raise_limit(bench.expected.worker, 1000, &error));
    begin_picture(&bench, 10, FILL_ALL);
    assert_false(worker_raise_limit(rig->worker, UINT64_C(1) << 32, &error));
    assert_false(
        worker_add(rig->worker, &(Patch){.step = 1, .width = PATCH_SIZE + 1, .height = 1}, 1, &error));
    assert_false(worker_add(rig->worker, &(Patch){.step = 1, .width = 1}, 1, &error));
    Scene scene = bench.scene;
    scene.limit = UINT64_C(1) << 32;
    assert_false(worker_begin(rig->worker, &scene, bench.reference, &rig->planes, &error));
    bench.location.view.zoom.exponent += 100;
    assert_false(worker_begin(rig->worker, &bench.scene, bench.reference, &rig->planes, &error));
    bench_close(&bench);
}

#define RAISE_AT(spot)                                                                         \
    {                                                                                          \
        .name = "raising the limit: " spot, .test_func = raising_the_limit_equals_a_fresh_run, \
        .initial_state = (spot)                                                                \
    }

int run_worker_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patch_is_reported_once_when_its_samples_are_final),
        cmocka_unit_test(fills_keep_what_they_should),
        cmocka_unit_test(a_dropped_patch_is_not_written_again),
        cmocka_unit_test(a_new_scene_forgets_the_walks_of_the_last),
        RAISE_AT("home"),
        RAISE_AT("valley"),
        RAISE_AT("minibrot 1e48"),
        RAISE_AT("dendrite 1e400"),
        RAISE_AT("Julia 1e40, with an attracting point"),
        cmocka_unit_test(samples_go_on_when_the_reference_is_extended),
        cmocka_unit_test(raising_the_limit_restarts_the_walks_that_found_no_room),
        cmocka_unit_test(a_restarted_patch_still_replaces_an_older_picture),
        cmocka_unit_test(impossible_requests_are_refused),
    };
    return cmocka_run_group_tests_name("worker", tests, NULL, NULL);
}
