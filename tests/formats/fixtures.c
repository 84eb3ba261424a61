// Files that released versions saved. They must open for ever: add to them, and never rewrite one.
#include "render/base/log.h"
#include "render/tour/tour.h"
#include "render/view/formula_text.h"
#include "tests/export/support.h"
#include "tests/formats/reading.h"

#define FROM_0_1(name) SOURCE_DIR "/tests/formats/fixtures/0.1.0/" name
#define FROM_0_2(name) SOURCE_DIR "/tests/formats/fixtures/0.2.0/" name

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

static void assert_view_of_0_2(const Location *location, bool has_seed)
{
    const View *view = &location->view;
    assert_centre(location, "-0.75", "0.25");
    assert_zoom(location, "4");
    assert_matrix(location, sqrt(0.75), 0.5, -0.5, sqrt(0.75));
    assert_true(location->limit == 300 && location->escape_radius == 1000 && view->formula.line_count == 2);
    assert_string_equal(line_text(&view->formula.lines[0]).text, "sqr add");
    assert_string_equal(line_text(&view->formula.lines[1]).text, "absx absy sqr add");
    assert_true(!has_seed || (view->seed_re == 0.125 && view->seed_im == -0.0625));
}

static void assert_colours_of_0_2(const Colouring *colouring)
{
    const Layer *layers = colouring->layers;
    assert_true(colouring->layer_count == 3 && layers[0].phase == 0.5);
    assert_colour(palette_colour(&layers[0].palette, 0.5), 255, 128, 0);
    assert_true(layers[1].source == SOURCE_STRIPES && layers[1].blend_mode == BLEND_MODE_OVERLAY &&
                layers[1].opacity == 0.75);
    assert_string_equal(layers[1].palette.name, "Grey");
    assert_true(layers[2].source == SOURCE_TRAP_CIRCLE && layers[2].blend_mode == BLEND_MODE_MULTIPLY &&
                layers[2].uses_waves);
    assert_true(layers[2].wave_count == 2 && layers[2].waves[0].length == 2 &&
                layers[2].waves[1].level == 0.5);
    assert_true(colouring->stripes == 7 && colouring->trap_x == 0.5 && colouring->trap_y == -0.25 &&
                colouring->trap_radius == 1.5);
    assert_true(colouring->outline_has_colour && colouring->shine == 0.25 && colouring->gloss == 40);
    assert_colour(colouring->outline_colour, 1, 2, 3);
    assert_true(colouring->hue == 15 && colouring->saturation == 1.25 && colouring->contrast == 1.5 &&
                colouring->gamma == 0.75);
}

static void assert_fractint_of_0_2(const Location *location)
{
    const Layer *layer = &location->colouring.layers[0];
    assert_true(location->escape_radius == 2 && layer->flat && layer->palette.blend == BLEND_STEPS);
    assert_true(layer->has_first_count && layer->first_count == 21 && layer->final_re && layer->final_im);
}

static void locations_of_0_2(void **state)
{
    (void)state;
    static const char *const paths[] = {FROM_0_2("location.kfr"), FROM_0_2("picture.png"),
                                        FROM_0_2("picture.jpg"), FROM_0_2("raw.exr")};
    for (size_t i = 0; i < SDL_arraysize(paths) - !MANDELSCOPE_EXR; i++) {
        const Location *location = open_file(paths[i], NULL);
        assert_view_of_0_2(location, true);
        assert_colours_of_0_2(&location->colouring);
        assert_int_equal(colouring_is_fitted(&location->colouring), i > 0);
    }
    assert_view_of_0_2(open_file(FROM_0_2("location.f3.toml"), NULL), false);
    assert_colours_of_0_2(&open_file(FROM_0_2("look.kfp"), NULL)->colouring);
    assert_fractint_of_0_2(open_file(FROM_0_2("fractint.kfr"), NULL));
}

static void the_channels_of_0_2_give_its_picture(void **state)
{
    (void)state;
    if (!MANDELSCOPE_EXR)
        skip();
    ExportRequest request = request_for(open_file(FROM_0_2("raw.exr"), NULL), "again.png", 1, 1, "cpu");
    request.raw_path = FROM_0_2("raw.exr");
    make_still(&request);
    assert_near(png_difference(request.path, FROM_0_2("picture.png")), 0, 1);
}

static void tour_of_0_2(void **state)
{
    (void)state;
    Tour tour = {0};
    Error error;
    assert_ok(tour_load(&tour, FROM_0_2("film.tour.toml"), &error), error);
    assert_true(tour.count == 2 && tour.pace == PACE_EVEN && tour.shutter == 0.5 && tour.shows_depth);
    assert_true(tour.fade_in == 1.5 && tour.fade_out == 2 && tour.fits_audio);
    assert_holds(tour.audio, "song.ogg");
    assert_fractint_of_0_2(&tour.keyframes[0].location);
    const Keyframe *last = &tour.keyframes[1];
    assert_view_of_0_2(&last->location, true);
    assert_colours_of_0_2(&last->location.colouring);
    assert_string_equal(last->name, "Hybrid");
    assert_string_equal(last->caption, "Zo\xc3\xab's \"ship\"");
    assert_true(last->hold == 0.25 && last->seconds == 12.5 && last->turns == -2);
    assert_string_equal(easing_names[last->easing], "smooth");
    tour_clear(&tour);
}

// A notice would mean that something was left out.
static void count_notice(void *context, const char *text)
{
    print_error("%s\n", text);
    ++*(int *)context;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locations_of_0_1),
        cmocka_unit_test(julia_view_of_0_1),
        cmocka_unit_test(palettes_of_0_1),
        cmocka_unit_test(locations_of_0_2),
        cmocka_unit_test(the_channels_of_0_2_give_its_picture),
        cmocka_unit_test(tour_of_0_2),
    };
    static int notices;
    log_listen(count_notice, &notices);
    int failures = cmocka_run_group_tests(tests, reading_setup, reading_teardown);
    return failures + notices;
}
