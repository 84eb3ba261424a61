#include "render/base/embed.h"
#include "render/base/file.h"
#include "tests/check.h"
#include "tests/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

extern const EmbeddedFiles embedded_for_test;

static Error error;

static void assert_holds(const char *path, const char *expected)
{
    size_t size = 0;
    char *text = file_read(path, 1 << 20, &size, &error);
    assert_ok(text, error);
    assert_int_equal(size, strlen(expected));
    assert_string_equal(text, expected);
    free(text);
}

static void assert_bad_input(bool result, const char *words)
{
    assert_false(result);
    assert_int_equal(error.kind, ERROR_BAD_INPUT);
    assert_non_null(strstr(error.text, words));
}

static void splits_and_joins_paths(void **state)
{
    (void)state;
    assert_string_equal(path_name("a.b/c.f3.toml"), "c.f3.toml");
    assert_string_equal(path_extension("a.b/c.f3.toml"), ".toml");
    assert_string_equal(path_extension("a.b/c"), "");
    assert_true(path_has_extension("X.PNG", ".png"));
    char path[PATH_CAPACITY];
    assert_ok(path_join(path, "a/", "b", &error) && path_join(path, path, "c", &error), error);
    assert_string_equal(path, "a/b/c");
    memset(path, 'x', PATH_CAPACITY - 2);
    path[PATH_CAPACITY - 2] = '\0';
    assert_bad_input(path_join(path, path, "y", &error), "too long");
}

static void reads_up_to_the_limit(void **state)
{
    (void)state;
    static char text[200001];
    memset(text, '\n', sizeof text - 1);
    const char *path = scratch_file("long", text);
    assert_holds(path, text);
    size_t size = 0;
    free(file_read(path, sizeof text - 1, &size, &error));
    assert_int_equal(size, sizeof text - 1);
    assert_bad_input(file_read(path, sizeof text - 2, &size, &error), "too large");
    assert_holds(scratch_file("empty", ""), "");
    assert_bad_input(file_read(scratch_path("missing"), 9, &size, &error), "missing");
    assert_bad_input(file_read(scratch_folder(), 9, &size, &error), "directory");
}

static void replaces_a_file_only_with_a_whole_one(void **state)
{
    (void)state;
    assert_ok(folder_make(scratch_path("deep/er/Größe 図"), &error), error);
    const char *path = scratch_file("deep/er/Größe 図/é.txt", "old");
    Output output;
    assert_ok(output_open(&output, path, &error) && output_write(&output, "lost", 4, &error), error);
    output_discard(&output);
    assert_ok(output_open(&output, path, &error) && output_write(&output, "new", 3, &error), error);
    assert_holds(path, "old");
    assert_ok(output_commit(&output, &error), error);
    output_discard(&output);
    assert_holds(path, "new");
    assert_int_equal(count_folder_entries(scratch_path("deep/er/Größe 図")), 1);
}

static void numbers_new_files(void **state)
{
    (void)state;
    scratch_file("shot.png", "first");
    Output outputs[2];
    for (int i = 0; i < 2; i++)
        assert_ok(output_open(&outputs[i], scratch_path("shot.png"), &error), error);
    for (int i = 0; i < 2; i++)
        assert_ok(output_write(&outputs[i], &"ab"[i], 1, &error) && output_commit_new(&outputs[i], &error),
                  error);
    assert_string_equal(path_name(outputs[1].path), "shot-3.png");
    assert_holds(scratch_path("shot.png"), "first");
    assert_holds(scratch_path("shot-2.png"), "a");
    assert_holds(scratch_path("shot-3.png"), "b");

    char to[PATH_CAPACITY];
    SDL_strlcpy(to, scratch_path("shot.png"), sizeof to);
    assert_false(file_move_new(scratch_path("absent"), to, &error));
    assert_ok(file_move_new(scratch_path("shot-2.png"), to, &error), error);
    assert_holds(scratch_path("shot-4.png"), "a");
}

static void lets_another_writer_fill_an_output(void **state)
{
    (void)state;
    Output output;
    assert_ok(output_open(&output, scratch_path("film.mp4"), &error), error);
    output_hand_over(&output);
    assert_true(path_has_extension(output.aside, ".mp4"));
    assert_ok(file_write(output.aside, "frames", 6, &error) && output_commit(&output, &error), error);
    assert_holds(scratch_path("film.mp4"), "frames");
}

static void refuses_places_that_cannot_hold_a_file(void **state)
{
    (void)state;
    assert_bad_input(file_write(scratch_path("nowhere/a"), "", 0, &error), "nowhere");
    assert_bad_input(file_write(scratch_folder(), "", 0, &error), "directory");
    assert_bad_input(file_write("", "", 0, &error), "empty");
    assert_null(platform_create(scratch_file("taken", "")));
    assert_int_equal(errno, EEXIST);
    assert_false(folder_make(scratch_path("taken/below"), &error));
}

static void cleans_up_when_the_rename_fails(void **state)
{
    (void)state;
    assert_ok(folder_make(scratch_path("race"), &error), error);
    Output output;
    assert_ok(output_open(&output, scratch_path("race/a"), &error) && folder_make(output.path, &error),
              error);
    assert_false(output_commit(&output, &error));
    assert_int_equal(error.kind, ERROR_RUNNING);
    assert_int_equal(count_folder_entries(scratch_path("race")), 1);
}

static void seeks_past_four_gigabytes(void **state)
{
    (void)state;
    const uint64_t far_away = UINT64_C(1) << 32;
    FILE *file = platform_open(scratch_file("seek", "0123456789"), "r+b");
    assert_true(file && platform_seek(file, far_away + 2));
    assert_int_equal(fgetc(file), EOF); // an offset cut to 32 bits would find a digit
    assert_true(platform_seek(file, 10) && fputc('!', file) == '!');
    platform_start_flush(file);
    assert_true(platform_flush(file) && fclose(file) == 0);
    PathFacts facts = platform_path_facts(scratch_path("seek"));
    assert_int_equal(facts.size, 11);
    assert_near((double)facts.modified, (double)time(NULL), 3600);
}

static void finds_the_users_folders(void **state)
{
    (void)state;
    char path[PATH_CAPACITY];
    SDL_setenv("MANDELSCOPE_SETTINGS_DIR", scratch_path("own/settings"), 1);
    assert_ok(folder_for_user(FOLDER_SETTINGS, path, &error), error);
    assert_int_equal(platform_path_facts(scratch_path("own/settings")).kind, PATH_FOLDER);
#ifndef _WIN32
    SDL_setenv("XDG_CONFIG_HOME", scratch_folder(), 1);
    SDL_setenv("HOME", "/home/someone", 1);
    scratch_file("user-dirs.dirs", "# comment\nXDG_PICTURES_DIR=\"$HOME/Bilder\"\n");
    assert_true(platform_user_folder(FOLDER_PICTURES, path));
    assert_string_equal(path, "/home/someone/Bilder/Mandelscope");
#endif
    assert_true(platform_user_folder(FOLDER_PICTURES, path));
    assert_string_equal(path_name(path), "Mandelscope");
}

static void embeds_files_exactly(void **state)
{
    (void)state;
    const EmbeddedFile *file = &embedded_for_test.files[0];
    assert_int_equal(embedded_for_test.count, 2);
    assert_string_equal(file->name, "files.c");
    assert_string_equal(file->path, "tests/base/files.c");
    assert_int_equal(file->size, strlen(file->data));
    assert_holds(SOURCE_DIR "/tests/base/files.c", file->data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_and_joins_paths),
        cmocka_unit_test(reads_up_to_the_limit),
        cmocka_unit_test(replaces_a_file_only_with_a_whole_one),
        cmocka_unit_test(numbers_new_files),
        cmocka_unit_test(lets_another_writer_fill_an_output),
        cmocka_unit_test(refuses_places_that_cannot_hold_a_file),
        cmocka_unit_test(cleans_up_when_the_rename_fails),
        cmocka_unit_test(seeks_past_four_gigabytes),
        cmocka_unit_test(finds_the_users_folders),
        cmocka_unit_test(embeds_files_exactly),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
