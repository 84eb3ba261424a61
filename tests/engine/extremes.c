// Limits, depths and counts that the oracle cannot follow, against what is known of them.
#include "tests/engine/exam.h"
#include "tests/engine/spots.h"

#include <inttypes.h>

#define PI 3.14159265358979323846

enum { WIDTH = 16, HEIGHT = 9, SAMPLES = WIDTH * HEIGHT };

// Fails as soon as the patch has taken more than `most_steps` for each sample.
static Rig compute(NumberType type, const Scene *scene, Reference *reference, Patch patch,
                   uint64_t most_steps)
{
    Rig rig = rig_open(options_for(type), (size_t)patch.width * (size_t)patch.height,
                       features_for_limit(scene->limit) | FEATURE_DISTANCE);
    rig_begin(&rig, scene, reference);
    rig_add(&rig, &patch, 1);
    while (worker_is_busy(rig.worker)) {
        rig_step(&rig);
        if (worker_status(rig.worker).steps > most_steps * rig.count)
            fail_msg("%s, %s: over %" PRIu64 " steps a sample", type_names[type],
                     worker_status(rig.worker).method, most_steps);
    }
    rig_read(&rig);
    return rig;
}

static Sample compute_point(NumberType type, const Scene *scene, Reference *reference, double x, double y)
{
    Rig rig =
        compute(type, scene, reference, (Patch){.x = x, .y = y, .step = 1, .width = 1, .height = 1}, 1000000);
    Sample sample = rig_sample(&rig, 0);
    rig_close(&rig);
    return sample;
}

static Sample compute_centre(const Spot *spot, NumberType type)
{
    Location location;
    Scene scene = spot_open(spot, &location, EXAM_WIDTH, EXAM_HEIGHT);
    Reference *reference = reference_for(&scene);
    Sample sample = compute_point(type, &scene, reference, 0, 0);
    reference_release(reference);
    location_clear(&location);
    return sample;
}

static void minus_two_never_escapes(void **state)
{
    (void)state;
    for (int i = 0; i < TYPE_COUNT; i++) {
        NumberType type = (NumberType)i;
        assert_true(compute_centre(&(Spot){.edit = {"-2", "0", "1", "1e12"}}, type).fraction ==
                    FRACTION_INSIDE);
        assert_true(compute_centre(&(Spot){.edit = {"-2", "0", "1", "1e12", "2"}}, type).fraction ==
                    FRACTION_INSIDE);
        assert_true(compute_centre(&(Spot){.edit = {"-2", "0", "1e300", "5000"}}, type).fraction < 0);
        assert_true(compute_centre(&(Spot){.edit = {"-2", "0", "1e300", "5000", "2"}}, type).fraction < 0);
    }
}

// These orbits are chaotic, so only their being real shows that they are bounded.
static void the_real_axis_is_decided_at_once(void **state)
{
    (void)state;
    for (int i = 0; i < TYPE_COUNT; i++) {
        NumberType type = (NumberType)i;
        assert_true(compute_centre(&(Spot){.edit = {"-1.9", "0", "1", "1e12"}}, type).fraction ==
                    FRACTION_INSIDE);
        assert_true(compute_centre(&(Spot){.edit = {"-1.9", "0", "1e20", "1e12"}}, type).fraction ==
                    FRACTION_INSIDE);
        assert_true(compute_centre(&(Spot){.edit = {"-1.9", "1e-58", "1e60", "1e12"}}, type).count > 0);
        assert_true(compute_centre(&(Spot){.edit = {"-2.001", "0", "1", "1e12"}}, type).count > 0);
        assert_true(
            compute_centre(&(Spot){.edit = {"-2.000000000000000000001", "0", "1e20", "1e12"}}, type).count >
            0);
    }
}

static void a_row_on_the_real_axis_stays_inside(void **state)
{
    (void)state;
    Location location;
    Spot spot = {.edit = {"-1.5436890126920763615708559718", "0", "1e20", "6000"}};
    for (int height = 5; height < 64; height += 4) {
        Scene scene = spot_open(&spot, &location, 65, height);
        Reference *reference = reference_for(&scene);
        Patch patch = {.x = -3, .y = (1 - height) / 2.0, .step = 1, .width = 7, .height = height, .pitch = 7};
        for (int type = 0; type < TYPE_COUNT; type++) {
            Rig rig = compute((NumberType)type, &scene, reference, patch, 1000000);
            for (size_t i = 0; i < rig.count; i++)
                assert_int_equal(rig_sample(&rig, i).count == 0, (int)i / patch.width == height / 2);
            rig_close(&rig);
        }
        reference_release(reference);
        location_clear(&location);
    }
}

static void at_radius_2_points_beside_minus_two_escape_at_once(void **state)
{
    (void)state;
    static const char *const zooms[] = {"1e9", "1e30", "1e400"};
    for (size_t i = 0; i < SDL_arraysize(zooms); i++) {
        Location location;
        Scene scene =
            spot_open(&(Spot){.edit = {"-2", "0", zooms[i], "2000", "2"}}, &location, WIDTH, HEIGHT);
        Reference *reference = reference_for(&scene);
        for (int type = 0; type < TYPE_COUNT; type++) {
            assert_int_equal(compute_point((NumberType)type, &scene, reference, -1, 0).count, 1);
            assert_int_equal(compute_point((NumberType)type, &scene, reference, -3, 2).count, 1);
            assert_true(compute_point((NumberType)type, &scene, reference, 3, 2).count > 10);
        }
        reference_release(reference);
        location_clear(&location);
    }
}

// 1/4 + e takes pi / sqrt(e) steps and -3/4 + ei takes pi / e, give or take a few. At the first zoom
// these gaps are far less than a pixel, and too narrow for FP32.
static void slow_escapers_are_not_taken_for_inside(void **state)
{
    (void)state;
    static const char *const zooms[] = {"1e3", "1e13", "1e40"};
    for (int type = 0; type < TYPE_COUNT; type++) {
        for (size_t i = type == TYPE_FLOAT; i < SDL_arraysize(zooms); i++) {
            Sample cusp =
                compute_centre(&(Spot){.edit = {"0.250000001", "0", zooms[i], "1e12"}}, (NumberType)type);
            Sample neck =
                compute_centre(&(Spot){.edit = {"-0.75", "0.00003", zooms[i], "1e12"}}, (NumberType)type);
            assert_near((double)cusp.count, PI / sqrt(1e-9), 10);
            assert_near((double)neck.count, PI / 3e-5, 10);
        }
    }
}

// Every sample must be decided, in few steps. Returns the least number of them inside.
static size_t decide(const Spot *spot, uint64_t limit)
{
    Location location;
    Scene scene = spot_open(spot, &location, EXAM_WIDTH, EXAM_HEIGHT);
    scene.limit = limit;
    Reference *reference = reference_for(&scene);
    assert_true(reference_facts(reference).length < 20000);
    size_t inside = SAMPLES;
    Patch patch = {.x = -121, .y = -67, .step = 16, .width = WIDTH, .height = HEIGHT, .pitch = WIDTH};
    for (int type = 0; type < TYPE_COUNT; type++) {
        Rig rig = compute((NumberType)type, &scene, reference, patch, 20000);
        assert_int_equal(rig_count_fraction(&rig, FRACTION_AT_LIMIT), 0);
        inside = SDL_min(inside, rig_count_fraction(&rig, FRACTION_INSIDE));
        rig_close(&rig);
    }
    reference_release(reference);
    location_clear(&location);
    return inside;
}

static void a_view_inside_a_component_is_decided_at_once(void **state)
{
    (void)state;
    static const Spot views[] = {
        {.edit = {"-0.1", "0.1", "1e50"}},
        {.edit = {"-0.13", "0.76", "100"}},
        {.edit = {"-0.13", "0.76", "1e6"}},
        {.edit = {"-0.13", "0.76", "1e500"}},
        {.edit = {"-2", "0", "1e48"}, .period = 40, .within = {0, 0, 30}},
        {.edit = {"-2", "0", "1e48"}, .period = 40, .within = {-0.13, 0.76, 100}},
        {.edit = {"-2", "0", "1e48"}, .period = 40, .within = {-0.13, 0.76, 1e30}},
        {.edit = {"0.1", "0.1", "100", .julia = "-0.5,0"}},
        {.edit = {"0.1", "0.1", "1e50", .julia = "-0.13,0.76"}},
        {.edit = {"0", "0", "1e50", .julia = "-0.13,0.76"}},
    };
    for (size_t i = 0; i < SDL_arraysize(views); i++) {
        assert_int_equal(decide(&views[i], UINT64_C(1000000000000)), SAMPLES);
        assert_int_equal(decide(&views[i], SCENE_MAX_LIMIT), SAMPLES);
    }
}

static void the_inside_is_decided_where_the_edge_is_in_view(void **state)
{
    assert_in_range(decide(spot_named(*state), SCENE_MAX_LIMIT), 5, SAMPLES - 5);
}

static void a_zoom_of_1e100000_works(void **state)
{
    (void)state;
    Location location;
    Exam exam = {.scene = spot_open(&(Spot){.edit = {"0.4", "0.45", "1e100000", "30"}}, &location, EXAM_WIDTH,
                                    EXAM_HEIGHT)};
    exam_add_lattice(&exam, 2);
    assert_true(exam.answers[0].count > 5);
    Reference *reference = reference_for(&exam.scene);
    for (int type = 0; type < TYPE_COUNT; type++) {
        Rig rig = rig_open(options_for((NumberType)type), EXAM_SAMPLES, FEATURE_DISTANCE);
        assert_int_equal(exam_take(&exam, &rig, (NumberType)type, reference).wrong, 0);
        rig_close(&rig);
    }
    reference_release(reference);
    location_clear(&location);
    assert_int_equal(decide(&(Spot){.edit = {"-1", "0", "1e100000"}}, SCENE_MAX_LIMIT), SAMPLES);
    Sample tip = compute_centre(&(Spot){.edit = {"-2", "0", "1e100000", "20"}}, TYPE_FLOAT);
    assert_true(tip.fraction < 0);
}

// Near -2, four times the zoom gives the same picture one iteration later.
static void the_tip_at_1e10000_repeats_a_shallow_view(void **state)
{
    (void)state;
    enum { MORE_ITERATIONS = 16560 };
    Location location;
    Exam exam = {
        .scene = spot_open(&(Spot){.edit = {"-2", "0", "1e30", "200"}}, &location, EXAM_WIDTH, EXAM_HEIGHT)};
    exam_add_lattice(&exam, 12);
    for (size_t i = 0; i < exam.count; i++) {
        assert_true(exam.answers[i].count > 0);
        exam.answers[i].count += MORE_ITERATIONS;
    }
    exam.scene.limit += MORE_ITERATIONS;
    location.view.zoom.exponent += 2 * MORE_ITERATIONS;
    Reference *reference = reference_for(&exam.scene);
    for (int type = 0; type < TYPE_COUNT; type++) {
        Rig rig = rig_open(options_for((NumberType)type), EXAM_SAMPLES, FEATURE_DISTANCE);
        Marks marks = exam_take(&exam, &rig, (NumberType)type, reference);
        assert_int_equal(marks.wrong, 0);
        assert_true(marks.judged > 50);
        rig_close(&rig);
    }
    reference_release(reference);
    location_clear(&location);
}

// In a minibrot's neck, pi / e periods pass. FP32 cannot hit so narrow a gap.
static void counts_pass_32_bits(void **state)
{
    (void)state;
    enum { PERIOD = 16045 };
    const double gap = 1e-5;
    Location location;
    Spot spot = {.edit = {.iterations = "1e12"},
                 .rung = "minibrot-1e45.kfr",
                 .period = PERIOD,
                 .within = {-0.75, 0, 1}};
    Scene scene = spot_open(&spot, &location, 400, 400);
    Reference *reference = reference_for(&scene);
    for (int type = TYPE_PAIR; type < TYPE_COUNT; type++) {
        scene.limit = UINT64_C(1) << 40;
        Sample sample = compute_point((NumberType)type, &scene, reference, 0, 100 * gap);
        assert_true(sample.count > UINT32_MAX);
        assert_near((double)sample.count / PERIOD, PI / gap, 20);
        scene.limit = sample.count;
        assert_int_equal(compute_point((NumberType)type, &scene, reference, 0, 100 * gap).count,
                         sample.count);
        scene.limit--;
        assert_true(compute_point((NumberType)type, &scene, reference, 0, 100 * gap).fraction ==
                    FRACTION_AT_LIMIT);
    }
    reference_release(reference);
    location_clear(&location);
}

#define EDGE_OF(spot)                                                                         \
    {                                                                                         \
        .name = "the inside is decided: " spot,                                               \
        .test_func = the_inside_is_decided_where_the_edge_is_in_view, .initial_state = (spot) \
    }

int run_extremes_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(minus_two_never_escapes),
        cmocka_unit_test(the_real_axis_is_decided_at_once),
        cmocka_unit_test(a_row_on_the_real_axis_stays_inside),
        cmocka_unit_test(at_radius_2_points_beside_minus_two_escape_at_once),
        cmocka_unit_test(slow_escapers_are_not_taken_for_inside),
        cmocka_unit_test(a_view_inside_a_component_is_decided_at_once),
        EDGE_OF("home"),
        EDGE_OF("minibrot of period 3"),
        EDGE_OF("minibrot 1e48"),
        EDGE_OF("minibrot 1e48, from inside a bulb"),
        EDGE_OF("Julia 1e40, with a superattracting cycle"),
        EDGE_OF("Julia 1e40, with an attracting point"),
        cmocka_unit_test(a_zoom_of_1e100000_works),
        cmocka_unit_test(the_tip_at_1e10000_repeats_a_shallow_view),
        cmocka_unit_test(counts_pass_32_bits),
    };
    return cmocka_run_group_tests_name("extremes", tests, NULL, NULL);
}
