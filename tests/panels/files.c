// What the panels store: settings, the last view, bookmarks and palettes, under damage and races.
//
// Run with the argument "writer", it stores things without end, to be raced and killed.
#include "app/explorer/history.h"
#include "app/panels/export_records.h"
#include "app/panels/gallery.h"
#include "app/panels/settings_files.h"
#include "app/panels/user_library.h"
#include "render/base/log.h"
#include "render/formats/text.h"
#include "tests/check.h"
#include "tests/scratch.h"

#include <SDL_timer.h>
#include <stdlib.h>
#include <string.h>

#define FIXTURES SOURCE_DIR "/tests/panels/fixtures/"

static const char *program;
static char folder[PATH_CAPACITY];
static char last_notice[1024];
static uint8_t thumbnail[THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT * 3] = {1, 2, 3};
static Location location;
static Error error;

static void hear(void *context, const char *text)
{
    (void)context;
    SDL_strlcpy(last_notice, text, sizeof last_notice);
}

static int fresh_folder(void **state)
{
    (void)state;
    static int serial;
    SDL_snprintf(folder, sizeof folder, "%s/settings %d", scratch_folder(), serial++);
    last_notice[0] = '\0';
    location_clear(&location);
    location_init(&location);
    return !folder_make(folder, &error) || SDL_setenv("MANDELSCOPE_SETTINGS_DIR", folder, 1);
}

static const char *stored(const char *name)
{
    static char path[PATH_CAPACITY];
    assert_ok(path_join(path, folder, name, &error), error);
    return path;
}

static void store(const char *name, const char *text)
{
    assert_ok(file_write(stored(name), text, strlen(text), &error), error);
}

static void assert_holds(const char *name, const char *text)
{
    size_t size = 0;
    char *bytes = file_read(stored(name), 1 << 20, &size, &error);
    assert_ok(bytes, error);
    assert_string_equal(bytes, text);
    free(bytes);
}

static bool change_setting(Settings before, Setting setting, int value)
{
    Settings after = before;
    after.values[setting] = value;
    return settings_save(&before, &after, &error);
}

static UserLibrary load(LibraryKind kind, int expected_count)
{
    UserLibrary library;
    assert_ok(library_load(kind, &library, &error), error);
    if (expected_count >= 0)
        assert_int_equal(library.count, expected_count);
    return library;
}

static void open_bookmark(const LibraryItem *item)
{
    char path[PATH_CAPACITY];
    assert_ok(library_path(LIBRARY_BOOKMARKS, item->file, path, &error), error);
    assert_ok(location_load(&location, path, NULL, &error), error);
}

static void two_instances_keep_each_others_settings(void **state)
{
    (void)state;
    Settings at_start = settings_load();
    assert_int_equal(at_start.values[SETTING_VIDEO_FPS], 60);
    assert_ok(change_setting(at_start, SETTING_VIDEO_FPS, 24), error);
    assert_ok(change_setting(at_start, SETTING_PICTURE_WIDTH, 123), error);
    assert_int_equal(settings_load().values[SETTING_VIDEO_FPS], 24);
    assert_int_equal(settings_load().values[SETTING_PICTURE_WIDTH], 123);
    assert_string_equal(last_notice, "");
}

static void damaged_settings_are_set_aside(void **state)
{
    (void)state;
    static const char *const texts[] = {"MandelscopeSettings: 1\nVideoFps: 24\nVideoWidth: 1x",
                                        "\xff\xfe\x01", "MandelscopeSettings: 1\nVideoFormat: 7\n", ""};
    static const char *const names[] = {"settings.txt.damaged", "settings.txt-2.damaged",
                                        "settings.txt-3.damaged", "settings.txt-4.damaged"};
    for (int i = 0; i < 4; i++) {
        store("settings.txt", texts[i]);
        assert_int_equal(settings_load().values[SETTING_VIDEO_FPS], 60);
        assert_non_null(strstr(last_notice, names[i]));
        assert_ok(change_setting(settings_load(), SETTING_VIDEO_FPS, 25), error);
    }
    for (int i = 0; i < 4; i++)
        assert_holds(names[i], texts[i]);
}

static void newer_settings_are_read_and_never_written(void **state)
{
    (void)state;
    const char *text = "MandelscopeSettings: 2\nVideoFps: 24\nVideoFormat: av1\nHologram: on\n";
    store("settings.txt", text);
    Settings settings = settings_load();
    assert_int_equal(settings.values[SETTING_VIDEO_FPS], 24);
    assert_int_equal(settings.values[SETTING_VIDEO_FORMAT], 0);
    assert_false(change_setting(settings, SETTING_VIDEO_FPS, 30));
    assert_non_null(strstr(error.text, "newer"));
    assert_holds("settings.txt", text);
}

static void a_last_view_that_cannot_be_read_is_set_aside(void **state)
{
    (void)state;
    assert_false(last_view_load(&location));
    store("last-view.kfr", "Re: 0.25\nIm: 0\nZoom: 1e6.12\n");
    assert_false(last_view_load(&location));
    store("last-view.kfr", "Re: 0.25\nIm: 0\nZoom: 2\nMandelscopeFormat: 999\n");
    assert_false(last_view_load(&location));
    location.limit = 4321;
    assert_ok(last_view_save(&location, &error), error);
    location.limit = 1;
    assert_true(last_view_load(&location));
    assert_int_equal(location.limit, 4321);
    assert_holds("last-view.kfr.damaged", "Re: 0.25\nIm: 0\nZoom: 1e6.12\n");
    assert_holds("last-view.kfr-2.damaged", "Re: 0.25\nIm: 0\nZoom: 2\nMandelscopeFormat: 999\n");
}

static void any_title_names_a_file_on_the_library(void **state)
{
    (void)state;
    static const char *const titles[][2] = {
        {"../a/b: %s?", "_.._a_b_ %s_"}, {"nul", "_nul"}, {" ", "_"}, {"Sch\xc3\xb6n", "Sch\xc3\xb6n"}};
    for (int i = 0; i < 4; i++) {
        assert_ok(library_add_bookmark(&location, thumbnail, titles[i][0], &error), error);
        UserLibrary library = load(LIBRARY_BOOKMARKS, 1);
        assert_string_equal(library.items[0].title, titles[i][1]);
        Image image;
        assert_ok(library_load_thumbnail(library.items[0].file, &image, &error), error);
        assert_memory_equal(image.rgba, "\1\2\3\xff", 4);
        free(image.rgba);
        assert_ok(library_remove(LIBRARY_BOOKMARKS, library.items[0].file, &error), error);
        library_clear(&library);
    }
    assert_int_equal(count_folder_entries(stored("bookmarks/removed")), 4);
}

static void no_bookmark_replaces_another(void **state)
{
    (void)state;
    static const char *const titles[] = {"Same", "Same", "Other"};
    for (int i = 0; i < 3; i++) {
        location.limit = 100u << i;
        assert_ok(library_add_bookmark(&location, thumbnail, titles[i], &error), error);
    }
    assert_ok(library_rename(LIBRARY_BOOKMARKS, "Other.png", "Same", &error), error);
    UserLibrary library = load(LIBRARY_BOOKMARKS, 3);
    uint64_t sum = 0;
    for (int i = 0; i < 3; i++) {
        open_bookmark(&library.items[i]);
        sum += location.limit;
    }
    assert_int_equal(sum, 700);
    library_clear(&library);
}

static void a_damaged_bookmark_is_set_aside_and_spares_the_rest(void **state)
{
    (void)state;
    assert_ok(library_add_bookmark(&location, thumbnail, "Whole", &error), error);
    size_t size = 0;
    char *bytes = file_read(stored("bookmarks/Whole.png"), 1 << 20, &size, &error);
    assert_ok(bytes && file_write(stored("bookmarks/Cut.png"), bytes, size - 40, &error), error);
    free(bytes);
    Image image;
    assert_false(library_load_thumbnail("Cut.png", &image, &error));
    UserLibrary library = load(LIBRARY_BOOKMARKS, 1);
    assert_string_equal(library.items[0].title, "Whole");
    assert_int_equal(platform_path_facts(stored("bookmarks/Cut.png.damaged")).size, size - 40);
    assert_non_null(strstr(last_notice, "Cut"));
    library_clear(&library);
}

static void a_saved_palette_comes_back_exactly(void **state)
{
    (void)state;
    palette_insert(&location.colouring.layers[0].palette, 0.123456, (Srgb){9, 8, 7});
    assert_ok(library_add_colours(LIBRARY_PALETTES, &location.colouring, "Mine", &error), error);
    store("palettes/future.kfp", "MandelscopeFormat: 999\nColors: 1,2,3,\n");
    UserLibrary library = load(LIBRARY_PALETTES, 1);
    assert_string_equal(library.items[0].palette->name, "Mine");
    assert_true(palette_equal(library.items[0].palette, &location.colouring.layers[0].palette));
    assert_int_equal(count_folder_entries(stored("palettes")), 2);
    library_clear(&library);
}

static void an_export_record_is_its_owners_until_it_stops(void **state)
{
    (void)state;
    static ExportRecords records;
    static ExportRecord record = {.path = " a\nb: %s.png ", .width = 7, .percent = 34};
    char work_folder[PATH_CAPACITY];
    assert_ok(export_record_create(&record, &location, &error) &&
                  export_record_claim(&record, &location, work_folder, &error),
              error);
    export_records_list(&records);
    assert_true(records.count == 0 && records.some_are_running);
    assert_false(export_record_claim(&record, &location, work_folder, &error));

    record.is_running = false;
    assert_ok(export_record_save(&record, &error) && folder_make(stored("exports/newer"), &error), error);
    store("exports/newer/request.txt", "MandelscopeExport: 2\nPath: a.png");
    export_records_list(&records);
    assert_int_equal(records.count, 1);
    assert_memory_equal(&records.stopped[0], &record, sizeof record);
    assert_non_null(strstr(last_notice, "newer"));
}

static void recorded_frames_never_take_the_name_of_earlier_ones(void **state)
{
    (void)state;
    store("zoom-00000.png", "");
    store("zoom-2-00007.png", "");
    store("zoom-3-notes.png", "");
    ExportRecord record = {.kind = EXPORT_VIDEO};
    SDL_strlcpy(record.path, stored("zoom.png"), sizeof record.path);
    assert_ok(export_record_create(&record, &location, &error), error);
    assert_string_equal(record.path, stored("zoom-3.png"));
}

// Says "." after each round.
static int write_without_end(void)
{
    for (int round = 1;; round = round % 200 + 1) {
        if (!change_setting(settings_load(), SETTING_VIDEO_FPS, round) ||
            !last_view_save(&location, &error) ||
            !library_add_bookmark(&location, thumbnail, "Race", &error) || putchar('.') == EOF ||
            fflush(stdout))
            return 1;
    }
}

static void racing_and_killed_writers_damage_nothing(void **state)
{
    (void)state;
    enum { ROUNDS = 6, SAVES = 3 };
    for (int round = 0; round < ROUNDS; round++) {
        Child *writers[2];
        for (int i = 0; i < 2; i++)
            assert_ok(writers[i] =
                          child_start((const char *[]){program, "writer", NULL}, CHILD_OUTPUT, &error),
                      error);
        for (int i = 0; i < 2; i++) {
            char dots[SAVES];
            assert_int_equal(child_read(writers[i], dots, SAVES), SAVES);
        }
        UserLibrary library = load(LIBRARY_BOOKMARKS, -1);
        library_clear(&library);
        SDL_Delay((Uint32)round);
        child_kill(writers[0]);
        child_kill(writers[1]);
        settings_load();
        assert_true(last_view_load(&location));
    }
    UserLibrary library = load(LIBRARY_BOOKMARKS, -1);
    assert_true(library.count >= 2 * ROUNDS * SAVES);
    for (int i = 0; i < library.count; i++)
        open_bookmark(&library.items[i]);
    library_clear(&library);
    assert_string_equal(last_notice, "");
    assert_int_equal(platform_path_facts(stored("settings.txt.damaged")).kind, PATH_MISSING);
}

// Read from a copy, because a failure would set the file aside.
static void copy_fixture(const char *from, const char *name)
{
    char path[PATH_CAPACITY];
    size_t size = 0;
    assert_ok(path_join(path, from, name, &error), error);
    char *bytes = file_read(path, 1 << 20, &size, &error);
    assert_ok(bytes && file_write(stored(name), bytes, size, &error), error);
    free(bytes);
}

static void the_first_formats_files_still_open(void **state)
{
    (void)state;
    assert_ok(folder_make(stored("bookmarks"), &error) && folder_make(stored("palettes"), &error), error);
    static const char *const names[] = {"settings.txt", "last-view.kfr", "bookmarks/Valley.png",
                                        "palettes/Mine.kfp"};
    for (int i = 0; i < 4; i++)
        copy_fixture(FIXTURES "format-1", names[i]);
    assert_int_equal(settings_load().values[SETTING_VIDEO_FPS], 24);
    UserLibrary bookmarks = load(LIBRARY_BOOKMARKS, 1);
    open_bookmark(&bookmarks.items[0]);
    assert_near(magnitude_to_double(location.view.zoom), 80000, 1e-6);
    location.view.zoom = magnitude_make(1, 0);
    assert_true(last_view_load(&location));
    assert_near(magnitude_to_double(location.view.zoom), 80000, 1e-6);
    UserLibrary palettes = load(LIBRARY_PALETTES, 1);
    assert_true(palette_equal(palettes.items[0].palette, &location.colouring.layers[0].palette));
    assert_string_equal(last_notice, "");
    library_clear(&bookmarks);
    library_clear(&palettes);
}

// Its file has no default value.
static void assert_settings_of_0_2(void)
{
    Settings settings = settings_load();
    size_t size = 0;
    char *text = file_read(stored("settings.txt"), 1 << 20, &size, &error);
    assert_ok(text, error);
    int known = 0;
    for (int i = 0; i < SETTING_COUNT; i++) {
        char line[100];
        SDL_snprintf(line, sizeof line, "\n%s: %d\n", setting_facts[i].key, settings.values[i]);
        known += strstr(text, line) != NULL;
    }
    assert_int_equal(known, span_count(span_of(text), '\n') - 1); // all but the format's line
    free(text);
}

static void the_files_of_0_2_still_open(void **state)
{
    (void)state;
    assert_ok(folder_make(stored("bookmarks"), &error) && folder_make(stored("looks"), &error), error);
    static const char *const names[] = {"settings.txt", "last-view.kfr",        "last.tour.toml",
                                        "history.txt",  "bookmarks/Hybrid.png", "looks/Layered.kfp"};
    for (size_t i = 0; i < SDL_arraysize(names); i++)
        copy_fixture(FIXTURES "0.2.0", names[i]);
    assert_settings_of_0_2();
    Tour tour = {0};
    last_tour_load(&tour);
    assert_int_equal(tour.count, 2);
    const Location *place = &tour.keyframes[1].location;
    assert_true(place->view.formula.line_count == 2 && place->colouring.layer_count == 3);
    UserLibrary bookmarks = load(LIBRARY_BOOKMARKS, 1);
    open_bookmark(&bookmarks.items[0]);
    assert_true(view_equal(&location.view, &place->view) &&
                colouring_equal(&location.colouring, &place->colouring));
    location.view.zoom = magnitude_make(1, 0);
    assert_true(last_view_load(&location) && view_equal(&location.view, &place->view));
    History history = {0};
    char *text = history_text_load();
    assert_ok(text && history_from_text(&history, &location, text, &error), error);
    assert_true(history.back.count == 1 &&
                view_equal(&history.back.places[0]->view, &tour.keyframes[0].location.view));
    history_clear(&history);
    free(text);
    UserLibrary looks = load(LIBRARY_LOOKS, 1);
    assert_true(colouring_equal(looks.items[0].look, &place->colouring));
    assert_string_equal(last_notice, "");
    library_clear(&bookmarks);
    library_clear(&looks);
    tour_clear(&tour);
}

static void every_place_in_the_gallery_opens(void **state)
{
    (void)state;
    assert_true(gallery_count() >= 32);
    for (int i = 0; i < gallery_count(); i++) {
        GalleryPlace place = gallery_place(i);
        Image image;
        assert_true(place.title[0] && place.credit[0]);
        assert_ok(gallery_location(&place, &location, &error), error);
        assert_string_equal(location.colouring.layers[0].palette.name, place.palette);
        assert_ok(image_decode(place.thumbnail_png, place.thumbnail_size, &image, &error), error);
        assert_int_equal(image.width * THUMBNAIL_HEIGHT, image.height * THUMBNAIL_WIDTH);
        free(image.rgba);
    }
}

int main(int count, char **arguments)
{
    program = arguments[0];
    location_init(&location);
    if (count > 1 && strcmp(arguments[1], "writer") == 0)
        return write_without_end();
    log_listen(hear, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(two_instances_keep_each_others_settings, fresh_folder),
        cmocka_unit_test_setup(damaged_settings_are_set_aside, fresh_folder),
        cmocka_unit_test_setup(newer_settings_are_read_and_never_written, fresh_folder),
        cmocka_unit_test_setup(a_last_view_that_cannot_be_read_is_set_aside, fresh_folder),
        cmocka_unit_test_setup(any_title_names_a_file_on_the_library, fresh_folder),
        cmocka_unit_test_setup(no_bookmark_replaces_another, fresh_folder),
        cmocka_unit_test_setup(a_damaged_bookmark_is_set_aside_and_spares_the_rest, fresh_folder),
        cmocka_unit_test_setup(a_saved_palette_comes_back_exactly, fresh_folder),
        cmocka_unit_test_setup(an_export_record_is_its_owners_until_it_stops, fresh_folder),
        cmocka_unit_test_setup(recorded_frames_never_take_the_name_of_earlier_ones, fresh_folder),
        cmocka_unit_test_setup(racing_and_killed_writers_damage_nothing, fresh_folder),
        cmocka_unit_test_setup(the_first_formats_files_still_open, fresh_folder),
        cmocka_unit_test_setup(the_files_of_0_2_still_open, fresh_folder),
        cmocka_unit_test_setup(every_place_in_the_gallery_opens, fresh_folder),
    };
    int failures = cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
    location_clear(&location);
    return failures;
}
