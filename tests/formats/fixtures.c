// Files that released versions saved. They must open for ever: add to them, and never rewrite one.
#include "tests/formats/reading.h"

#define FROM_0_1(name) SOURCE_DIR "/tests/formats/fixtures/0.1.0/" name

static void assert_view_of_0_1(const Location *location)
{
    assert_centre(location, SPIRAL_RE, SPIRAL_IM);
    assert_zoom(location, "2.5e20");
    assert_matrix(location, sqrt(0.75), 0.5, 0.5, -sqrt(0.75));
    assert_true(location->limit == 50000 && location->escape_radius == 1000 && !location->view.is_julia);
}

static void assert_colours_of_0_1(const Colouring *colouring)
{
    assert_string_equal(colouring->layers[0].palette.name, "Dusk");
    assert_true(colouring->layers[0].palette.stop_count == 3 &&
                colouring->layers[0].palette.blend == BLEND_LINEAR);
    assert_colour(palette_colour(&colouring->layers[0].palette, 0.75), 255, 0, 0);
    assert_colour(colouring->interior, 16, 32, 48);
    assert_true(colouring->layers[0].mapping == MAPPING_HISTOGRAM && colouring->layers[0].density == 3 &&
                colouring->layers[0].offset == 0.25);
    assert_true(colouring->cycle_speed == 0.5 && colouring->layers[0].flat && !colouring->dither);
    assert_true(colouring->outline == 0.5 && colouring->outline_width == 2);
    assert_true(colouring->light == 0.75 && colouring->light_depth == 20 && colouring->light_angle == 60);
}

static void locations_of_0_1(void **state)
{
    (void)state;
    static const char *const paths[] = {FROM_0_1("location.kfr"), FROM_0_1("picture.png"),
                                        FROM_0_1("raw.exr")};
    for (size_t i = 0; i < SDL_arraysize(paths) - !MANDELSCOPE_EXR; i++) {
        const Location *location = open_file(paths[i], NULL);
        assert_view_of_0_1(location);
        assert_colours_of_0_1(&location->colouring);
        assert_int_equal(location->colouring.fit.base, 8932);
    }
    assert_view_of_0_1(open_file(FROM_0_1("location.f3.toml"), NULL));
}

static void julia_view_of_0_1(void **state)
{
    (void)state;
    const Location *location = open_file(FROM_0_1("julia.kfr"), NULL);
    assert_julia(location, "-0.8", "0.156");
    assert_centre(location, "0.125", "-0.25");
    assert_zoom(location, "1e100");
    assert_matrix(location, 0.25, tan(acos(-1) / 18), 0, 1);
    assert_true(location->limit == UINT64_C(50000000000000));
}

static void palettes_of_0_1(void **state)
{
    (void)state;
    assert_colours_of_0_1(&open_file(FROM_0_1("colours.kfp"), NULL)->colouring);
    assert_colour(
        palette_colour(&open_file(FROM_0_1("colours.map"), NULL)->colouring.layers[0].palette, 0.75), 255, 0,
        0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locations_of_0_1),
        cmocka_unit_test(julia_view_of_0_1),
        cmocka_unit_test(palettes_of_0_1),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
