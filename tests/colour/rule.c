// The colour rule in C: its mappings against MPFR, its shading and its dither.
#include "tests/colour/samples.h"

#include <stdio.h>

#include <mpfr.h>

static Rgb table[COLOUR_TABLE_SIZE];

static double exact_turns(const Colouring *colouring, Sample sample)
{
    mpfr_t n;
    mpfr_init2(n, 200);
    mpfr_set_d(n, ldexp((double)(sample.count >> 32), 32), MPFR_RNDN);
    mpfr_add_d(n, n, (double)(uint32_t)sample.count + colouring->layers[0].count_shift, MPFR_RNDN);
    mpfr_add_d(n, n, sample.fraction, MPFR_RNDN);
    int mapping = colouring->layers[0].mapping;
    if (mapping == MAPPING_ROOT || mapping == MAPPING_CUBE_ROOT || mapping == MAPPING_FOURTH_ROOT)
        mpfr_rootn_ui(n, n, mapping == MAPPING_ROOT ? 2 : mapping == MAPPING_CUBE_ROOT ? 3 : 4, MPFR_RNDN);
    if (mapping == MAPPING_LOG)
        mpfr_log(n, n, MPFR_RNDN);
    for (int i = 0; mapping == MAPPING_LOG_LOG && i < 2; i++)
        mpfr_log1p(n, n, MPFR_RNDN);
    if (mapping == MAPPING_ATAN)
        mpfr_atan(n, n, MPFR_RNDN);
    mpfr_mul_d(n, n, colouring->layers[0].density, MPFR_RNDN);
    mpfr_add_d(n, n, colouring->layers[0].offset, MPFR_RNDN);
    mpfr_frac(n, n, MPFR_RNDN);
    double turns = mpfr_get_d(n, MPFR_RNDN);
    mpfr_clear(n);
    return turns;
}

static void fixed_mappings_match_exact_arithmetic(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int mapping = MAPPING_LINEAR; mapping <= MAPPING_ATAN; mapping++)
        for (int base = 0; base < 4; base++) {
            Colouring colouring = fitted_colouring(test_bases[base], 300, mapping);
            colouring.layers[0].density = fmin(colouring.layers[0].density, 1e9);
            colouring.layers[0].offset = -2.3;
            colouring.layers[0].count_shift = -(base % 2);
            ColourRule rule;
            colouring_rule(&colouring, 640, 360, &rule);
            for (int i = 0; i < 200; i++) {
                Sample sample = sample_above(test_bases[base], random_between(&seed, -1, 3000));
                assert_near(turns_between(exact_turns(&colouring, sample), turns_of(&rule, sample)), 0, 1e-4);
            }
        }
}

static void the_linear_mapping_needs_no_fit_at_any_count(void **state)
{
    (void)state;
    uint64_t seed = 8;
    Colouring colouring;
    colouring_init(&colouring);
    colouring.layers[0].mapping = MAPPING_LINEAR;
    for (int i = 0; i < 2000; i++) {
        ColourRule rule;
        colouring.layers[0].density = exp(random_between(&seed, -8, 1));
        colouring_rule(&colouring, 640, 360, &rule);
        Sample sample = {.count = 1 + (random_bits(&seed) >> (2 + i % 60)), .fraction = 0.25f};
        assert_near(turns_between(exact_turns(&colouring, sample), turns_of(&rule, sample)), 0, 2e-6);
    }
}

static void a_mapping_chosen_before_the_fit_suits_the_picture(void **state)
{
    (void)state;
    for (int mapping = MAPPING_LINEAR; mapping <= MAPPING_LOG_LOG; mapping++)
        for (int base = 0; base < 4; base++) {
            Colouring colouring;
            ColourRule rule;
            colouring_init(&colouring);
            layer_set_mapping(&colouring.layers[0], &colouring.fit, mapping);
            colouring.fit = fitted_colouring(test_bases[base], 300, MAPPING_AUTO).fit;
            colouring_rule(&colouring, 640, 360, &rule);
            assert_near(turns_of(&rule, sample_above(test_bases[base], 0.01)), 0, 0.01);
            assert_near(turns_of(&rule, sample_above(test_bases[base], 830)), 1, 0.05);
        }
}

// A 64th of a count must still move the colour, and by a like amount each time.
static void no_mapping_shows_bands_at_large_counts(void **state)
{
    (void)state;
    static const int mappings[] = {MAPPING_AUTO, MAPPING_HISTOGRAM, MAPPING_LINEAR,
                                   MAPPING_ROOT, MAPPING_LOG,       MAPPING_RANGE};
    for (size_t i = 0; i < sizeof mappings / sizeof *mappings; i++)
        for (int base = 0; base < BASE_COUNT; base++) {
            Colouring colouring = fitted_colouring(test_bases[base], 50, mappings[i]);
            ColourRule rule;
            colouring_rule(&colouring, 640, 360, &rule);
            double last_step = 0;
            for (int place = 64; place < 150 * 64; place++) {
                double step =
                    turns_between(turns_of(&rule, sample_above(test_bases[base], place / 64.0)),
                                  turns_of(&rule, sample_above(test_bases[base], (place + 1) / 64.0)));
                assert_true(step > 0 && step < 0.002);
                if (last_step > 0)
                    assert_near(step / last_step, 1, 0.25);
                last_step = step;
            }
        }
}

static Colouring grey_colouring(void)
{
    Colouring colouring;
    colouring_init(&colouring);
    colouring.layers[0].palette.stop_count = 0;
    palette_insert(&colouring.layers[0].palette, 0, (Srgb){128, 128, 128});
    palette_bake(&colouring.layers[0].palette, table);
    colouring.outline = colouring.light = 0;
    return colouring;
}

static Rgb colour_of(const Colouring *colouring, Sample sample)
{
    ColourRule rule;
    colouring_rule(colouring, 1920, 1080, &rule);
    return colour_of_sample(&rule, table, sample);
}

static void what_has_not_escaped_takes_the_interior_colour(void **state)
{
    (void)state;
    Colouring colouring = grey_colouring();
    colouring.interior = (Srgb){255, 0, 0};
    assert_near(colour_of(&colouring, (Sample){.fraction = FRACTION_INSIDE}).r, 1, 0);
    assert_near(colour_of(&colouring, (Sample){.fraction = FRACTION_AT_LIMIT}).g, 0, 0);
    assert_near(colour_of(&colouring, (Sample){.count = UINT64_C(1) << 32, .fraction = 1}).r, 0.216, 0.001);
}

static void outlines_and_light_follow_the_distance(void **state)
{
    (void)state;
    Colouring colouring = grey_colouring();
    float plain = colour_of(&colouring, (Sample){.count = 9, .fraction = 1, .distance_x = 1}).g;
    assert_false(colouring_features(&colouring));
    colouring.outline = 1;
    assert_true(colouring_features(&colouring));
    assert_true(colour_of(&colouring, (Sample){.count = 9, .fraction = 1, .distance_x = 0.01f}).g <
                0.1f * plain);
    assert_near(colour_of(&colouring, (Sample){.count = 9, .fraction = 1, .distance_y = 500}).g, plain,
                0.002);
    assert_near(colour_of(&colouring, (Sample){.count = 9, .fraction = 1}).g, plain, 0);

    colouring.outline = 0;
    colouring.light = 0.5;
    colouring.light_angle = 90;
    for (int hard = 0; hard < 2; hard++) {
        colouring.light_hard = hard;
        assert_true(colour_of(&colouring, (Sample){.count = 9, .fraction = 1, .distance_y = -3}).g >
                    1.1f * plain); // above the set
        assert_true(colour_of(&colouring, (Sample){.count = 9, .fraction = 1, .distance_y = 3}).g <
                    0.9f * plain);
    }
}

static void any_sample_gives_a_colour_in_range(void **state)
{
    (void)state;
    const float distances[] = {0, 1e-40f, 1, 1e38f, INFINITY, NAN}; // not static: Windows' NAN is a call
    static const double densities[] = {COLOURING_MIN_DENSITY, 1, COLOURING_MAX_DENSITY};
    uint64_t seed = 9;
    for (int i = 0; i < 600; i++) {
        Colouring colouring =
            fitted_colouring(test_bases[i % BASE_COUNT], i % 11 ? 100 : 0, i % MAPPING_COUNT);
        palette_bake(&colouring.layers[0].palette, table);
        colouring.layers[0].density = densities[i % 3];
        colouring.outline = colouring.light = 1;
        colouring.light_hard = random_bits(&seed) & 1;
        for (int j = 0; j < 36; j++) {
            Sample sample = {.count = 1 + (random_bits(&seed) >> (2 + j * 7 % 62)),
                             .fraction = 1e-6f,
                             .distance_x = distances[j % 6],
                             .distance_y = distances[j / 6]};
            Rgb colour = colour_of(&colouring, sample);
            assert_near(colour.r + colour.g + colour.b, 1.5, 1.5001);
        }
    }
}

static void dither_keeps_the_mean_and_leaves_exact_levels(void **state)
{
    (void)state;
    Colouring colouring = grey_colouring();
    ColourRule rule;
    colouring_rule(&colouring, 64, 64, &rule);
    static const float levels[] = {0, 40.25f, 100, 200.7f, 255};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        float light = srgb_decode(levels[i] / 255);
        double sum = 0;
        for (int pixel = 0; pixel < 256; pixel++)
            sum += rintf(255 * colour_encode(&rule, rgb_make(light, light, light), pixel % 16, pixel / 16).g);
        assert_near(sum / 256, levels[i], levels[i] == floorf(levels[i]) ? 0 : 0.03);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_mappings_match_exact_arithmetic),
        cmocka_unit_test(the_linear_mapping_needs_no_fit_at_any_count),
        cmocka_unit_test(a_mapping_chosen_before_the_fit_suits_the_picture),
        cmocka_unit_test(no_mapping_shows_bands_at_large_counts),
        cmocka_unit_test(what_has_not_escaped_takes_the_interior_colour),
        cmocka_unit_test(outlines_and_light_follow_the_distance),
        cmocka_unit_test(any_sample_gives_a_colour_in_range),
        cmocka_unit_test(dither_keeps_the_mean_and_leaves_exact_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
