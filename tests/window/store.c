// The scheduler and its store, on their real threads, with no display.
#include "render/store/scheduler_thread.h"
#include "tests/window/pictures.h"

#include <SDL_timer.h>

enum { WIDTH = 200, HEIGHT = 150, PIXELS = WIDTH * HEIGHT };

typedef struct Rig {
    SchedulerThread *scheduler_thread;
    Gatherer gatherer;
    Location location;
    RenderRequest request;
    SchedulerStatus status;
    SamplePlanes planes;
    uint64_t counts[PIXELS];
    double sharpness, unknown;
} Rig;

static Rig *open_rig(LocationEdit edit, int workers, bool via_host)
{
    Error error;
    Rig *rig = calloc(1, sizeof *rig);
    assert_non_null(rig);
    location_make(&rig->location, edit);
    SchedulerOptions options = {.devices = {workers, {DEVICE_CPU, DEVICE_CPU}}, .via_host = via_host};
    rig->scheduler_thread = scheduler_thread_open(&options, &error);
    assert_ok(rig->scheduler_thread, error);
    Device cpu;
    assert_ok(
        device_open(&cpu, &(DeviceOptions){.ordinal = DEVICE_CPU}, &error) &&
            gatherer_open(&rig->gatherer, &cpu, &error) &&
            planes_create(&rig->gatherer.queue, PIXELS, FEATURE_ALL, MEMORY_DEVICE, &rig->planes, &error),
        error);
    rig->request = (RenderRequest){.scene = location_scene(&rig->location, WIDTH, HEIGHT),
                                   .velocity = {.at_rest = true, .zoom_left = INFINITY},
                                   .jump = 1};
    return rig;
}

static void close_rig(Rig *rig)
{
    scheduler_thread_close(rig->scheduler_thread);
    planes_destroy(&rig->gatherer.queue, MEMORY_DEVICE, &rig->planes);
    gatherer_close(&rig->gatherer);
    location_clear(&rig->location);
    free(rig);
}

static void gather(Rig *rig)
{
    Error error;
    uint32_t sharp = 0;
    GatherParams params = {.scene = scene_with(&rig->request.scene, &rig->location.view, rig->status.limit),
                           .columns = WIDTH,
                           .rows = HEIGHT,
                           .jittered = rig->status.pass != 0,
                           .output = rig->planes,
                           .sharp = &sharp};
    assert_ok(store_gather(scheduler_thread_store(rig->scheduler_thread), &rig->gatherer, &params, &error),
              error);
    rig->sharpness = (double)sharp / PIXELS;
    rig->unknown = 0;
    for (unsigned i = 0; i < PIXELS; i++) {
        rig->counts[i] = sample_load(&params.output, i).count;
        rig->unknown += (rig->planes.fraction[i] == FRACTION_PENDING) / (double)PIXELS;
    }
}

// Hands over the request, and gathers alongside the scheduler, as a window does, until it has no more to do.
static void run(Rig *rig)
{
    rig->request.serial++;
    scheduler_thread_request(rig->scheduler_thread, &rig->request);
    int polls = 0;
    do {
        SDL_Delay(2);
        rig->status = scheduler_thread_status(rig->scheduler_thread);
        if (rig->status.shown_jump != 0 && (rig->status.idle || polls++ % 32 == 0))
            gather(rig);
    } while (!rig->status.idle);
    assert_ok(rig->status.failure.kind == ERROR_NONE, rig->status.failure);
}

static void assert_matches_engine(Rig *rig, double least_share)
{
    rig->location.limit = rig->status.limit;
    uint64_t *expected = counts_from_engine(&rig->location, WIDTH, HEIGHT);
    assert_near(counts_agreement(rig->counts, expected, PIXELS), 1, 1 - least_share);
    free(expected);
}

static void rest_gives_the_engines_picture(void **state)
{
    (void)state;
    LocationEdit turned = AT_I("1e300"), julia = {.julia = "-0.8,0.156", .re = "0", .iterations = "900"};
    turned.rotate = "33";
    const LocationEdit views[] = {VALLEY, turned, julia};
    for (size_t i = 0; i < SDL_arraysize(views); i++) {
        Rig *rig = open_rig(views[i], 1, false);
        run(rig);
        assert_true(rig->status.complete);
        assert_near(rig->sharpness, 1, 0);
        assert_matches_engine(rig, 1);
        close_rig(rig);
    }
}

static void a_pan_computes_only_what_is_missing(void **state)
{
    (void)state;
    Rig *rig = open_rig(AT_I("1e40"), 1, false);
    run(rig);
    uint64_t before = rig->status.samples_started;
    view_pan(&rig->location.view, HEIGHT, 30, 17); // still within the same tiles
    run(rig);
    assert_in_range(rig->status.samples_started - before, 0, PIXELS / 2);
    assert_matches_engine(rig, 0.999);
    close_rig(rig);
}

static void fly(Rig *rig, double doublings, double x, double y)
{
    rig->request.velocity =
        (ViewVelocity){.focus_x = x, .focus_y = y, .zoom_rate = fmin(doublings, 1), .zoom_left = INFINITY};
    view_zoom_about(&rig->location.view, rig->request.scene.height, x, y, exp2(doublings));
    run(rig);
}

// Each frame is gathered before the scheduler has seen it, as it may be in a window.
static void a_changing_stretch_leaves_no_blank_and_computes_little_twice(void **state)
{
    (void)state;
    enum { FRAMES = 60 };
    Rig *rig = open_rig(AT_I("1e40"), 1, false);
    run(rig);
    fly(rig, 0.01, 0, 0);
    uint64_t before = rig->status.samples_started;
    for (int frame = 0; frame < FRAMES; frame++) {
        Matrix *matrix = &rig->location.view.matrix;
        *matrix = matrix_multiply(*matrix, (Matrix){1.02, 0.02, 0.02, (1 + 0.02 * 0.02) / 1.02});
        gather(rig);
        assert_near(rig->unknown, 0, 0);
        fly(rig, 0.01, 0, 0);
        assert_true(rig->sharpness > 0.7);
    }
    assert_in_range(rig->status.samples_started - before, PIXELS, FRAMES * PIXELS * 3 / 2);
    rig->request.velocity = (ViewVelocity){.at_rest = true, .zoom_left = INFINITY};
    run(rig);
    assert_matches_engine(rig, 0.999);
    close_rig(rig);
}

// Looks at the store through pixels that are the points of its finest useful level, seeds and all.
static void assert_level_is_right(Rig *rig)
{
    const Store *store = scheduler_thread_store(rig->scheduler_thread);
    View *view = &rig->location.view, saved;
    view_init(&saved);
    view_copy(&saved, view);
    for (int i = 0; i < MAX_LATTICES; i++) {
        Placement placement = lattice_place(&store->lattices[i], &saved, HEIGHT);
        if (store->lattices[i].role != LATTICE_LEVEL || placement.spacing > 1 || placement.spacing <= 0.5)
            continue;
        double u, v;
        placement_locate(&placement, 0, 0, &u, &v);
        view_copy(view, &store->lattices[i].anchor);
        view_pan(view, 1, round(u) + 0.5, round(v) + 0.5);
        view->zoom = magnitude_scale(view->zoom, (1 + 1e-9) / HEIGHT / (1 + 2e-9));
    }
    assert_false(view_equal(view, &saved));
    gather(rig);
    assert_matches_engine(rig, 0.99);
    view_copy(view, &saved);
    view_clear(&saved);
}

static void flight_keeps_right_samples_across_methods_and_references(void **state)
{
    (void)state;
    Rig *rig = open_rig(AT_I("1"), 1, false);
    run(rig);
    uint64_t bytes = 0;
    for (int leg = 0; leg < 3; leg++) {
        for (int step = 0; step < 5; step++) {
            fly(rig, step == 0 ? 16 : 0.75, 0, 0);
            assert_near(rig->unknown, 0, 0);
            assert_true(rig->sharpness > 0.7);
        }
        assert_level_is_right(rig);
        bytes = leg == 1 ? rig->status.store_bytes : bytes;
    }
    assert_true(rig->status.references_made > 1);
    for (int step = 0; step < 5; step++) {
        fly(rig, -0.75, 40, -25);
        assert_near(rig->unknown, 0, 0);
    }
    assert_level_is_right(rig);
    assert_in_range(rig->status.store_bytes, 1, bytes + bytes / 10);
    close_rig(rig);
}

// The stripes along the middle of the picture, just before and just after a finer level comes into use.
static void a_new_level_brings_no_jump_in_the_stripes(void **state)
{
    (void)state;
    enum { COUNT = WIDTH / 2, FIRST = HEIGHT / 2 * WIDTH + WIDTH / 4 };
    Rig *rig = open_rig(AT_I("10"), 1, false);
    rig->request.scene.statistics = (StatisticsSettings){.features = FEATURE_STRIPES, .stripes = 5};
    rig->request.features = FEATURE_STRIPES;
    fly(rig, 0.3, 0, 0);
    fly(rig, 1, 0, 0);
    const Store *store = scheduler_thread_store(rig->scheduler_thread);
    View *view = &rig->location.view;
    double spacing = 0;
    for (int i = 0; i < MAX_LATTICES; i++) {
        double own = store->lattices[i].role == LATTICE_LEVEL
                         ? lattice_place(&store->lattices[i], view, HEIGHT).spacing
                         : 0;
        spacing = own <= 1 ? fmax(spacing, own) : spacing;
    }
    view_pan(view, HEIGHT, spacing / 2, spacing / 2); // so that no pixel lies midway between two samples
    float stripes[2][COUNT];
    for (int side = 0; side < 2; side++) {
        view->zoom = magnitude_scale(view->zoom, side == 0 ? 0.49999 / spacing : 1.00004);
        gather(rig);
        for (int i = 0; i < COUNT; i++)
            stripes[side][i] = rig->planes.stripes[FIRST + i] + rig->planes.stripes_rest[FIRST + i];
    }
    int steady = 0;
    for (int i = 0; i < COUNT; i++)
        steady += stripes[0][i] > 0 && fabsf(stripes[0][i] - stripes[1][i]) < 1e-5F;
    assert_in_range(steady, COUNT * 9 / 10, COUNT);
    close_rig(rig);
}

static void a_doubling_costs_under_three_pictures(void **state)
{
    (void)state;
    enum { WIDE = 640, HIGH = 480, STEPS = 4, DOUBLINGS = 1 }; // large, for the tiles' edges to matter little
    Rig *rig = open_rig((LocationEdit){.re = "1.5", .zoom = "20", .iterations = "20"}, 1, false);
    rig->request.scene.width = WIDE;
    rig->request.scene.height = HIGH;
    fly(rig, 0.25, 100, 50);
    uint64_t before = rig->status.samples_started;
    for (int step = 0; step < STEPS; step++)
        fly(rig, (double)DOUBLINGS / STEPS, 100, 50);
    assert_in_range(rig->status.samples_started - before, DOUBLINGS * WIDE * HIGH,
                    3 * DOUBLINGS * WIDE * HIGH);
    close_rig(rig);
}

static void raising_the_limit_resumes_and_lowering_it_computes_nothing(void **state)
{
    (void)state;
    Rig *rig = open_rig(VALLEY, 1, false);
    rig->request.scene.limit = 100;
    run(rig);
    const uint64_t limits[] = {200, 400, 150, 900, UINT64_C(5000000000)};
    for (size_t i = 0; i < SDL_arraysize(limits); i++) {
        uint64_t before = rig->status.samples_started;
        rig->request.scene.limit = limits[i];
        if (limits[i] > UINT32_MAX) // where nothing is slow
            view_pan(&rig->location.view, HEIGHT, 0, -3000);
        run(rig);
        assert_int_equal(rig->status.limit, limits[i]);
        assert_matches_engine(rig, 0.999);
        if (limits[i] <= 400)
            assert_int_equal(rig->status.samples_started, before);
    }
    close_rig(rig);
}

static void samples_go_on_when_a_higher_limit_extends_the_reference(void **state)
{
    (void)state;
    // The critical orbit escapes between the two limits, and few samples are as slow.
    Rig *rig = open_rig((LocationEdit){"1.5275", "-0.0759", "1e3", .julia = "-0.8,0.156"}, 1, false);
    rig->request.scene.limit = 200;
    run(rig);
    SchedulerStatus before = rig->status;
    rig->request.scene.limit = 500;
    run(rig);
    assert_int_equal(rig->status.references_made, before.references_made + 1);
    assert_int_equal(rig->status.samples_started, before.samples_started);
    assert_true(rig->status.iterations > before.iterations);
    assert_matches_engine(rig, 0.999);
    close_rig(rig);
}

static void the_automatic_limit_follows_a_flight(void **state)
{
    (void)state;
    Sample samples[OVERVIEW_SAMPLES];
    for (int i = 0; i < OVERVIEW_SAMPLES; i++)
        samples[i] = (Sample){.count = 1000 + (uint64_t)i, .fraction = 0.5f};
    assert_int_equal(overview_next_limit(samples, 8000, false), 16000);
    assert_int_equal(overview_next_limit(samples, 32000, false), 32000);
    assert_int_equal(overview_next_limit(samples, 4000000, false), 1000000);
    for (int i = 0; i < OVERVIEW_SAMPLES; i++)
        samples[i] = (Sample){.fraction = FRACTION_AT_LIMIT};
    assert_int_equal(overview_next_limit(samples, 8000, false), 8000);
    assert_int_equal(overview_next_limit(samples, 8000, true), 16000);
    assert_int_equal(overview_next_limit(samples, SCENE_MAX_LIMIT, true), SCENE_MAX_LIMIT);
}

static void a_jittered_pass_is_the_shifted_picture(void **state)
{
    (void)state;
    Rig *rig = open_rig(AT_I("1e20"), 1, false);
    rig->request.pass = 7;
    rig->request.jitter_x = 0.25;
    rig->request.jitter_y = -0.4;
    run(rig);
    assert_int_equal(rig->status.pass, 7);
    view_pan(&rig->location.view, HEIGHT, 0.25, -0.4);
    assert_matches_engine(rig, 0.999);
    close_rig(rig);
}

static void the_store_grows_and_gains_distances_without_going_blank(void **state)
{
    (void)state;
    Rig *rig = open_rig(AT_I("1e20"), 1, false);
    run(rig);
    rig->request.features = FEATURE_DISTANCE;
    run(rig);
    for (int i = 0; i < PIXELS; i++)
        assert_true(rig->counts[i] == 0 || rig->planes.distance_x[i] != 0 || rig->planes.distance_y[i] != 0);
    uint64_t bytes = rig->status.store_bytes;
    rig->request.scene.width = 3 * WIDTH;
    rig->request.scene.height = 3 * HEIGHT; // every third centre is one of the smaller picture's
    run(rig);
    assert_true(rig->status.store_bytes > bytes);
    assert_matches_engine(rig, 0.999);
    close_rig(rig);
}

static void further_devices_share_the_work_by_either_route(void **state)
{
    (void)state;
    for (int via_host = 0; via_host < 2; via_host++) {
        Rig *rig = open_rig(VALLEY, 2, via_host);
        for (int i = 0; i < 20 && (i < 2 || rig->status.secondary_tiles == 0); i++) {
            view_pan(&rig->location.view, HEIGHT, i % 2 ? 0.5 : -0.5, 0); // so that no sample is kept
            run(rig);
            assert_matches_engine(rig, 0.995);
        }
        assert_true(rig->status.secondary_tiles > 0);
        assert_int_equal(rig->status.devices.count, 2);
        close_rig(rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rest_gives_the_engines_picture),
        cmocka_unit_test(a_pan_computes_only_what_is_missing),
        cmocka_unit_test(a_changing_stretch_leaves_no_blank_and_computes_little_twice),
        cmocka_unit_test(flight_keeps_right_samples_across_methods_and_references),
        cmocka_unit_test(a_new_level_brings_no_jump_in_the_stripes),
        cmocka_unit_test(a_doubling_costs_under_three_pictures),
        cmocka_unit_test(raising_the_limit_resumes_and_lowering_it_computes_nothing),
        cmocka_unit_test(samples_go_on_when_a_higher_limit_extends_the_reference),
        cmocka_unit_test(the_automatic_limit_follows_a_flight),
        cmocka_unit_test(a_jittered_pass_is_the_shifted_picture),
        cmocka_unit_test(the_store_grows_and_gains_distances_without_going_blank),
        cmocka_unit_test(further_devices_share_the_work_by_either_route),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
