// Pictures that leave the window: exports, their queue and resuming, the clipboard and the save dialog.
#include "render/base/log.h"
#include "tests/panels/session.h"

#include <string.h>

static void an_export_matches_the_window_and_esc_cancels_one(void **state)
{
    (void)state;
    char window[PATH_CAPACITY];
    SDL_strlcpy(window, driver_screenshot(explorer), sizeof window);
    keys("ctrl+e Down Return Down Down Down Return 1 Return Down Down Left");
    explorer_say(explorer, false, "Ready");
    x_server_send("key --delay 8 Return search --name Mandelscope windowunmap --sync");
    wait_for_message("Saved ");
    assert_true(SDL_GetWindowFlags(explorer->gl_window.window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN));
    assert_true(agreement_of_files(window, driver_saved_path(explorer)) > 0.99);
    x_server_send("search --name Mandelscope windowmap --sync windowfocus --sync");
    run_frames();

    keys("Home Down Down Return 9 0 0 0 0 Tab 9 0 0 0 0 Return End Up Left Return");
    wait_until(driver_window->panels->exports.job);
    keys("Escape");
    assert_non_null(driver_window->panels->exports.job);
    driver_window->panels->exports.started_ms =
        INFINITY; // however slow this machine is, it has only just begun
    keys("Escape");
    wait_for_message("The export was cancelled");
    driver_close();
    assert_int_equal(count_folder_entries(scratch_path("captures")), 2);
    assert_int_equal(count_folder_entries(scratch_path("settings/exports")), 0);
}

// Starts one that would take hours, and that has worked for a while.
static void start_long_export(void)
{
    Panels *panels = driver_window->panels;
    panels->settings.values[SETTING_PICTURE_WIDTH] = 500;
    panels->settings.values[SETTING_PICTURE_HEIGHT] = 1000000;
    assert_ok(folder_make(scratch_path("captures"), &error), error);
    export_start(panels, scratch_path("captures/long.png"), true);
    wait_until(panels->exports.job);
    panels->exports.started_ms -= 10000;
}

static void esc_and_quitting_ask_before_they_end_a_long_export(void **state)
{
    (void)state;
    Panels *panels = driver_window->panels;
    start_long_export();
    keys("ctrl+e Escape");
    assert_int_equal(panels->page, PAGE_NONE);
    keys("Escape");
    assert_int_equal(panels->page, PAGE_ASK_TO_STOP);
    keys("Right Escape");
    keys("Escape Return"); // the first answer is always to go on
    keys("ctrl+q");
    assert_int_equal(panels->page, PAGE_ASK_TO_QUIT);
    keys("Return");
    assert_int_equal(SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT}), 1);
    run_frames();
    assert_int_equal(panels->page, PAGE_ASK_TO_QUIT);
    assert_false(explorer->quitting || panels->exports.is_cancelled);

    keys("Escape Escape Right Return");
    wait_for_message("The export was stopped");
    wait_until(panels->exports.records.count == 1);
    assert_int_equal(count_folder_entries(scratch_path("captures")), 0);
    keys("ctrl+e Right Return"); // Discard
    wait_until(panels->exports.records.count == 0);
    assert_int_equal(count_folder_entries(scratch_path("settings/exports")), 0);

    start_long_export();
    keys("ctrl+q Right Return");
    assert_true(explorer->quitting);
}

static void queued_exports_follow_in_turn_and_outlast_the_window(void **state)
{
    (void)state;
    Panels *panels = driver_window->panels;
    int *values = panels->settings.values;
    start_long_export();
    panels->exports.is_print = true;
    values[SETTING_PRINT_WIDTH] = 2 * 2540;
    values[SETTING_PRINT_HEIGHT] = 2540 / 2;
    values[SETTING_PRINT_DPI] = 20;
    export_start(panels, scratch_path("captures/dropped.png"), true);
    export_start(panels, scratch_path("captures/wide.jpg"), true);
    export_drop_waiting(panels, 0);
    keys("ctrl+e");
    assert_non_null(strstr(drawn, "wide.jpg, 40 x 10"));
    keys("Escape Home");
    export_stop(panels);
    wait_for_message("Saved ");
    assert_int_equal(count_folder_entries(scratch_path("captures")), 1);
    // It shows the view that it was queued at, as wide as the window did: 4:1 within 4:3.
    Location saved;
    location_init(&saved);
    assert_ok(location_load(&saved, scratch_path("captures/wide.jpg"), NULL, &error), error);
    assert_near(magnitude_to_double(saved.view.zoom), 8 * 3, 1e-9);
    location_clear(&saved);

    panels->exports.is_print = false;
    start_long_export();
    export_start(panels, scratch_path("captures/later.png"), true);
    driver_close();
    static ExportRecords records;
    export_records_list(&records);
    assert_int_equal(records.count, 3);
    assert_string_equal(path_name(records.stopped[0].path), "later.png");
}

static void the_picture_goes_to_the_clipboard(void **state)
{
    (void)state;
    char xclip[PATH_CAPACITY];
    if (!platform_find_program("xclip", xclip) || SDL_getenv("WAYLAND_DISPLAY"))
        skip();
    keys("ctrl+shift+c");
    wait_for_message("Copied the picture");
    static char png[1 << 20];
    const char *words[] = {xclip, "-o", "-selection", "clipboard", "-t", "image/png", NULL};
    Child *child = child_start(words, CHILD_OUTPUT, &error);
    assert_ok(child, error);
    size_t size = child_read(child, png, sizeof png);
    assert_ok(child_finish(child, &error) && file_write(scratch_path("pasted.png"), png, size, &error),
              error);
    assert_true(agreement_of_files(driver_screenshot(explorer), scratch_path("pasted.png")) == 1);
    assert_int_equal(count_folder_entries(scratch_path("captures")), 1);
}

static void note_resumed(void *was_resumed, const char *text)
{
    if (strstr(text, "parts are finished"))
        SDL_AtomicSet(was_resumed, 1);
}

static bool count_part(void *count, const char *name)
{
    *(int *)count += path_has_extension(name, ".part") && !strstr(name, "mandelscope-part-");
    return true;
}

static int count_parts(const ExportRecord *record)
{
    char name[128];
    int count = 0;
    SDL_snprintf(name, sizeof name, "settings/exports/%s/parts", record->name);
    platform_list_folder(scratch_path(name), count_part, &count);
    return count;
}

static void an_export_resumes_from_its_parts_after_a_restart(void **state)
{
    (void)state;
    static SDL_atomic_t was_resumed;
    Panels *panels = driver_window->panels;
    start_long_export();
    wait_until(count_parts(&panels->exports.record) > 0);
    driver_close();
    assert_int_equal(count_folder_entries(scratch_path("captures")), 0);

    open_window();
    panels = driver_window->panels;
    wait_until(strstr(drawn, "Ctrl+E to resume"));
    log_listen(note_resumed, &was_resumed);
    keys("p ctrl+e Return"); // the window's colours are no longer the export's
    wait_until(SDL_AtomicGet(&was_resumed));
    assert_string_equal(path_name(panels->exports.record.path), "long.png");
}

// A crash leaves a record that says it is running, as another window's does.
static void a_crashed_export_is_offered_and_finishes(void **state)
{
    (void)state;
    Panels *panels = driver_window->panels;
    char window[PATH_CAPACITY];
    SDL_strlcpy(window, driver_screenshot(explorer), sizeof window);
    ExportRecord record = {.width = WIDTH, .height = HEIGHT, .samples = 1, .is_running = true};
    SDL_strlcpy(record.path, scratch_path("captures/crashed.png"), sizeof record.path);
    assert_ok(export_record_create(&record, shown, &error) && export_record_save(&record, &error), error);
    keys("p ctrl+e");
    wait_until(panels->exports.records.count == 1);
    explorer_say(explorer, false, "Ready");
    keys("Home Left Return");
    wait_for_message("Saved ");
    assert_true(agreement_of_files(window, record.path) > 0.99);
    driver_close();
    assert_int_equal(count_folder_entries(scratch_path("settings/exports")), 0);
}

// A script stands in for zenity, and accepts the path that is suggested to it.
static void the_save_dialog_starts_in_the_capture_folder(void **state)
{
    (void)state;
    const char *chmod[] = {"/bin/chmod", "+x", scratch_file("zenity", "#!/bin/sh\necho \"${5#*=}\"\n"), NULL};
    Child *child = child_start(chmod, CHILD_OUTPUT, &error);
    assert_ok(child && child_finish(child, &error), error);
    char *programs = SDL_strdup(SDL_getenv("PATH"));
    SDL_setenv("PATH", scratch_folder(), true);
    panels_act(driver_window->panels, ACTION_SAVE_LOCATION);
    wait_for_message("Saved ");
    SDL_setenv("PATH", programs, true);
    SDL_free(programs);
    assert_ptr_equal(strstr(driver_saved_path(explorer), scratch_folder()), driver_saved_path(explorer));
    assert_int_equal(platform_path_facts(driver_saved_path(explorer)).kind, PATH_FILE);
}

int run_exports_tests(void)
{
    const struct CMUnitTest tests[] = {
        panel_test(an_export_matches_the_window_and_esc_cancels_one),
        panel_test(esc_and_quitting_ask_before_they_end_a_long_export),
        panel_test(queued_exports_follow_in_turn_and_outlast_the_window),
        panel_test(the_picture_goes_to_the_clipboard),
        panel_test(an_export_resumes_from_its_parts_after_a_restart),
        panel_test(a_crashed_export_is_offered_and_finishes),
        panel_test(the_save_dialog_starts_in_the_capture_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
