// The real program's window, ended by signals.
#include "render/formats/location.h"
#include "tests/check.h"
#include "tests/panels/x_server.h"
#include "tests/scratch.h"
#include "tests/window/program.h"

#include <stdlib.h>
#include <string.h>

enum { SKIP = 77 };

static Program program;
static Error error;

static bool exists(const void *name)
{
    return platform_path_facts(scratch_path(name)).kind != PATH_MISSING;
}

static bool has_entries(const void *name)
{
    return exists(name) && count_folder_entries(scratch_path(name)) > 0;
}

static int teardown(void **state)
{
    program_kill(&program);
    return scratch_teardown(state);
}

static void assert_ends_with_palette(const char *signal, int palette)
{
    assert_ok(program_signal(&program, signal, &error) && program_finish(&program, &error), error);
    Location last;
    location_init(&last);
    assert_ok(location_load(&last, scratch_path("settings/last-view.kfr"), NULL, &error), error);
    assert_near(magnitude_to_double(last.view.zoom), 8, 0);
    assert_string_equal(last.colouring.layers[0].palette.name, palette_builtin_name(palette));
    location_clear(&last);
}

// While the colours cycle the view is saved only every ten seconds, so the palette is new to the disk.
static void a_signal_closes_a_busy_window_and_keeps_the_view(void **state)
{
    static const char *const signals[] = {"HUP", "TERM", "INT"};
    for (size_t i = 0; i < SDL_arraysize(signals); i++) {
        assert_ok(program_start(&program, PROGRAM, "--size 200x150 --devices cpu --zoom 8", &error), error);
        // Keys that wait for the first frame would get the modifiers that are down by then.
        assert_true(program_wait_until(&program, exists, "settings/last-view.kfr"));
        x_server_send("key y p ctrl+d");
        assert_true(program_wait_until(&program, has_entries, "settings/bookmarks"));
        assert_ends_with_palette(signals[i], 1);
        assert_int_equal(scratch_teardown(state) + scratch_setup(state), 0);
    }
}

static void a_signal_wakes_an_idle_window(void **state)
{
    (void)state;
    assert_ok(folder_make(scratch_path("settings"), &error), error);
    scratch_file("settings/settings.txt", "MandelscopeSettings: 1\nGreeted: 1\n"); // so no message is fading
    assert_ok(program_start(&program, PROGRAM, "--size 64x64 --devices cpu --zoom 8 --samples 1", &error),
              error);
    assert_true(program_wait_until(&program, exists, "settings/last-view.kfr"));
    x_server_send("sleep 0.5");
    assert_ends_with_palette("HUP", 0);
}

static void a_tour_is_read_once_and_the_unsaved_one_is_kept(void **state)
{
    (void)state;
    assert_ok(folder_make(scratch_path("settings"), &error), error);
    scratch_file("settings/last.tour.toml", "[[keyframe]]\nzoom = 2\n");
    char arguments[PATH_CAPACITY + 64];
    SDL_snprintf(arguments, sizeof arguments, "%s --size 64x64 --devices cpu --samples 1",
                 scratch_file("a.tour.toml", "novelty = 1\n[[keyframe]]\nzoom = 8\n"));
    assert_ok(program_start(&program, PROGRAM, arguments, &error), error);
    assert_true(program_wait_until(&program, has_entries, "settings/unsaved-tours"));
    assert_ends_with_palette("HUP", 0);
    char *messages = program_messages(&error);
    assert_ok(messages, error);
    const char *notice = strstr(messages, "left out: novelty");
    assert_true(notice && !strstr(notice + 1, "left out"));
    free(messages);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_signal_closes_a_busy_window_and_keeps_the_view, scratch_setup,
                                        teardown),
        cmocka_unit_test_setup_teardown(a_signal_wakes_an_idle_window, scratch_setup, teardown),
        cmocka_unit_test_setup_teardown(a_tour_is_read_once_and_the_unsaved_one_is_kept, scratch_setup,
                                        teardown),
    };
    Child *server = x_server_start();
    if (!server) {
        print_message("skipped: needs Xvfb and xdotool\n");
        return SKIP;
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    child_kill(server);
    return failures;
}
