// The readers that take only a file, which lies in a temporary folder here.
#include "app/explorer/history.h"
#include "app/panels/settings_files.h"
#include "render/export/work_folder.h"
#include "render/formats/text.h"
#include "tests/formats/fuzz_targets.h"
#include "tests/scratch.h"

#include <string.h>

static void remove_folder(void)
{
    scratch_teardown(NULL);
}

static void make_folder(void)
{
    require(scratch_setup(NULL) == 0 && atexit(remove_folder) == 0 &&
                SDL_setenv("MANDELSCOPE_SETTINGS_DIR", scratch_folder(), true) == 0 &&
                SDL_setenv("XDG_CONFIG_HOME", scratch_folder(), true) == 0,
            "a temporary folder", "");
}

// Unlike file_write, it does not wait for the disk.
static void put_file(const char *path, const uint8_t *data, size_t size)
{
    platform_remove(path);
    FILE *file = platform_create(path);
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "a temporary file", path);
}

static void run_settings(const uint8_t *data, size_t size)
{
    put_file(scratch_path("settings.txt"), data, size);
    Settings settings = settings_load();
    for (int i = 0; i < SETTING_COUNT; i++)
        require(settings.values[i] >= setting_facts[i].least && settings.values[i] <= setting_facts[i].most,
                "a setting keeps to its range", setting_facts[i].key);
    require(platform_remove(scratch_path("settings.txt")) ||
                platform_remove(scratch_path("settings.txt.damaged")),
            "settings are kept or set aside", "");
}

static void run_history(const uint8_t *data, size_t size)
{
    Error error;
    Builder builder = {0};
    builder_add(&builder, "MandelscopeHistory: 1\n\n[back]\n");
    builder_add_span(&builder, (Span){(const char *)data, size});
    char *text = builder_finish(&builder, &error);
    History history = {0};
    Location here;
    location_init(&here);
    require(!text || history_from_text(&history, &here, text, &error), "a bad place is only left out", "");
    history_clear(&history);
    location_clear(&here);
    free(text);
}

static void run_user_folders(const uint8_t *data, size_t size)
{
    char path[PATH_CAPACITY];
    put_file(scratch_path("user-dirs.dirs"), data, size);
    if (platform_user_folder(FOLDER_PICTURES, path))
        require(strcmp(path_name(path), "Mandelscope") == 0, "the folder's name is whole", path);
}

static void run_part(const uint8_t *data, size_t size)
{
    WorkFolder folder = {0};
    Piece pieces[2] = {0};
    char path[PATH_CAPACITY];
    Error error = {0};
    SDL_strlcpy(folder.path, scratch_folder(), sizeof folder.path);
    require(work_folder_part_path(&folder, 0, path, &error), "a part has a name", error.text);
    put_file(path, data, size);
    if (work_folder_load(&folder, 0, pieces, SDL_arraysize(pieces), &error))
        require(pieces[0].size + pieces[1].size < size, "pieces come from the file", "");
    free(pieces[0].bytes);
    free(pieces[1].bytes);
}

void fuzz_stored(const uint8_t *data, size_t size)
{
    if (!*scratch_folder())
        make_folder();
    run_settings(data, size);
    run_history(data, size);
    run_user_folders(data, size);
    run_part(data, size);
}
