// Every number type, CPU tier and kernel against the oracle.
#include "tests/engine/examinations.h"
#include "tests/engine/spots.h"

enum { DIVE_LEVELS = 24 };

static void matches_the_oracle(void **state)
{
    examine_spot(*state);
}

static void zooming_from_direct_iteration_past_the_range_of_floats(void **state)
{
    (void)state;
    assert_true(sweep(&(Spot){.edit = {"0", "1", "1", "400"}}, 1, 160) >= TYPE_COUNT);
    assert_true(sweep(&(Spot){.edit = {"0", "1", "1", "400", .julia = "0,1"}}, 1, 160) >= TYPE_COUNT);
    assert_true(sweep(&(Spot){.edit = {"0", "0", "1", "400", .julia = "0,1"}}, 1, 90) >= TYPE_COUNT);
}

static void zooming_past_the_range_of_doubles(void **state)
{
    (void)state;
    sweep(&(Spot){.edit = {"0", "1", "1e282", "1000"}}, 5, 30);
    sweep(&(Spot){.edit = {"0", "0", "1e140", "1000", .julia = "0,1"}}, 4, 20);
}

static void zooming_into_the_minibrot_transformation_and_out_of_it(void **state)
{
    (void)state;
    Spot spot = {.edit = {"-2", "0", "1e36", "3000"}, .period = 30, .within = {0, 1, 0x1p-66}};
    assert_true(sweep(&spot, 2, 56) >= 2 * TYPE_COUNT);
}

// This minibrot is shallow enough for the transformation's own error to outgrow a pixel.
static void zooming_far_down_the_edge_of_a_minibrot(void **state)
{
    (void)state;
    Spot spot = {.edit = {"-1.7673412063612821744094494577525474548384628855118432",
                          "0.0579019685801607873058355397404943161227454504862384", "1e18", "3000"}};
    assert_true(sweep(&spot, 2, 16) >= TYPE_COUNT - 1);
    // Here it is the error of the skips after the transformation.
    spot = (Spot){.edit = {"-1.93538947413510776340295832971458962374947265",
                           "0.00017949148406693271990525468408778003055915", "1e33", "2000"}};
    sweep(&spot, 1, 18);
}

// Its dips are shallow, so without polynomials a sample takes some 10,000 steps.
static void polynomials_cross_a_cascade_of_period_doublings(void **state)
{
    (void)state;
    Location location;
    Exam exam = {.scene = spot_open(spot_named("cascade"), &location, EXAM_WIDTH, EXAM_HEIGHT)};
    exam_add_lattice(&exam, 12);
    Reference *reference = reference_for(&exam.scene);
    for (int type = 0; type < TYPE_COUNT; type++) {
        Rig rig = rig_open(options_for((NumberType)type), EXAM_SAMPLES, FEATURE_DISTANCE);
        Marks marks = exam_take(&exam, &rig, (NumberType)type, reference);
        assert_int_equal(marks.wrong, 0);
        assert_true(type == TYPE_FLOAT || marks.judged >= 3);
        assert_in_range(marks.status.steps, exam.count, 400 * exam.count);
        rig_close(&rig);
    }
    reference_release(reference);
    location_clear(&location);
}

static void seeded_dives_match_the_oracle(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        Dive done = dive(&(Spot){.edit = {.iterations = "1500"}}, seed, DIVE_LEVELS);
        assert_int_equal(done.wrong, 0);
        assert_true(done.levels >= DIVE_LEVELS / 2 && done.judged >= 4 * done.levels);
    }
}

static void count_phases(const Spot *spot, uint32_t phases[TYPE_COUNT])
{
    Location location;
    Scene scene = spot_open(spot, &location, 50, 28);
    Reference *reference = reference_for(&scene);
    for (int type = 0; type < TYPE_COUNT; type++) {
        WorkerOptions options = options_for((NumberType)type);
        options.device = DEVICE_CPU;
        Rig rig = rig_with_picture(options, &scene, reference);
        phases[type] |= worker_status(rig.worker).phases;
        rig_close(&rig);
    }
    reference_release(reference);
    location_clear(&location);
}

static void the_spots_reach_every_phase(void **state)
{
    (void)state;
    assert_spots_reach_every_phase(count_phases);
}

int run_accuracy_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zooming_from_direct_iteration_past_the_range_of_floats),
        cmocka_unit_test(zooming_past_the_range_of_doubles),
        cmocka_unit_test(zooming_into_the_minibrot_transformation_and_out_of_it),
        cmocka_unit_test(zooming_far_down_the_edge_of_a_minibrot),
        cmocka_unit_test(polynomials_cross_a_cascade_of_period_doublings),
        cmocka_unit_test(the_spots_reach_every_phase),
        cmocka_unit_test(seeded_dives_match_the_oracle),
    };
    int failures = run_for_each_spot("oracle", matches_the_oracle) +
                   cmocka_run_group_tests_name("zooms", tests, NULL, NULL);
    examinations_end();
    return failures;
}
