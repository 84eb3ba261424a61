// Other explorers' locations. A matrix is given as xx, xy, yx, yy: its columns are where "right" and "up"
// point.
#include "render/view/formula_text.h"
#include "tests/formats/reading.h"

#include <stdlib.h>

#define KFR "Re: 0.25\nIm: 0.5\nZoom: 8\n"
#define FDN "app=Fractadyne\ncenter_re=0\ncenter_im=0\nzoom=1\n"
#define F3 "location.real = \"0.25\"\n"

static void one_place_reads_alike_from_each_format(void **state)
{
    (void)state;
    static const char *const paths[] = {SAMPLE("spiral.kfr"), SAMPLE("spiral.f3.toml"), SAMPLE("places.par"),
                                        SAMPLE("spiral.xpf"), SAMPLE("spiral.toml"),    SAMPLE("spiral.fdn"),
                                        SAMPLE("places.upr")};
    for (size_t i = 0; i < 2 * SDL_arraysize(paths); i++) {
        char *text = read_whole(paths[i / 2]);
        Location *location = i % 2 ? open_text(text) : open_file(paths[i / 2], NULL);
        free(text);
        assert_centre(location, SPIRAL_RE, SPIRAL_IM);
        assert_zoom(location, "1e14");
        assert_int_equal(location->limit, 1000000);
        assert_false(location->view.is_julia);
    }
}

static void kfr_orientation(void **state)
{
    (void)state;
    assert_matrix(open_text(KFR), 1, 0, 0, -1);
    assert_matrix(open_text(KFR "ImagPointsUp: 1\n"), 1, 0, 0, 1);
    // Turned counter-clockwise, the picture has Re pointing up.
    assert_matrix(open_text(KFR "RotateAngle: 90\n"), 0, 1, 1, 0);
    assert_matrix(open_text(KFR "RotateAngle: 90\nImagPointsUp: 1\n"), 0, 1, -1, 0);
    assert_matrix(open_text(KFR "StretchAmount: 1\nStretchAngle: 45\n"), 1.25, -0.75, 0.75, -1.25);
    assert_matrix(open_text(KFR "StretchAmount: 1\nStretchAngle: 45\nImagPointsUp: 1\n"), 1.25, -0.75, -0.75,
                  1.25);
    assert_matrix(open_text(KFR "StretchAmount: 1\nRotateAngle: 90\n"), 0, 2, 0.5, 0);
    assert_matrix(open_text(KFR "Rotate: 1.5707963267949\nRatio: 720\n"), 0, -1, -0.5, 0);
    assert_matrix(open_text(KFR "Rotate: 1\nRatio: 720\nRotateAngle: 0\n"), 1, 0, 0, -1);
}

static void kfr_settings(void **state)
{
    (void)state;
    Location *location = open_file(SAMPLE("spiral.kfr"), NULL);
    assert_int_equal(location->period, 998);
    assert_near(location->escape_radius, 10000, 0);
    assert_near(open_text(KFR "SmoothMethod: 0\nBailoutRadiusPreset: 1\n")->escape_radius, 2, 0);
    assert_near(open_text(KFR "BailoutRadiusPreset: 3\nBailoutRadiusCustom: 1e30\n")->escape_radius, 1e9, 0);
    assert_int_equal(open_text(KFR "Period: \n")->limit, LOCATION_AUTOMATIC_LIMIT);
    assert_centre(open_text(KFR "real: 1\nimag: 1\n"), "0.25", "0.5");
    assert_centre(open_text("Power: 2\nFractalType: 0\n"), "-0.5", "0");
}

static void f3_orientation_and_defaults(void **state)
{
    (void)state;
    Location *location = open_text(F3);
    assert_centre(location, "0.25", "0");
    assert_zoom(location, "1");
    assert_matrix(location, 1, 0, 0, 1);
    assert_true(location->limit == 1024 && location->escape_radius == 625);
    assert_matrix(open_text(F3 "transform.reflect = true\n"), 1, 0, 0, -1);
    assert_matrix(open_text(F3 "transform.rotate = 90.0\n"), 0, -1, 1, 0);
    assert_matrix(open_text(F3 "[transform]\nrotate = 90\nstretch_amount = 100\n"), 0, -0.5, 2, 0);
    assert_matrix(open_text(F3 "[transform]\nrotate = 90\nstretch_amount = 100\nreflect = true\n"), 0, -0.5,
                  -2, 0);

    Matrix m = open_file(SAMPLE("spiral.kfr"), NULL)->view.matrix;
    location = open_file(SAMPLE("spiral.f3.toml"), NULL);
    assert_matrix(location, m.xx, m.xy, m.yx, m.yy);
    assert_int_equal(location->period, 998);
    assert_int_equal(open_text(F3 "[reference]\nreal = \"1\"\nperiod = 3\n")->period, 0);
}

static void par_orientation(void **state)
{
    (void)state;
    Location *location = open_text("a { reset type=mandel }");
    assert_centre(location, "-0.5", "0");
    assert_zoom(location, "1.3333333333333333");
    assert_matrix(location, 1, 0, 0, 1);
    assert_int_equal(location->limit, 150);
    assert_matrix(open_text("center-mag=0/0/1/1/90"), 0, 1, -1, 0);
    assert_matrix(open_text("center-mag=0/0/1/-2"), -0.5, 0, 0, 1);
    assert_matrix(open_text("center-mag=0/0/1/0/0/45"), 1, 1, 0, 1);
    assert_zoom(open_text("center-mag=0/0/5e+999"), "1e1000");

    location = open_file(SAMPLE("places.par"), "side on");
    assert_centre(location, "-0.25", "1.25");
    assert_matrix(location, 0, -1, -1, 0);
    assert_centre(open_text("corners=0.1/0.5/-0.2/0.1"), "0.3", "-0.05");
}

static void xpf_orientation(void **state)
{
    (void)state;
    Location *location = open_text("(maxiter 5) (initstate)");
    assert_centre(location, "-0.75", "0");
    assert_zoom(location, "1.6");
    assert_matrix(location, 1, 0, 0, -1);
    assert_int_equal(location->limit, 170);
    assert_matrix(open_text("(view 0 0 1 1) (angle 90)"), 0, -1, -1, 0);
    assert_zoom(open_text("(view 0 0 4 1)"), "1.3333333333333333");
}

static void julia_sets_open_as_such(void **state)
{
    (void)state;
    Location *location = open_file(SAMPLE("places.par"), "Rabbit");
    assert_julia(location, "-0.123", "0.745");
    assert_centre(location, "0", "0");
    assert_julia(open_text("(initstate)(juliaseed -1 0.25)(julia #t)"), "-1", "0.25");
}

static void a_negative_magnification_turns_the_view_half_round(void **state)
{
    (void)state;
    const Location *location = open_text("a { reset center-mag=-0.5/0.2/-1 }");
    assert_matrix(location, -1, 0, 0, -1);
    assert_zoom(location, "2");
}

static void rust_fractal_draws_im_downward_and_has_a_palette(void **state)
{
    (void)state;
    assert_matrix(open_text("real = \"0\"\nimag = \"1\"\nzoom = \"2\"\n"), 1, 0, 0, -1);
    const Palette *palette = &open_file(SAMPLE("spiral.toml"), NULL)->colouring.layers[0].palette;
    assert_int_equal(palette->stop_count, 2);
    assert_colour(palette->stops[1].colour, 0, 0, 255);
    assert_file_refused(scratch_file("a.toml", "real = \"0\"\n"), NULL, "imag is missing");
    assert_file_refused(scratch_file("a.toml", "palette = [1, 2]\n"), NULL, "middle of a colour");
}

static void fractadyne_names_its_formula(void **state)
{
    (void)state;
    const Location *location = open_text(
        FDN "fractal=Multibrot 3\njulia=1\njulia_c_re=0.5\njulia_c_im=-1\nauto_iter=1\nmax_iter=9\n");
    assert_julia(location, "0.5", "-1");
    assert_string_equal(line_text(&location->view.formula.lines[0]).text, "store sqr mul add");
    assert_true(location->limit == LOCATION_AUTOMATIC_LIMIT);
    assert_text_refused(FDN "fractal=Phoenix\n", "Phoenix");
    assert_text_refused(FDN "julia=1\n", "julia_c_re is missing");
}

static void ultra_fractal_gives_a_view_and_its_colours(void **state)
{
    (void)state;
    const Location *location = open_file(SAMPLE("places.upr"), NULL);
    assert_true(location->escape_radius == 10 && location->colouring.layers[0].mapping == MAPPING_ROOT);
    assert_colour(location->colouring.layers[0].palette.stops[1].colour, 0, 0, 255);
    assert_colour(location->colouring.interior, 255, 0, 0);
    assert_file_refused(SAMPLE("places.upr"), "Rings", "Ultra Fractal's 'Newton'");

    location = open_file(SAMPLE("places.upr"), "Packed");
    assert_julia(location, "-1", "0.25");
    assert_zoom(location, "4");
    assert_string_equal(line_text(&location->view.formula.lines[0]).text, "store sqr mul add");
    assert_file_refused(scratch_file("a.upr", "a {\n::ABCDEFGHIJ\n}\n"), NULL, "damaged");
}

static void entries_are_picked_by_name(void **state)
{
    (void)state;
    assert_int_equal(open_file(SAMPLE("places.par"), "SIDE")->limit, 500);
    assert_file_refused(SAMPLE("places.par"), "Rings", "line 3: the formula is type=newton");
    assert_file_refused(SAMPLE("places.par"), "Nowhere", "it has Rings, Spiral, Side on");
    assert_file_refused(SAMPLE("spiral.kfr"), "Spiral", "entries");
}

static void damaged_files_are_refused(void **state)
{
    (void)state;
    assert_text_refused("a {\n reset center-mag=0.1/0.2/3", "closing brace");
    assert_text_refused("(initstate)\n(view 0.1 0.2 3 3", "line 2: view");
    assert_text_refused("location.real = \"0.1", "line 1");
    assert_text_refused("a { type=mandel cente r-mag=0/0/1 }", "'cente' is not key=value");
    assert_text_refused("corners=0/1/0/1/5", "third corner");
    assert_text_refused("corners=0/1/1/1", "flattens");
    assert_text_refused(KFR "Ratio: 0\n", "line 4: Ratio");
    assert_text_refused(KFR "StretchAmount: 2000\n", "line 4: StretchAmount");
    assert_text_refused(KFR "MandelscopeTransform: 1, 2, 2, 4, 8\n", "flattens");
    assert_text_refused("", "not a location");
    assert_file_refused(scratch_file("other.toml", "[package]\nname = \"x\"\n"), NULL, "not a Fraktaler 3");
    assert_file_refused(scratch_path("absent.kfr"), NULL, "absent.kfr");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_place_reads_alike_from_each_format),
        cmocka_unit_test(kfr_orientation),
        cmocka_unit_test(kfr_settings),
        cmocka_unit_test(f3_orientation_and_defaults),
        cmocka_unit_test(par_orientation),
        cmocka_unit_test(xpf_orientation),
        cmocka_unit_test(julia_sets_open_as_such),
        cmocka_unit_test(a_negative_magnification_turns_the_view_half_round),
        cmocka_unit_test(rust_fractal_draws_im_downward_and_has_a_palette),
        cmocka_unit_test(fractadyne_names_its_formula),
        cmocka_unit_test(ultra_fractal_gives_a_view_and_its_colours),
        cmocka_unit_test(entries_are_picked_by_name),
        cmocka_unit_test(damaged_files_are_refused),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
