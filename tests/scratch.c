#include "tests/scratch.h"

#include "tests/check.h"

#include <inttypes.h>
#include <string.h>

static char folder[PATH_CAPACITY];

static bool remove_tree(const char *path);

static bool remove_entry(void *parent, const char *name)
{
    char path[PATH_CAPACITY];
    Error error;
    return path_join(path, parent, name, &error) && remove_tree(path);
}

// A link goes in the first step, so its target is never entered.
static bool remove_tree(const char *path)
{
    return platform_remove(path) ||
           (platform_list_folder(path, remove_entry, (void *)path) && platform_remove(path));
}

int scratch_setup(void **state)
{
    (void)state;
    char name[64];
    snprintf(name, sizeof name, "mandelscope-test-%" PRIu32, platform_process_id());
    Error error;
    if (!folder_for_user(FOLDER_TEMPORARY, folder, &error) || !path_join(folder, folder, name, &error))
        return -1;
    remove_tree(folder); // left by a run that crashed
    return folder_make(folder, &error) ? 0 : -1;
}

int scratch_teardown(void **state)
{
    (void)state;
    return remove_tree(folder) ? 0 : -1;
}

const char *scratch_folder(void)
{
    return folder;
}

const char *scratch_path(const char *name)
{
    static char paths[8][PATH_CAPACITY];
    static size_t calls;
    char *path = paths[calls++ % SDL_arraysize(paths)];
    Error error;
    assert_ok(path_join(path, folder, name, &error), error);
    return path;
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    Error error;
    assert_ok(file_write(path, text, strlen(text), &error), error);
    return path;
}

static bool count_entry(void *count, const char *name)
{
    (void)name;
    ++*(int *)count;
    return true;
}

int count_folder_entries(const char *path)
{
    int count = 0;
    assert_true(platform_list_folder(path, count_entry, &count));
    return count;
}
