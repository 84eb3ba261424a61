// Fitting the mapping to a picture, and easing from one fit to the next.
#include "tests/colour/samples.h"

static Sample samples[SAMPLE_COUNT];

static double turns_with(const ColourFit *fit, Sample sample)
{
    Colouring colouring;
    ColourRule rule;
    colouring_init(&colouring);
    colouring.fit = *fit;
    colouring_rule(&colouring, 640, 360, &rule);
    return turns_of(&rule, sample);
}

static void the_histogram_gives_each_colour_an_equal_share(void **state)
{
    (void)state;
    for (int base = 0; base < BASE_COUNT; base++) {
        Colouring colouring = fitted_colouring(test_bases[base], 700, MAPPING_HISTOGRAM);
        ColourRule rule;
        colouring_rule(&colouring, 640, 360, &rule);
        spread_samples(samples, test_bases[base], 700);
        for (int i = 0; i < SAMPLE_COUNT; i++)
            assert_near(turns_of(&rule, samples[i]), (double)i / SAMPLE_COUNT, 0.003);
    }
}

static void the_automatic_mapping_suits_any_range_of_counts(void **state)
{
    (void)state;
    static const double scales[] = {0.3, 30, 1e6, 1e12};
    for (int base = 0; base < BASE_COUNT; base++)
        for (int i = 0; i < 4; i++) {
            ColourFit fit = fitted_colouring(test_bases[base], scales[i], MAPPING_AUTO).fit;
            assert_true(colour_fit_is_valid(&fit));
            spread_samples(samples, test_bases[base], scales[i]);
            double span = turns_with(&fit, samples[SAMPLE_COUNT * 99 / 100]) - turns_with(&fit, samples[0]);
            assert_true(span > 0.4 && span < 3);
        }
}

static void a_picture_with_nothing_to_fit_keeps_the_last_fit(void **state)
{
    (void)state;
    ColourFit before = fitted_colouring(50, 10, MAPPING_AUTO).fit;
    ColourFit fit = before;
    for (int i = 0; i < SAMPLE_COUNT; i++)
        samples[i] = (Sample){.fraction = i % 2 ? FRACTION_INSIDE : FRACTION_PENDING};
    assert_false(colour_fit_take(samples, SAMPLE_COUNT, &fit));
    assert_true(colour_fit_equal(&fit, &before));

    samples[9] = (Sample){.count = 77, .fraction = 0.5f};
    assert_true(colour_fit_take(samples, SAMPLE_COUNT, &fit));
    assert_true(colour_fit_is_valid(&fit) && isfinite(turns_with(&fit, samples[9])));
}

static void the_distance_has_contrast_however_dense_the_picture(void **state)
{
    (void)state;
    for (int decades = 0; decades <= 10; decades += 5) {
        spread_samples(samples, 100, 10);
        for (int i = 0; i < SAMPLE_COUNT; i++)
            samples[i].distance_x = powf(10, (float)(2.0 * i / SAMPLE_COUNT - decades));
        Colouring colouring;
        colouring_init(&colouring);
        colouring_fit(&colouring, samples, SAMPLE_COUNT, 1080);
        layer_set_source(&colouring.layers[0], SOURCE_DISTANCE);
        assert_false(colouring_is_fitted(&colouring));
        colouring_fit(&colouring, samples, SAMPLE_COUNT, 1080);
        assert_true(colouring_is_fitted(&colouring));
        ColourRule rule;
        colouring_rule(&colouring, 1920, 1080, &rule);
        assert_true(colour_map_value(&rule, 0, samples[0].distance_x, 0) < 0.06);
        assert_true(colour_map_value(&rule, 0, samples[SAMPLE_COUNT - 1].distance_x, 0) > 0.11);
    }
}

static void a_fit_out_of_order_is_invalid(void **state)
{
    (void)state;
    ColourFit fit = fitted_colouring(50, 10, MAPPING_AUTO).fit;
    fit.above[5] = 1e6f;
    assert_false(colour_fit_is_valid(&fit));
    fit.above[5] = NAN;
    assert_false(colour_fit_is_valid(&fit));
}

static void easing_is_gradual_and_ends_exactly(void **state)
{
    (void)state;
    for (int base = 0; base < BASE_COUNT; base++) {
        ColourFit shown = fitted_colouring(test_bases[base], 400, MAPPING_AUTO).fit;
        ColourFit target = fitted_colouring(test_bases[base] + 100, 500, MAPPING_AUTO).fit;
        Sample point = sample_above(test_bases[base], 700);
        int frames = 0;
        for (bool moving = true; moving; frames++) {
            double before = turns_with(&shown, point);
            moving = colour_fit_ease(&shown, &target, 1.0 / 60);
            assert_true(colour_fit_is_valid(&shown) && frames < 180);
            assert_near(turns_between(before, turns_with(&shown, point)), 0, 0.05);
        }
        assert_true(frames > 20 && colour_fit_equal(&shown, &target));
    }
}

// Sixteen doublings a second into a spiral, whose counts rise by two scales for each factor e of zoom.
static void easing_keeps_up_with_a_fast_flight(void **state)
{
    (void)state;
    ColourFit shown = {0};
    double last = 0;
    for (uint64_t frame = 0; frame < 120; frame++) {
        uint64_t base = 1000 + frame * 148;
        ColourFit target = fitted_colouring(base, 400, MAPPING_AUTO).fit;
        colour_fit_ease(&shown, &target, 1.0 / 60);
        double edge = turns_with(&shown, sample_above(base, 1));
        assert_true(turns_with(&shown, sample_above(base, 1200)) - edge > 0.4); // there is still contrast
        if (frame > 30)
            assert_near(edge, last, 0.005); // and it holds steady
        last = edge;
    }
}

static void easing_does_not_depend_on_the_frame_rate(void **state)
{
    (void)state;
    ColourFit slow = fitted_colouring(1000, 400, MAPPING_AUTO).fit;
    ColourFit fast = slow;
    ColourFit target = fitted_colouring(1300, 900, MAPPING_AUTO).fit;
    for (int frame = 0; frame < 48; frame++) {
        colour_fit_ease(&fast, &target, 1.0 / 240);
        if (frame % 8 == 0)
            colour_fit_ease(&slow, &target, 1.0 / 30);
    }
    Sample point = sample_above(1000, 700);
    assert_near(turns_between(turns_with(&slow, point), turns_with(&fast, point)), 0, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_histogram_gives_each_colour_an_equal_share),
        cmocka_unit_test(the_automatic_mapping_suits_any_range_of_counts),
        cmocka_unit_test(a_picture_with_nothing_to_fit_keeps_the_last_fit),
        cmocka_unit_test(the_distance_has_contrast_however_dense_the_picture),
        cmocka_unit_test(a_fit_out_of_order_is_invalid),
        cmocka_unit_test(easing_is_gradual_and_ends_exactly),
        cmocka_unit_test(easing_keeps_up_with_a_fast_flight),
        cmocka_unit_test(easing_does_not_depend_on_the_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
