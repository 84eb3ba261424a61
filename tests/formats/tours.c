#include "render/base/log.h"
#include "render/formats/text.h"
#include "render/tour/tour.h"
#include "tests/formats/reading.h"

#include <stdlib.h>
#include <string.h>

#define KEYFRAME "[[keyframe]]\n"
#define CAPTION "Zo\xc3\xab\xe2\x80\x99s \xe2\x80\x9cspiral\xe2\x80\x9d \xe2\x80\x93 1,000 \xc3\x97 deeper"

static Tour tour;
static Error error;

static int clear_tour(void **state)
{
    (void)state;
    tour_clear(&tour);
    return 0;
}

static void open_tour(const char *text)
{
    if (!tour_load(&tour, scratch_file("a.tour.toml", text), &error))
        fail_msg("%s, in:\n%.400s", error.text, text);
}

static char *saved_text(void)
{
    char *text = tour_to_text(&tour, NULL, &error);
    assert_ok(text, error);
    return text;
}

static void assert_is_the_sample(void)
{
    assert_int_equal(tour.count, 3);
    assert_true(tour.pace == PACE_AUTOMATIC && tour.shows_depth && !tour.fits_audio);
    assert_true(tour.shutter == 0.5 && tour.fade_in == 1.5 && tour.fade_out == 2);
    const Keyframe *keyframes = tour.keyframes;
    assert_string_equal(keyframes[0].name, "Start");
    assert_centre(&keyframes[0].location, "-0.75", "0.125");
    assert_true(keyframes[0].hold == 0.25 && keyframes[0].location.limit == 2000);
    assert_centre(&keyframes[1].location, SPIRAL_RE, SPIRAL_IM);
    assert_zoom(&keyframes[1].location, "1e12");
    assert_string_equal(keyframes[1].caption, CAPTION);
    assert_true(keyframes[1].easing == EASING_SMOOTH && keyframes[1].turns == -2);
    assert_near(tour_leg_seconds(&tour, 1), 12.5, 0);
    assert_julia(&keyframes[2].location, "-0.8", "0.156");
    assert_int_equal(keyframes[2].location.limit, 5000); // inherited
    assert_string_equal(keyframes[2].location.colouring.layers[0].palette.name, "Ember");
    assert_near(tour_leg_seconds(&tour, 2), log2(1e12 / 1.25) / 8, 0.1);
}

static void a_typed_tour_opens_and_survives_saving(void **state)
{
    (void)state;
    assert_ok(tour_load(&tour, SAMPLE("trip.tour.toml"), &error), error);
    assert_is_the_sample();
    Tour typed = {0};
    assert_ok(tour_copy(&typed, &tour, &error) && tour_save(&tour, scratch_path("b.tour.toml"), &error) &&
                  tour_load(&tour, scratch_path("b.tour.toml"), &error),
              error);
    assert_is_the_sample();
    for (int i = 0; i < tour.count; i++)
        assert_same_location(&tour.keyframes[i].location, &typed.keyframes[i].location);
    tour_clear(&typed);
}

static void captions_and_names_stay_as_typed(void **state)
{
    (void)state;
    const char *texts[] = {"a \"b\" \\n {c} 'd' # = 1,5", "\"\"\"", "[[keyframe]]", "\xee\x80\x80\x30",
                           CAPTION};
    open_tour(KEYFRAME);
    for (size_t i = 0; i < SDL_arraysize(texts); i++) {
        SDL_strlcpy(tour.keyframes[0].caption, texts[i], TOUR_TEXT_SIZE);
        SDL_strlcpy(tour.keyframes[0].name, texts[i], TOUR_TEXT_SIZE);
        char *text = saved_text();
        open_tour(text);
        free(text);
        assert_string_equal(tour.keyframes[0].caption, texts[i]);
        assert_string_equal(tour.keyframes[0].name, texts[i]);
    }
}

static void other_spellings_give_the_same_tour(void **state)
{
    (void)state;
    static const char *const texts[] = {
        KEYFRAME "re = \"-0.75\"\nzoom = \"1e3\"\nhold = 1.5\neasing = \"in\"\ncaption = \"Hi\"\n",
        "\xef\xbb\xbf[[keyframe]]\r\nre = '-0.75'\r\nzoom = 1000\r\nhold = 1.5\r\neasing = 'in'\r\ncaption = "
        "'Hi'",
        "[[Keyframe]]\rRe = \"-0,75\"\rZOOM = \"1E+003\"\rHold = \"1,5\"\rEasing = \"IN\"\rCaption = \" Hi "
        "\"\r",
        "My trip\n\n```toml\n  [[keyframe]]  \n re=\"\xe2\x88\x92"
        "0.75\"\n\nzoom = \"1 000\" # deep\n"
        "hold = +1.5\neasing = \xe2\x80\x9cin\xe2\x80\x9d\ncaption = \xe2\x80\x9cHi\xe2\x80\x9d\n```\n",
    };
    open_tour(texts[0]);
    char *clean = saved_text();
    for (size_t i = 1; i < SDL_arraysize(texts); i++) {
        open_tour(texts[i]);
        char *text = saved_text();
        assert_string_equal(text, clean);
        free(text);
    }
    free(clean);
    assert_true(path_is_tour("A.TOUR.TOML") && path_is_tour("trip.tour (1).toml"));
    assert_false(path_is_tour("tour.toml") || path_is_tour("a.tourist.toml") ||
                 path_is_tour("a.tour/b.toml"));
}

static void assert_refused(const char *text, const char *expected)
{
    open_tour(KEYFRAME "hold = 7\n");
    if (tour_load(&tour, scratch_file("bad.tour.toml", text), &error))
        fail_msg("it opened, where \"%s\" was expected", expected);
    assert_int_equal(error.kind, ERROR_BAD_INPUT);
    assert_holds(error.text, expected);
    assert_true(tour.count == 1 && tour.keyframes[0].hold == 7);
}

static void a_mistake_is_named_with_its_line_and_changes_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "not a tour"},
        {"mandelscope_tour = 2\n" KEYFRAME, "newer Mandelscope"},
        {"[keyframe]\nhold = 1\n", "line 2: each keyframe starts with [[keyframe]]"},
        {"blur = 2\n" KEYFRAME, "line 1: blur"},
        {"pace = \"fast\"\n" KEYFRAME, "auto"},
        {KEYFRAME "hold = -1\n", "line 2: hold"},
        {KEYFRAME "seconds = 1e6\n", "86400"},
        {KEYFRAME "seconds = nan\n", "line 2: seconds"},
        {KEYFRAME "seconds = 1\nspeed = 1\n", "line 3: speed"},
        {KEYFRAME "turns = 0.5\n", "whole number"},
        {KEYFRAME "easing = \"bounce\"\n", "cruise"},
        {KEYFRAME "re = -inf\n", "line 2: re"},
        {KEYFRAME "caption = '''\na\n'''\nzoom = \"1e6.12\"\n", "line 5: zoom"},
        {KEYFRAME "zoom = \"1e99999999\"\n", "line 2: zoom"},
        {KEYFRAME "place = \"Re: 1\"\n", "Im is missing"},
        {KEYFRAME "file = \"gone.kfr\"\n", "gone.kfr"},
        {KEYFRAME "file = \"C:\\Users\\a.kfr\"\n", "single quotes"},
        {KEYFRAME "file = \"bad.tour.toml\"\n", "line 2: file"},
        {KEYFRAME "palette = \"Mauve\"\n", "built-in palette"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
    assert_file_refused(scratch_file("trip.toml", KEYFRAME), NULL, "a tour (.tour.toml)");
}

static void the_limits_are_kept(void **state)
{
    (void)state;
    static char text[(TOUR_MAX_KEYFRAMES + 1) * sizeof KEYFRAME];
    snprintf(text, sizeof text, KEYFRAME "caption = '%0*d'", TOUR_TEXT_SIZE, 0);
    assert_refused(text, "255 bytes");
    for (size_t i = 0; i <= TOUR_MAX_KEYFRAMES; i++)
        memcpy(text + i * strlen(KEYFRAME), KEYFRAME, sizeof KEYFRAME);
    assert_refused(text, "limit of 1000");
    open_tour(text + strlen(KEYFRAME));
    assert_int_equal(tour.count, TOUR_MAX_KEYFRAMES);
    assert_null(tour_insert(&tour, 0, &tour.keyframes[0].location, &error));
}

static void keep_message(void *context, const char *text)
{
    SDL_strlcpy(context, text, sizeof error.text);
}

static void unknown_keys_are_named(void **state)
{
    (void)state;
    char said[sizeof error.text] = "";
    log_listen(keep_message, said);
    open_tour("loop = true\n" KEYFRAME "secnods = 3\n");
    log_listen(NULL, NULL);
    assert_holds(said, "loop");
    assert_holds(said, "secnods");
}

static void other_files_are_found_beside_the_tour(void **state)
{
    (void)state;
    scratch_file("place.kfr", "Re: 0.25\nIm: 0\nZoom: 8\n");
    open_tour("audio = 'my song.ogg'\n" KEYFRAME "file = 'place.kfr'\nzoom = 16\n");
    assert_centre(&tour.keyframes[0].location, "0.25", "0");
    assert_zoom(&tour.keyframes[0].location, "16");
    assert_int_equal(strncmp(tour.audio, scratch_folder(), strlen(scratch_folder())), 0);
    char *text = tour_to_text(&tour, scratch_path("b.tour.toml"), &error);
    assert_ok(text, error);
    assert_holds(text, "audio = \"my song.ogg\"\n");
    free(text);
}

#define tour_test(test) cmocka_unit_test_teardown(test, clear_tour)

int main(void)
{
    const struct CMUnitTest tests[] = {
        tour_test(a_typed_tour_opens_and_survives_saving),
        tour_test(captions_and_names_stay_as_typed),
        tour_test(other_spellings_give_the_same_tour),
        tour_test(a_mistake_is_named_with_its_line_and_changes_nothing),
        tour_test(the_limits_are_kept),
        tour_test(unknown_keys_are_named),
        tour_test(other_files_are_found_beside_the_tour),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
