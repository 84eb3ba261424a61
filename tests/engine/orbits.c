// An orbit is the same however it is made: on any stepper, in any instalments, by series or by steps.
#include "render/device/backend.h"
#include "render/reference/reference_contents.h"
#include "tests/engine/exam.h"
#include "tests/engine/orbit_checks.h"
#include "tests/engine/stepper_checks.h"

static Error error;

static const Spot spots[] = {
    NESTED_SPOT(1e30),
    {.rung = "flake-1e157.kfr"},
    {.edit = {"-2", "0", "1e720", "4000"}, .period = 600, .within = {0, 1, 1e40}},
    {.edit = {"-2", "0", "1e120", "9000"},
     .period = 100,
     .within = {-0.12, 0.74, 1e20}}, // a cycle of repeats
    {.edit = {"-1.9", "0", "1e900", "3000"}},
    {.edit = {"0", "1", "1e1500", "3000"}},
    {.edit = {"-0.13", "0.76", "1e50", "100000"}},
    {.edit = {"0.1", "0.2", "1e200", "3000", .julia = "-0.8,0.156"}},
    {.edit = {"0.5", "0.2", "1e40", "3000", .julia = "0,0"}},
};

// On the CPU it runs the kernel's model.
static Device open_card(void)
{
    Device card;
    assert_ok(device_open(&card, &(DeviceOptions){.ordinal = tested_device}, &error), error);
    return card;
}

static void assert_same_with(const Spot *spot, ReferenceSettings settings, uint64_t instalment, uint64_t most)
{
    TestOrbit expected = {0}, actual = {0};
    use_reference_settings((ReferenceSettings){.backend = REFERENCE_CPU, .cpu_tier = CPU_TIER_PLAIN});
    test_orbit_start(&expected, spot);
    test_orbit_start(&actual, spot);
    uint64_t limit = SDL_min(expected.location.limit, most);
    test_orbit_extend(&expected, limit);
    use_reference_settings(settings);
    for (; instalment > 0 && instalment < limit; instalment += instalment / 2 + 1)
        test_orbit_extend(&actual, instalment);
    test_orbit_extend(&actual, limit);
    use_reference_settings((ReferenceSettings){.backend = REFERENCE_CPU});
    assert_same_orbit(&actual.orbits, &actual.orbit, &expected);
    test_orbit_close(&expected);
    test_orbit_close(&actual);
}

// Chaotic orbits that stay bounded. The first keeps to a fold.
static const Spot folded_spots[] = {
    {.edit = {"-1.9", "-1e-700", "1e900", "2000", .formula = "ship"}},
    {.edit = {"-0.28", "-0.57", "1e1500", "2000", .formula = "sqr add; sqr absy add; absx sqr add"}},
    {.edit = {"0.01", "0.02", "1e200", "2000", .julia = "-0.81,-0.48", .formula = "buffalo"}},
    {.edit = {"-0.07", "-0.94", "1e700", "2000", .formula = "ship"}},
    {.edit = {"-0.74", "-0.94", "1e400", "2000", .formula = "celtic"}},
};

static void assert_same_folded_with(const Spot *spot, ReferenceSettings settings, uint64_t most)
{
    Location location;
    Scene scene = spot_open(spot, &location, 640, 360);
    scene.limit = SDL_min(scene.limit, most);
    use_reference_settings(settings);
    Reference *actual = reference_for(&scene);
    use_reference_settings((ReferenceSettings){.backend = REFERENCE_CPU, .cpu_tier = CPU_TIER_PLAIN});
    Reference *expected = reference_for(&scene);
    use_reference_settings((ReferenceSettings){.backend = REFERENCE_CPU});
    const FamilyPoints *points = &actual->family->points, *wanted = &expected->family->points;
    assert_int_equal(points->count, wanted->count);
    assert_true((uint64_t)points->count > scene.limit);
    assert_memory_equal(points->entries, wanted->entries, (size_t)points->count * sizeof *points->entries);
    assert_memory_equal(points->extras, wanted->extras, (size_t)points->count * sizeof *points->extras);
    reference_release(expected);
    reference_release(actual);
    location_clear(&location);
}

static void every_stepper_gives_the_same_folded_points(void **state)
{
    (void)state;
    Device card = open_card();
    for (size_t i = 0; i < SDL_arraysize(folded_spots); i++) {
        assert_same_folded_with(&folded_spots[i], (ReferenceSettings){.backend = REFERENCE_CPU}, UINT64_MAX);
        assert_same_folded_with(&folded_spots[i],
                                (ReferenceSettings){.backend = REFERENCE_GPU, .card = &card},
                                tested_device == DEVICE_CPU ? 200 : UINT64_MAX);
    }
}

static void every_stepper_gives_the_same_points(void **state)
{
    (void)state;
    Device card = open_card();
    for (size_t i = 0; i < SDL_arraysize(spots); i++) {
        assert_same_with(&spots[i], (ReferenceSettings){.backend = REFERENCE_CPU}, 0, UINT64_MAX);
        assert_same_with(&spots[i], (ReferenceSettings){.backend = REFERENCE_GPU, .card = &card}, 0,
                         tested_device == DEVICE_CPU ? 300 : UINT64_MAX);
    }
}

static void an_extended_orbit_is_the_same_as_a_new_one(void **state)
{
    (void)state;
    for (size_t i = 0; i < SDL_arraysize(spots); i++)
        assert_same_with(&spots[i], (ReferenceSettings){.backend = REFERENCE_CPU}, 1, UINT64_MAX);
}

static const DeviceBackend *real_backend;
static int launches_left;

static bool run_until_lost(Queue *queue, const Kernel *kernel, const void *job, int width, int rows,
                           Error *failure)
{
    return launches_left-- > 0 ? real_backend->run(queue, kernel, job, width, rows, failure)
                               : error_set(failure, ERROR_RUNNING, "the card is lost");
}

static void a_lost_card_hands_the_orbit_to_the_cpu(void **state)
{
    (void)state;
    Device card = open_card();
    real_backend = card.backend;
    DeviceBackend failing = *real_backend;
    failing.run = run_until_lost;
    card.backend = &failing;
    for (int launches = 0; launches < 5; launches++) {
        launches_left = launches;
        assert_same_with(&spots[2], (ReferenceSettings){.backend = REFERENCE_GPU, .card = &card}, 0,
                         UINT64_MAX);
        assert_int_equal(launches_left, -1);
    }
    launches_left = 2;
    assert_same_folded_with(&folded_spots[3], (ReferenceSettings){.backend = REFERENCE_GPU, .card = &card},
                            UINT64_MAX);
    assert_int_equal(launches_left, -1);
}

// The minibrot of this period beside -2, whose size is about 16^-period. The spot lasts until the next call.
static Spot tip_minibrot(int period, const char *limit, double re, double im, double zoom)
{
    static char size[16];
    SDL_snprintf(size, sizeof size, "1e%d", period * 6 / 5 + 10);
    return (Spot){.edit = {"-2", "0", size, limit}, .period = period, .within = {re, im, zoom}};
}

// Deeper minibrots need fewer terms of the series, and those of period under 64 have no repeats.
static void repeats_end_on_the_points_that_plain_steps_give(void **state)
{
    (void)state;
    for (int period = 64; period < 700; period += period / 2) {
        Spot spot = tip_minibrot(period, "1e7", -0.75, 0.01, 1e40);
        TestOrbit plain = {0}, crossed = {0};
        test_orbit_start(&plain, &spot);
        test_orbit_start(&crossed, &spot);
        plain.request.has_repeats = false;
        test_orbit_extend(&plain, 0);
        test_orbit_extend(&crossed, 0);
        assert_int_equal(crossed.orbit.at.iterations, plain.orbit.at.iterations);
        assert_true(crossed.orbits.repeat_count > 300 && crossed.orbits.count < plain.orbits.count / 10);
        int32_t at = 0;
        for (int32_t i = 0; i < crossed.orbits.count; i = orbits_next_point(&crossed.orbits, i)) {
            SkipTerms terms = orbits_terms_at(&crossed.orbits, i);
            Wide expected = orbits_at(&plain.orbits, at);
            assert_true(terms.z.exponent == expected.exponent &&
                        terms.z.mantissa.re == expected.mantissa.re &&
                        terms.z.mantissa.im == expected.mantissa.im);
            at += (int32_t)terms.length;
        }
        test_orbit_close(&plain);
        test_orbit_close(&crossed);
    }
}

// Returns the reference's bytes for each point of its orbit.
static double check_counts(const Spot *spot, double zoom_out)
{
    Location location;
    Exam exam = {.scene = spot_open(spot, &location, EXAM_WIDTH, EXAM_HEIGHT)};
    Reference *reference = reference_for(&exam.scene);
    location.view.zoom = magnitude_scale(location.view.zoom, 1 / zoom_out);
    exam_add_lattice(&exam, 5);
    for (int type = 0; type < TYPE_COUNT; type++) {
        Rig rig = rig_open(options_for((NumberType)type), EXAM_SAMPLES, FEATURE_DISTANCE);
        Marks marks = exam_take(&exam, &rig, (NumberType)type, reference);
        rig_close(&rig);
        assert_int_equal(marks.wrong, 0);
        assert_true(marks.judged >= 3);
    }
    ReferenceFacts facts = reference_facts(reference);
    reference_release(reference);
    location_clear(&location);
    return (double)facts.bytes / (double)facts.length;
}

// Along the real axis toward -2, minibrots of one period come in all sizes. The larger are too far from
// quadratic for a repeat to cross a whole period.
static void counts_match_the_oracle_on_both_sides_of_the_error_bound(void **state)
{
    (void)state;
    double least = INFINITY, most = 0;
    for (int period = 8; period < 200; period += period / 2) {
        Spot spot = tip_minibrot(period, "30000", 0, 1, 1e15);
        double bytes = check_counts(&spot, 1);
        least = fmin(least, bytes);
        most = fmax(most, bytes);
    }
    assert_true(least < most / 2);
}

static void a_reference_with_repeats_serves_every_view_on_the_way_out(void **state)
{
    (void)state;
    Spot spot = tip_minibrot(80, "8000", 0, 1, 1e15);
    for (int digits = 3; digits < 100; digits += 6)
        check_counts(&spot, pow(10, digits));
    spot = tip_minibrot(80, "8000", -0.12, 0.74, 1e20);
    check_counts(&spot, 1e20);
}

static void the_cards_stepper_is_right_at_every_precision(void **state)
{
    (void)state;
    if (tested_device == DEVICE_CPU)
        skip();
    Device card = open_card();
    int processors[] = {card.processors, SDL_min(card.processors, 20)};
    for (int i = 0; i < 2; i++) {
        card.processors = processors[i];
        StepperTrial trial = {tensor_stepper_open, card, 60000, 60};
        check_stepper_keeps_its_bits(&trial);
        check_stepper_keeps_tiny_points(&trial);
        check_stepper_keeps_its_bits(&(StepperTrial){tensor_stepper_open, card, TENSOR_MOST_BITS, 9});
    }
}

int run_orbits_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cards_stepper_is_right_at_every_precision),
        cmocka_unit_test(every_stepper_gives_the_same_points),
        cmocka_unit_test(every_stepper_gives_the_same_folded_points),
        cmocka_unit_test(an_extended_orbit_is_the_same_as_a_new_one),
        cmocka_unit_test(a_lost_card_hands_the_orbit_to_the_cpu),
        cmocka_unit_test(repeats_end_on_the_points_that_plain_steps_give),
        cmocka_unit_test(counts_match_the_oracle_on_both_sides_of_the_error_bound),
        cmocka_unit_test(a_reference_with_repeats_serves_every_view_on_the_way_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
