// The accuracy guard, on patches where FP32 is right and on patches where it is wrong.
#include "kernels/iterate/guard_probe.h"
#include "tests/engine/spots.h"

enum { SIDE = 12, SAMPLES = SIDE * SIDE, POSTER = 250000 };

typedef struct Trial {
    Spot spot;
    int size; // of the square picture
    double x, y;
} Trial;

static Rig compute(const Trial *trial, WorkerOptions options)
{
    Location location;
    Scene scene = spot_open(&trial->spot, &location, trial->size, trial->size);
    Reference *reference = reference_for(&scene);
    Rig rig = rig_open(options, SAMPLES, FEATURE_DISTANCE);
    rig_begin(&rig, &scene, reference);
    rig_add(&rig,
            &(Patch){.x = trial->x, .y = trial->y, .step = 1, .width = SIDE, .height = SIDE, .pitch = SIDE},
            1);
    rig_finish(&rig);
    reference_release(reference);
    location_clear(&location);
    return rig;
}

// The samples that seem to have moved by over 1/16 of a pixel.
static int count_shifted(const Rig *rig, const Rig *right)
{
    int shifted = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        Sample a = rig_sample(rig, i);
        Sample b = rig_sample(right, i);
        double change = fabs((double)(int64_t)(a.count - b.count) + a.fraction - b.fraction);
        shifted += change > 1e-3 && hypotf(b.distance_x, b.distance_y) * fmin(change * log(2), 1) > 1.0 / 16;
    }
    return shifted;
}

static void check(const Trial *trial, bool is_hard)
{
    WorkerOptions options = options_for(TYPE_FLOAT);
    Rig unguarded = compute(trial, options);
    Rig right = compute(trial, options_for(TYPE_DOUBLE));
    options.unguarded = false;
    Rig guarded = compute(trial, options);
    WorkerStatus status = worker_status(guarded.worker);
    assert_null(worker_status(unguarded.worker).step_up);
    assert_string_equal(status.arithmetic, "FP32");
    assert_string_equal(status.step_up, "2xFP32");
    assert_int_equal(status.patches_promoted, is_hard);
    assert_int_equal(status.patches_finished, 1);
    assert_int_equal(count_shifted(&guarded, &right), 0);
    if (is_hard) {
        assert_true(count_shifted(&unguarded, &right) > SAMPLES / 8);
        Rig fine = compute(trial, options_for(TYPE_PAIR));
        assert_same_samples(&guarded, &fine, 0, "a promoted patch");
        rig_close(&fine);
    } else {
        assert_same_samples(&guarded, &unguarded, 0, "a trusted patch");
    }
    rig_close(&guarded);
    rig_close(&right);
    rig_close(&unguarded);
}

static const Trial slow = {{.edit = {"0.25000001", "0", "1e9", "50000"}}, POSTER, -0.4 * POSTER, 3};

static void slow_samples_far_from_the_reference_are_promoted(void **state)
{
    (void)state;
    check(&slow, true);
}

static void samples_that_are_slow_in_skips_are_promoted(void **state)
{
    (void)state;
    Spot neck = {.edit = {"-1.6631217397006621576188686862666116", "-0.0009245295674595750793636725092248",
                          "2.6987e9", "46744"}};
    check(&(Trial){neck, POSTER, 0, 0.4514 * POSTER}, true);
}

// A float cannot hold this constant well enough: every count depends on its distance from 1/4.
static void a_slow_julia_set_takes_the_finer_type_throughout(void **state)
{
    (void)state;
    Trial julia = {{.edit = {"0", "0", "1", "10000", .julia = "0.250001,0"}}, 1000, 20, 30};
    Rig unguarded = compute(&julia, options_for(TYPE_FLOAT));
    Rig right = compute(&julia, options_for(TYPE_DOUBLE));
    Rig guarded = compute(&julia, (WorkerOptions){.device = tested_device, .fp64 = FP64_OFF});
    assert_string_equal(worker_status(guarded.worker).arithmetic, "2xFP32");
    assert_true(count_shifted(&unguarded, &right) > SAMPLES / 8);
    assert_int_equal(count_shifted(&guarded, &right), 0);
    rig_close(&guarded);
    rig_close(&right);
    rig_close(&unguarded);
}

static void easy_views_are_left_alone(void **state)
{
    (void)state;
    check(&(Trial){*spot_named("home"), 1000, -100, -80}, false);
    check(&(Trial){*spot_named("Julia"), 1000, -300, -200}, false);
    check(&(Trial){*spot_named("valley"), 2000, 800, 600}, false);
    check(&(Trial){*spot_named("seahorse 1e12"), 1000, 400, 300}, false);
    check(&(Trial){*spot_named("minibrot 1e48"), 1000, -70, -70}, false);
}

// Below the first limit nothing escapes, so FP32 has nothing to get wrong.
static void a_higher_limit_is_guarded_again(void **state)
{
    (void)state;
    Error error;
    Location location;
    Scene scene = spot_open(&slow.spot, &location, slow.size, slow.size);
    uint64_t limit = scene.limit;
    Reference *reference = reference_for(&scene);
    Rig rig = rig_open((WorkerOptions){.device = tested_device, .fp64 = FP64_OFF, .interactive = true},
                       SAMPLES, FEATURE_NONE);
    scene.limit = 1000;
    rig_begin(&rig, &scene, reference);
    rig_add(&rig, &(Patch){.x = slow.x, .y = slow.y, .step = 1, .width = SIDE, .height = SIDE, .pitch = SIDE},
            1);
    rig_finish(&rig);
    assert_int_equal(worker_status(rig.worker).patches_promoted, 0);
    assert_ok(worker_raise_limit(rig.worker, limit, &error), error);
    rig_finish(&rig);
    Rig fine = compute(&slow, options_for(TYPE_PAIR));
    assert_same_samples(&rig, &fine, 0, "after the rise");
    rig_close(&fine);
    rig_close(&rig);
    reference_release(reference);
    location_clear(&location);
}

static bool is_overdue(Sample coarse, uint32_t fine_age, uint64_t fine_iterations)
{
    uint32_t words[CHANNEL_COUNT];
    SamplePlanes probes = planes_at(words, 1, FEATURE_WIDE_COUNT);
    sample_store(&probes, 0, probe_sample(coarse, 1000, UINT64_C(1) << 40));
    return probe_is_overdue(&probes, 0, fine_age, fine_iterations);
}

static void more_steps_to_the_same_iteration_do_not_make_a_check_overdue(void **state)
{
    (void)state;
    Sample inside = sample_unescaped(FRACTION_INSIDE);
    assert_false(is_overdue(inside, 100000, UINT64_C(1) << 42));
    assert_false(is_overdue(inside, 8000, UINT64_C(1) << 44));
    assert_true(is_overdue(inside, 100000, UINT64_C(1) << 44));
    assert_false(is_overdue(sample_unescaped(FRACTION_AT_LIMIT), 100000, UINT64_C(1) << 40));
    assert_true(is_overdue((Sample){.count = 5, .fraction = 1}, 100000, 5));
}

int run_guard_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_julia_set_takes_the_finer_type_throughout),
        cmocka_unit_test(slow_samples_far_from_the_reference_are_promoted),
        cmocka_unit_test(samples_that_are_slow_in_skips_are_promoted),
        cmocka_unit_test(easy_views_are_left_alone),
        cmocka_unit_test(more_steps_to_the_same_iteration_do_not_make_a_check_overdue),
        cmocka_unit_test(a_higher_limit_is_guarded_again),
    };
    return cmocka_run_group_tests_name("guard", tests, NULL, NULL);
}
