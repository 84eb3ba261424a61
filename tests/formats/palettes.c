#include "render/formats/palette_file.h"
#include "tests/formats/reading.h"

#include <stdlib.h>

static const Colouring *load(const char *path, const char *entry)
{
    static Colouring colouring;
    Error error;
    colouring_init(&colouring);
    assert_ok(palette_file_load(&colouring, path, entry, &error), error);
    return &colouring;
}

static void kfr_colours_are_blue_first(void **state)
{
    (void)state;
    const Colouring *colouring = &open_file(SAMPLE("spiral.kfr"), NULL)->colouring;
    assert_int_equal(colouring->layers[0].palette.stop_count, 3);
    assert_int_equal(colouring->layers[0].palette.blend, BLEND_COSINE);
    assert_colour(palette_colour(&colouring->layers[0].palette, 0), 10, 20, 30);
    assert_colour(palette_colour(&colouring->layers[0].palette, 1.0 / 3), 255, 128, 0);
    assert_colour(colouring->interior, 1, 2, 3);
    assert_int_equal(colouring->layers[0].mapping, MAPPING_ROOT);
    assert_true(colouring->layers[0].density == 1.0 / 512 && colouring->layers[0].offset == 0.25 &&
                colouring->layers[0].count_shift == -1);
    assert_true(colouring->light == 0.25 && colouring->light_depth == 40 && colouring->light_hard);
    assert_near(open_text("Colors: 0,0,0,\nColorMethod: 5\nDifferences: 3\n")->colouring.layers[0].density *
                    1024,
                2.828, 1e-3);
}

static void another_formulas_palette_can_be_used(void **state)
{
    (void)state;
    const char *path = scratch_file("ship.kfr", "Re: 0\nIm: 0\nFractalType: 42\nColors: 1,2,3,\n");
    assert_file_refused(path, NULL, "FractalType 42");
    assert_colour(load(path, NULL)->layers[0].palette.stops[0].colour, 3, 2, 1);
    assert_colour(load(SAMPLE("places.par"), "Rings")->layers[0].palette.stops[0].colour, 255, 0, 0);
}

static void par_colours_have_six_bits(void **state)
{
    (void)state;
    const Colouring *colouring = &open_file(SAMPLE("places.par"), "Spiral")->colouring;
    const PaletteStop *stops = colouring->layers[0].palette.stops;
    assert_int_equal(colouring->layers[0].palette.stop_count, 255);
    assert_colour(stops[0].colour, 255, 0, 0);
    assert_colour(stops[1].colour, 130, 0, 130);
    assert_colour(stops[2].colour, 0, 0, 255);
    assert_colour(stops[3].colour, 146, 150, 154);
    assert_colour(stops[254].colour, 162, 162, 162);
    assert_colour(colouring->interior, 130, 0, 130);
    assert_true(colouring->layers[0].mapping == MAPPING_LINEAR && colouring->layers[0].density == 1.0 / 255);
    assert_colour(open_file(SAMPLE("places.par"), "Rabbit")->colouring.layers[0].palette.stops[0].colour, 255,
                  128, 1);
}

static void the_folder_in_a_maps_name_is_ignored(void **state)
{
    (void)state;
    Error error;
    assert_ok(folder_make(scratch_path("inner"), &error), error);
    scratch_file("outer.map", "1 2 3\n");
    const char *path = scratch_file("inner/a.par", "a { reset colors=@../outer.map }");
    assert_string_equal(open_file(path, NULL)->colouring.layers[0].palette.name, palette_builtin_name(0));
}

static void map_colours_are_red_first(void **state)
{
    (void)state;
    const Palette *palette = &load(SAMPLE("three.map"), NULL)->layers[0].palette;
    assert_string_equal(palette->name, "three");
    assert_int_equal(palette->stop_count, 3);
    assert_colour(palette->stops[1].colour, 255, 128, 1);
    assert_colour(palette->stops[2].colour, 2, 64, 255);
}

static void ugr_colours_have_red_in_the_low_byte(void **state)
{
    (void)state;
    const Palette *palette = &load(SAMPLE("two.ugr"), NULL)->layers[0].palette;
    assert_true(palette->stop_count == 3 && palette->blend == BLEND_LINEAR);
    assert_colour(palette_colour(palette, 0), 3, 2, 1);
    assert_colour(palette_colour(palette, 0.25), 0, 0, 255);
    assert_colour(palette_colour(palette, 0.75), 255, 0, 0);
    palette = &load(SAMPLE("two.ugr"), "dawn")->layers[0].palette;
    assert_true(palette->stop_count == 1 && palette->blend == BLEND_SMOOTH);
    assert_colour(palette->stops[0].colour, 0, 255, 0);
}

static Srgb ggr_colour(const char *ends, int shape, int mode, double position)
{
    char text[100];
    snprintf(text, sizeof text, "GIMP Gradient\n1\n0 0.5 1 %s %d %d\n", ends, shape, mode);
    return palette_colour(&open_text(text)->colouring.layers[0].palette, position);
}

static void ggr_follows_middles_shapes_and_hues(void **state)
{
    (void)state;
    const Palette *palette = &load(SAMPLE("halves.ggr"), NULL)->layers[0].palette;
    assert_string_equal(palette->name, "Halves");
    assert_colour(palette_colour(palette, 0), 255, 0, 0);
    assert_colour(palette_colour(palette, 0.125), 128, 0, 128);
    assert_colour(palette_colour(palette, 0.75), 0, 255, 0);
    assert_colour(ggr_colour("1 0 0 1 0 0 1 1", 0, 2, 0.5), 255, 0, 255);
    assert_colour(ggr_colour("1 0 0 1 1 0 0 1", 0, 1, 0.5), 0, 255, 255);
    static const int at_a_quarter[] = {64, 64, 37, 169, 8, 0};
    for (int shape = 0; shape < 6; shape++)
        assert_int_equal(ggr_colour("0 0 0 1 1 1 1 1", shape, 0, 0.25).r, at_a_quarter[shape]);
}

static void a_palette_leaves_the_view_alone(void **state)
{
    (void)state;
    static const char *const paths[] = {SAMPLE("three.map"), SAMPLE("two.ugr"), SAMPLE("halves.ggr")};
    static const char *const pasted[] = {"Colors: 9,8,7,\n", "x {\ngradient:\nindex=0 color=591879\n}",
                                         "7 8 9\n1 1 1\n2 2 2\n3 3 3\n4 4 4\n5 5 5\n6 6 6\n0 0 0\n"};
    Error error;
    Location *location = open_file(SAMPLE("spiral.xpf"), NULL);
    location->colouring.fit.base = 5;
    for (int i = 0; i < 3; i++) {
        assert_true(palette_file_has_extension(paths[i]));
        assert_ok(location_load(location, paths[i], NULL, &error), error);
        assert_true(
            palette_equal(&location->colouring.layers[0].palette, &load(paths[i], NULL)->layers[0].palette));
        assert_ok(location_from_text(location, pasted[i], &error), error);
        assert_colour(location->colouring.layers[0].palette.stops[0].colour, 7, 8, 9);
    }
    assert_centre(location, SPIRAL_RE, SPIRAL_IM);
    assert_int_equal(location->colouring.fit.base, 5);

    assert_ok(location_from_text(location, "Re: 0\nIm: 1\nZoom: 2\n", &error), error);
    assert_colour(location->colouring.layers[0].palette.stops[0].colour, 7, 8, 9);
    assert_int_equal(location->colouring.fit.base, 0);
}

static void saved_palettes_open_again(void **state)
{
    (void)state;
    Error error;
    Colouring saved = *load(SAMPLE("two.ugr"), NULL);
    saved.layers[0].density = 3;
    assert_ok(palette_file_save(&saved, scratch_path("a.kfp"), &error), error);
    assert_true(colouring_equal(load(scratch_path("a.kfp"), NULL), &saved));
    assert_ok(palette_file_save(&saved, scratch_path("a.map"), &error), error);
    const Palette *palette = &load(scratch_path("a.map"), NULL)->layers[0].palette;
    assert_int_equal(palette->stop_count, 256);
    assert_colour(palette->stops[64].colour, 0, 0, 255);
    assert_false(palette_file_save(&saved, scratch_path("a.ugr"), &error));
}

static void damaged_palettes_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a.kfp", "Colors: 1,2,3,4,5,\n", "line 1: Colors"},
        {"a.kfp", "Colors: 1,2,300,\n", "'300'"},
        {"a.kfp", "Re: 0\nIm: 0\n", "no palette"},
        {"a.map", "1 2 3\n4 5\n", "line 2"},
        {"a.map", "1 2 3\n4 5 0.5\n", "line 2"},
        {"a.ugr", "a {\ngradient:\nindex=x color=1\n}", "line 3: index"},
        {"a.ggr", "GIMP Gradient\n2\n0 0.5 1 0 0 0 1 1 1 1 1 0 0\n", "more than the file holds"},
        {"a.par", "a { reset colors=000<300>zzz }", "colors"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++)
        assert_file_refused(scratch_file(cases[i][0], cases[i][1]), NULL, cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kfr_colours_are_blue_first),
        cmocka_unit_test(another_formulas_palette_can_be_used),
        cmocka_unit_test(par_colours_have_six_bits),
        cmocka_unit_test(the_folder_in_a_maps_name_is_ignored),
        cmocka_unit_test(map_colours_are_red_first),
        cmocka_unit_test(ugr_colours_have_red_in_the_low_byte),
        cmocka_unit_test(ggr_follows_middles_shapes_and_hues),
        cmocka_unit_test(a_palette_leaves_the_view_alone),
        cmocka_unit_test(saved_palettes_open_again),
        cmocka_unit_test(damaged_palettes_are_refused),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
