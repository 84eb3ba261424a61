// `mandelscope find`, as a user runs it.
#include "render/formats/location.h"
#include "tests/check.h"
#include "tests/scratch.h"

#include <string.h>

static Error error;
static char printed[4096];

#define find_near_period_4(...) run_find((const char *[]){"--re", "-0.16", "--im", "1.03", __VA_ARGS__, NULL})

static bool run_find(const char *const *words)
{
    char program[PATH_CAPACITY];
    assert_true(platform_find_program("mandelscope", program));
    const char *arguments[20] = {program, "find"};
    for (int i = 0; words[i]; i++)
        arguments[i + 2] = words[i];
    Child *child = child_start(arguments, CHILD_OUTPUT, &error);
    assert_ok(child, error);
    printed[child_read(child, printed, sizeof printed - 1)] = '\0';
    return child_finish(child, &error);
}

static void load(Location *location, const char *name)
{
    location_init(location);
    assert_ok(location_load(location, scratch_path(name), NULL, &error), error);
}

static void prints_and_saves_the_framed_view(void **state)
{
    (void)state;
    assert_ok(find_near_period_4("--zoom", "10", "-o", scratch_path("framed.kfr")), error);
    assert_non_null(strstr(printed, "\"period\": 4,"));
    assert_ok(find_near_period_4("--zoom", "10", "--halfway", "--upright", "--iterations", "77", "-o",
                                 scratch_path("half.kfr")),
              error);
    Location framed, half;
    load(&framed, "framed.kfr");
    load(&half, "half.kfr");
    assert_near(mpfr_get_d(framed.view.im, MPFR_RNDN), 1.0322471089228318, 1e-14);
    assert_int_equal(framed.period, 4);
    assert_int_equal(framed.limit, 4000);
    assert_near(framed.view.matrix.xx, 1, 0);
    assert_near(magnitude_to_double(half.view.zoom), sqrt(10 * magnitude_to_double(framed.view.zoom)), 1e-6);
    assert_int_equal(half.limit, 77);
    // Its cusp faces the main set, down and to the right; upright, the screen's right points that way.
    assert_true(half.view.matrix.xx > 0.3 && half.view.matrix.yx < -0.3);
    location_clear(&framed);
    location_clear(&half);
}

static void finds_the_periods_of_deep_locations(void **state)
{
    (void)state;
    assert_ok(run_find((const char *[]){SOURCE_DIR "/assets/gallery/11-minibrot.kfr", NULL}), error);
    assert_non_null(strstr(printed, "\"period\": 16045,"));
    assert_ok(run_find((const char *[]){SOURCE_DIR "/assets/gallery/19-deep.kfr", NULL}), error);
    assert_non_null(strstr(printed, "\"period\": 52859,"));
}

static void stops_at_any_fraction_of_the_way(void **state)
{
    (void)state;
    assert_ok(find_near_period_4("--zoom", "10", "-o", scratch_path("framed.kfr")), error);
    assert_ok(find_near_period_4("--zoom", "10", "--fraction", "0.75", "-o", scratch_path("part.kfr")),
              error);
    Location framed, part;
    load(&framed, "framed.kfr");
    load(&part, "part.kfr");
    assert_near(magnitude_log2(part.view.zoom), log2(10) / 4 + 0.75 * magnitude_log2(framed.view.zoom), 1e-9);
    location_clear(&framed);
    location_clear(&part);
}

static void lands_on_a_misiurewicz_point(void **state)
{
    (void)state;
    assert_ok(run_find((const char *[]){"--misiurewicz", "--re", "0.0001", "--im", "1.0001", "--zoom", "1e3",
                                        NULL}),
              error);
    assert_non_null(strstr(printed, "\"preperiod\": 2,"));
    assert_non_null(strstr(printed, "\"period\": 2,"));
    assert_non_null(strstr(printed, "\"re\": \"0\","));
    assert_non_null(strstr(printed, "\"im\": \"1\","));
}

static void assert_failed(bool result, const char *words)
{
    assert_false(result);
    assert_non_null(strstr(error.text, words));
    assert_string_equal(printed, "");
}

static void fails_without_touching_the_output(void **state)
{
    (void)state;
    const char *kept = scratch_file("kept.kfr", "mine");
    int entries = count_folder_entries(scratch_folder());
    assert_failed(find_near_period_4("--zoom", "1e6", "-o", kept), "code 1: mandelscope: found no minibrot");
    assert_failed(find_near_period_4("--julia", "0,1", "-o", kept), "code 2: mandelscope: a Julia set");
    assert_failed(find_near_period_4("--fraction", "75", "-o", kept), "code 2: mandelscope: --fraction");
    assert_failed(find_near_period_4("--halfway", "--fraction", "0.7"), "code 2");
    assert_failed(find_near_period_4("--halfway", "--misiurewicz"), "code 2");
    assert_failed(find_near_period_4("-o", scratch_path("a.png")), "code 2");
    assert_failed(find_near_period_4("-o", scratch_path("nowhere/a.kfr")), "code 2");
    assert_int_equal(platform_path_facts(kept).size, 4);
    assert_int_equal(count_folder_entries(scratch_folder()), entries);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_and_saves_the_framed_view),
        cmocka_unit_test(finds_the_periods_of_deep_locations),
        cmocka_unit_test(stops_at_any_fraction_of_the_way),
        cmocka_unit_test(lands_on_a_misiurewicz_point),
        cmocka_unit_test(fails_without_touching_the_output),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
