// A temporary folder for a test program: pass the two fixtures to cmocka_run_group_tests.
#pragma once

#include "render/base/file.h"

int scratch_setup(void **state);
int scratch_teardown(void **state); // removes the folder and all in it

const char *scratch_folder(void);

// The path of `name` in the folder. It stays valid for the next seven calls.
const char *scratch_path(const char *name);

// Writes `text` to that path and returns it.
const char *scratch_file(const char *name, const char *text);

// How many entries a folder holds, to show that nothing was left behind.
int count_folder_entries(const char *path);
