// Layers in our own files, and Kalles Fraktaler's colours in both directions.
#include "kernels/shade/colour.h"
#include "render/colour/looks.h"
#include "render/formats/texture_file.h"
#include "tests/colour/samples.h"
#include "tests/formats/reading.h"

#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846
#define PLACE "Re: 0\nIm: 0\nZoom: 1\n"
#define TEXTURE SOURCE_DIR "/assets/icon.png"

// In a picture 640 wide.
static Rgb values_of(const Colouring *colouring, Sample sample)
{
    Error error;
    ColourRule rule;
    Rgb *table = colouring_bake(colouring, &error);
    assert_ok(table, error);
    colouring_rule(colouring, 640, 360, &rule);
    Rgb values = rgb_encode(colour_of_sample(&rule, table, sample));
    free(table);
    return values;
}

static void assert_values(Rgb values, double r, double g, double b, double levels)
{
    assert_near(values.r, r, levels / 255);
    assert_near(values.g, g, levels / 255);
    assert_near(values.b, b, levels / 255);
}

// The caller frees it.
static char *text_with(const Colouring *colouring)
{
    Error error;
    Location location;
    location_init(&location);
    location.colouring = *colouring;
    char *text = location_to_text(&location, &error);
    assert_ok(text, error);
    location_clear(&location);
    return text;
}

// As a program that knows none of our keys would read it.
static const Colouring *foreign_reading(const Colouring *colouring)
{
    char *text = text_with(colouring);
    *strstr(strstr(text, "InteriorColor"), "Mandelscope") = 0;
    const Colouring *read = &open_text(text)->colouring;
    free(text);
    return read;
}

static void every_look_and_setting_survives_saving(void **state)
{
    (void)state;
    uint64_t seed = 3;
    Sample samples[16];
    for (size_t i = 0; i < SDL_arraysize(samples); i++)
        samples[i] = random_sample(&seed, false);
    for (int i = 0; i < look_count(); i++) {
        Colouring colouring;
        colouring_init(&colouring);
        look_apply(i, &colouring);
        colouring_fit(&colouring, samples, SDL_arraysize(samples), 1080);
        assert_int_equal(look_of(&colouring), i);
        double *reals[] = {&colouring.trap_x,      &colouring.trap_y,
                           &colouring.trap_radius, &colouring.hue,
                           &colouring.saturation,  &colouring.contrast,
                           &colouring.gamma,       &colouring.layers[colouring.layer_count - 1].phase};
        *reals[(size_t)i % SDL_arraysize(reals)] = random_between(&seed, 0.1, 1);
        char *text = text_with(&colouring);
        assert_true(colouring_equal(&open_text(text)->colouring, &colouring));
        free(text);
    }
}

static void broken_layers_are_refused(void **state)
{
    (void)state;
#define OURS PLACE "MandelscopePalette: 0,1,2,3\n"
    assert_text_refused(OURS "MandelscopeLayers: 5\n", "MandelscopeLayers");
    assert_text_refused(OURS "MandelscopeLayers: 2\n", "MandelscopeSecondPalette is missing");
    assert_text_refused(OURS "MandelscopeSource: stripes\nMandelscopeMapping: slope\n",
                        "does not apply to stripes");
    assert_text_refused(OURS "MandelscopeWaves: hue 2\n", "must be a list");
    assert_text_refused(OURS "MandelscopeRanges: 0.5,0.1\n", "MandelscopeRanges");
    assert_text_refused(PLACE "Colors: 0,0,0,\nMultiColor: 1\nMultiColors: 50\t0,\n",
                        "a period, a start and a type");
}

static void a_texture_is_found_again_or_done_without(void **state)
{
    (void)state;
    Error error;
    Colouring colouring;
    colouring_init(&colouring);
    assert_false(colouring_load_texture(&colouring, SAMPLE("three.map"), &error));
    assert_ok(colouring_load_texture(&colouring, TEXTURE, &error), error);
    assert_int_equal(colouring.layers[0].source, SOURCE_TEXTURE);
    char *text = text_with(&colouring);
    assert_ptr_equal(open_text(text)->colouring.texture, colouring.texture);
    *strstr(text, "icon.png") = 'x';
    assert_null(open_text(text)->colouring.texture);
    free(text);

    static const uint8_t halves[] = {255, 0, 0, 0, 0, 0, 255, 0};
    colouring.texture = texture_make("halves", halves, 2, 1, &error);
    assert_values(values_of(&colouring, (Sample){.count = 9, .fraction = 0.5f, .angle = 0.25f}), 1, 0, 0,
                  0.5);
    assert_values(values_of(&colouring, (Sample){.count = 9, .fraction = 0.5f, .angle = 0.75f}), 0, 0, 1,
                  0.5);
}

static double wave(double x, double period)
{
    return 0.5 + 0.5 * sin(PI * x / period);
}

static void waves_follow_the_count_past_the_table(void **state)
{
    (void)state;
#define WAVES                                                               \
    PLACE "Colors: 0,0,255,\nIterDiv: 3\nColorOffset: 100\nMultiColor: 1\n" \
          "MultiColors: -100\t0\t1,-50\t0\t0,700\t5\t2,37\t0\t2,\n"
    for (int blends = 0; blends < 2; blends++) {
        Colouring colouring = open_text(blends ? WAVES "BlendMC: 1\n" : WAVES)->colouring;
        colouring.fit.base = 3000000000;
        const Colouring *again = foreign_reading(&colouring);
        assert_true(again->layer_count == 1 + blends &&
                    layer_waves_equal(&again->layers[blends], &colouring.layers[blends]));
        for (uint64_t count = colouring.fit.base; count < colouring.fit.base + 9000; count += 977) {
            double x = ((double)count - 1 + 0.25) / 3 + 100;
            double cyan = (wave(x, 700) + wave(x, 37)) / 2 / (1 + blends);
            assert_values(values_of(&colouring, (Sample){.count = count, .fraction = 0.25f}), blends / 2.0,
                          cyan, cyan, 0.5);
        }
    }
}

static void phase_moves_along_the_table(void **state)
{
    (void)state;
    const Colouring *colouring =
        &open_text(PLACE "Colors: 0,0,0,255,255,255,\nColorPhaseStrength: 200\n")->colouring;
    assert_true(colouring_features(colouring) & FEATURE_ANGLE);
    assert_values(values_of(colouring, (Sample){.count = 1024, .fraction = 1, .angle = 0.25f}), 1, 1, 1, 0.5);
    assert_values(values_of(colouring, (Sample){.count = 1024, .fraction = 1, .angle = 0.5f}), 0, 0, 0, 0.5);
}

// The default angle lights what faces the upper left.
static void slopes_are_lit_from_its_side(void **state)
{
    (void)state;
#define SLOPES PLACE "Colors: 102,102,102,\nSlopes: 1\nSlopePower: 30\nSlopeRatio: 80\n"
    for (int is_analytic = 0; is_analytic < 2; is_analytic++) {
        Colouring colouring = open_text(is_analytic ? SLOPES "Differences: 7\n" : SLOPES)->colouring;
        double share = 0.8 * atan(30 / (sqrt(200) * (is_analytic ? 1 : log(2)))) * 2 / PI;
        double dark = 0.4 * (1 - share);
        Sample sample = {.count = 9, .fraction = 1, .distance_x = -10, .distance_y = -10};
        assert_values(values_of(&colouring, sample), dark + share, dark + share, dark + share, 0.5);
        assert_values(values_of(foreign_reading(&colouring), sample), dark + share, dark + share,
                      dark + share, 1);
        sample.distance_x = sample.distance_y = 10;
        assert_values(values_of(&colouring, sample), dark, dark, dark, 0.5);
    }
}

static void its_keys_show_our_fitted_colours(void **state)
{
    (void)state;
    static Sample samples[SAMPLE_COUNT];
    for (int base = 0; base < 3; base++) {
        Colouring ours =
            fitted_colouring(test_bases[base], 300, base == 2 ? MAPPING_HISTOGRAM : MAPPING_AUTO);
        palette_builtin(palette_builtin_index("Ember"), &ours.layers[0].palette);
        ours.hue = 20.0 * base;
        Colouring theirs = *foreign_reading(&ours);
        theirs.fit = ours.fit;
        spread_samples(samples, test_bases[base], 300);
        for (int i = 20; i < SAMPLE_COUNT * 9 / 10; i += 400) {
            Rgb wanted = values_of(&ours, samples[i]);
            assert_values(values_of(&theirs, samples[i]), wanted.r, wanted.g, wanted.b, 5);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_look_and_setting_survives_saving),
        cmocka_unit_test(broken_layers_are_refused),
        cmocka_unit_test(a_texture_is_found_again_or_done_without),
        cmocka_unit_test(waves_follow_the_count_past_the_table),
        cmocka_unit_test(phase_moves_along_the_table),
        cmocka_unit_test(slopes_are_lit_from_its_side),
        cmocka_unit_test(its_keys_show_our_fitted_colours),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
