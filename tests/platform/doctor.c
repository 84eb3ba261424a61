// `mandelscope doctor` as a user runs it.
#include "app/commands/doctor/pictures.h"
#include "tests/check.h"
#include "tests/scratch.h"

#include <stdlib.h>
#include <string.h>

static Error error;
static char printed[16384];

static bool run_doctor(const char *video_driver, const char *path)
{
    assert_int_equal(SDL_setenv("SDL_VIDEODRIVER", video_driver, true), 0);
    Child *child =
        child_start((const char *const[]){PROGRAM, "doctor", "-o", path, NULL}, CHILD_OUTPUT, &error);
    assert_ok(child, error);
    printed[child_read(child, printed, sizeof printed - 1)] = '\0';
    return child_finish(child, &error);
}

// Both the file and the output hold the text.
static void assert_reported(const char *path, const char *text)
{
    size_t size = 0;
    char *report = file_read(path, sizeof printed, &size, &error);
    assert_ok(report, error);
    bool holds = report && strstr(report, text) && strstr(printed, text);
    free(report);
    if (!holds)
        fail_msg("no '%s' in %s", text, printed);
}

static void with_no_display_it_checks_the_rest(void **state)
{
    (void)state;
    const char *path = scratch_path("report.txt");
    assert_ok(run_doctor("dummy", path), error);
    const char *const texts[] = {MANDELSCOPE_VERSION,
                                 "ok        FP32 on the CPU",
                                 "ok        2xFP32 on the CPU",
                                 "ok        FP64 on the CPU",
                                 "ok        the CPU's steps",
                                 "ok        the CPU's run",
                                 "no window: ",
                                 "the CPU, at ",
                                 " 0 failed"};
    for (size_t i = 0; i < SDL_arraysize(texts); i++)
        assert_reported(path, texts[i]);
    assert_int_equal(count_folder_entries(scratch_folder()), 1);
}

static void with_a_display_it_names_the_renderer_and_the_route(void **state)
{
    (void)state;
    const char *path = scratch_path("report.txt");
#if defined(_WIN32)
    assert_ok(run_doctor("windows", path), error);
#else
    assert_ok(run_doctor("offscreen", path), error);
#endif
    if (strstr(printed, "no window: "))
        skip();
    assert_reported(path, "OpenGL renderer: ");
    assert_reported(path, "route: ");
    assert_reported(path, "ok        the window's picture");
}

static void a_report_that_cannot_be_written_is_refused_at_once(void **state)
{
    (void)state;
    assert_false(run_doctor("dummy", scratch_path("missing/report.txt")));
    assert_non_null(strstr(error.text, "report.txt"));
    assert_string_equal(printed, "");
}

static void pictures_may_differ_only_by_rounding(void **state)
{
    (void)state;
    const uint8_t expected[4] = {10, 20, 30, 40}, rounded[4] = {10, 21, 30, 40}, wrong[4] = {10, 20, 0, 40};
    const uint8_t blank[4] = {0};
    assert_ok(pictures_agree(rounded, expected, sizeof expected, &error), error);
    assert_false(pictures_agree(wrong, expected, sizeof expected, &error));
    assert_false(pictures_agree(blank, blank, sizeof blank, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_display_it_checks_the_rest),
        cmocka_unit_test(with_a_display_it_names_the_renderer_and_the_route),
        cmocka_unit_test(a_report_that_cannot_be_written_is_refused_at_once),
        cmocka_unit_test(pictures_may_differ_only_by_rounding),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
