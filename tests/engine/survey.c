#include "render/engine/survey.h"

#include "render/store/overview.h"
#include "tests/engine/spots.h"

enum { SAMPLES = SURVEY_SIZE * SURVEY_SIZE };

static Error error;
static Survey survey;
static Location location;
static Worker *worker;

static int open_worker(void **state)
{
    (void)state;
    worker = worker_open(&(WorkerOptions){.device = tested_device}, &error);
    return worker == NULL;
}

static int close_worker(void **state)
{
    (void)state;
    reference_release(survey.reference);
    survey.reference = NULL;
    location_clear(&location);
    worker_close(worker);
    return 0;
}

static Scene take(const Spot *spot, uint64_t limit)
{
    Scene scene = spot_open(spot, &location, 640, 360);
    scene.limit = limit;
    assert_ok(survey_take(worker, &scene, NULL, &survey, NULL, &error), error);
    scene.limit = survey.limit;
    assert_true(reference_serves(survey.reference, &scene));
    assert_false(worker_is_busy(worker));
    return scene;
}

static void take_again(const Spot *spot)
{
    reference_release(survey.reference);
    location_clear(&location);
    take(spot, 0);
}

static int count_fraction(float fraction)
{
    int count = 0;
    for (int i = 0; i < SAMPLES; i++)
        count += survey.samples[i].fraction == fraction;
    return count;
}

static void the_samples_measure_the_area_of_the_set(void **state)
{
    (void)state;
    take(spot_named("home"), 0);
    double picture_area = 2.5 * 2.5 * 16 / 9;
    assert_near(count_fraction(FRACTION_INSIDE) * picture_area / SAMPLES, 1.5066, 0.06);
    assert_int_equal(count_fraction(FRACTION_PENDING), 0);
    assert_true(count_fraction(FRACTION_AT_LIMIT) <= SAMPLES / 1000);
}

static void a_given_limit_is_kept(void **state)
{
    (void)state;
    take(spot_named("valley"), 300);
    assert_int_equal(survey.limit, 300);
    assert_true(count_fraction(FRACTION_AT_LIMIT) > 0);
    for (int i = 0; i < SAMPLES; i++)
        assert_true(survey.samples[i].count <= 300);
}

// No sample of this view escapes before the first limit that the survey tries.
static void the_limit_rises_until_the_picture_shows(void **state)
{
    (void)state;
    take(&(Spot){.edit = {"-0.75", "0.0005", "1e20"}}, 0);
    assert_in_range(survey.limit, 6283, 6283 * 64);
    for (int i = 0; i < SAMPLES; i++)
        assert_near((double)survey.samples[i].count, 6283, 10);
}

static void the_inside_does_not_raise_the_limit(void **state)
{
    (void)state;
    take(&(Spot){.edit = {"-0.13", "0.76", "1e30"}}, 0);
    assert_int_equal(count_fraction(FRACTION_INSIDE), SAMPLES);
    assert_true(survey.limit < 100000);
}

static void the_slow_fringe_of_a_bulb_does_not_raise_the_limit(void **state)
{
    (void)state;
    take(&(Spot){.edit = {"-0.7453", "0.1127", "300"}}, 0);
    assert_in_range(survey.limit, 1 << 15, 1 << 18);
}

static void rises_that_show_nothing_are_taken_back(void **state)
{
    (void)state;
    // Parabolic Julia sets, and one with the golden Siegel disc.
    static const char *const constants[] = {"0.25,0", "-0.75,0", "-0.3905408702184,-0.586787907346969"};
    location_init(&location);
    for (size_t i = 0; i < SDL_arraysize(constants); i++) {
        take_again(&(Spot){.edit = {"0", "0", "1", .julia = constants[i]}});
        assert_true(count_fraction(FRACTION_AT_LIMIT) > SAMPLES / 100);
        assert_in_range(survey.limit, 1 << 12, 1 << 15);
    }
}

// Its inner points wait a million iterations beside the fixed point, and then all escape.
static void a_nearly_parabolic_julia_set_is_not_left_black(void **state)
{
    (void)state;
    take(&(Spot){.edit = {"0", "0", "1", .julia = "0.2500000001,0"}}, 0);
    assert_true(count_fraction(FRACTION_AT_LIMIT) <= SAMPLES / 1000);
}

static void a_neck_gets_a_limit_that_can_be_afforded(void **state)
{
    (void)state;
    take(&(Spot){.edit = {"-0.7500001", "0.001", "1e6"}}, 0);
    assert_in_range(survey.limit, 1 << 17, 1 << 19);
}

static void an_orbit_that_never_settles_is_not_followed_for_ever(void **state)
{
    (void)state;
    take(&(Spot){.edit = {"0.25", "0", "1e30"}}, 0);
    assert_true(reference_facts(survey.reference).length < 10000000);
    assert_in_range(survey.limit, 1 << 12, 1 << 15);
}

// The way to FractalShark's view 22. Nothing escapes before an orbit of seven million points.
static void a_long_orbit_is_followed_to_its_minibrot(void **state)
{
    (void)state;
    take(&(Spot){.edit = {"-0.69070230017705852886013652548966975202191235641802105869740",
                          "0.327096771295181004482843724552245161808979441814162364369349", "1e53"}},
         0);
    assert_true(count_fraction(FRACTION_AT_LIMIT) <= SAMPLES / 1000);
}

static void a_flight_through_the_undecided_does_not_raise_the_limit_for_ever(void **state)
{
    (void)state;
    static Sample samples[OVERVIEW_SAMPLES];
    for (int i = 0; i < OVERVIEW_SAMPLES; i++)
        samples[i] = sample_unescaped(FRACTION_AT_LIMIT);
    uint64_t limit = 1 << 12;
    for (int doublings = 0; doublings < 100; doublings++)
        limit = overview_next_limit(samples, limit, true);
    assert_in_range(limit, 1 << 15, 1 << 20);
}

static void a_reference_is_reused_only_if_it_serves(void **state)
{
    (void)state;
    Scene scene = take(spot_named("rotated"), 300);
    Reference *first = survey.reference;
    view_pan(&location.view, scene.height, 50, 20);
    assert_ok(survey_take(worker, &scene, first, &survey, NULL, &error), error);
    assert_ptr_equal(survey.reference, first);
    reference_release(survey.reference);
    view_pan(&location.view, scene.height, 5000, 0);
    assert_ok(survey_take(worker, &scene, first, &survey, NULL, &error), error);
    assert_ptr_not_equal(survey.reference, first);
    reference_release(first);
}

static void a_cancelled_survey_leaves_nothing_behind(void **state)
{
    (void)state;
    Scene scene = spot_open(spot_named("valley"), &location, 640, 360);
    int calls = 0;
    assert_false(survey_take(worker, &scene, NULL, &survey, &(Progress){cancel_at_once, &calls}, &error));
    assert_int_equal(error.kind, ERROR_CANCELLED);
    assert_int_equal(calls, 1);
    assert_null(survey.reference);
    assert_false(worker_is_busy(worker));
}

#define SURVEY_TEST(test) cmocka_unit_test_setup_teardown(test, open_worker, close_worker)

int run_survey_tests(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY_TEST(the_samples_measure_the_area_of_the_set),
        SURVEY_TEST(a_given_limit_is_kept),
        SURVEY_TEST(the_limit_rises_until_the_picture_shows),
        SURVEY_TEST(the_inside_does_not_raise_the_limit),
        SURVEY_TEST(the_slow_fringe_of_a_bulb_does_not_raise_the_limit),
        SURVEY_TEST(rises_that_show_nothing_are_taken_back),
        SURVEY_TEST(a_nearly_parabolic_julia_set_is_not_left_black),
        SURVEY_TEST(a_neck_gets_a_limit_that_can_be_afforded),
        SURVEY_TEST(an_orbit_that_never_settles_is_not_followed_for_ever),
        SURVEY_TEST(a_long_orbit_is_followed_to_its_minibrot),
        cmocka_unit_test(a_flight_through_the_undecided_does_not_raise_the_limit_for_ever),
        SURVEY_TEST(a_reference_is_reused_only_if_it_serves),
        SURVEY_TEST(a_cancelled_survey_leaves_nothing_behind),
    };
    return cmocka_run_group_tests_name("survey", tests, NULL, NULL);
}
