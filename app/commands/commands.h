// The commands. Each has a row in the table in main.c, which checks the number of files and the presence of
// -o beforehand, and turns a failure into one line on stderr and an exit code.
#pragma once

#include "app/commands/options.h"

typedef struct ExplorerOptions ExplorerOptions;

bool command_render(const Options *options, Error *error);
bool command_video(const Options *options, Error *error);
bool command_window(const Options *options, Error *error);
bool command_find(const Options *options, Error *error);
bool command_bench(const Options *options, Error *error);
bool command_devices(const Options *options, Error *error);
bool command_doctor(const Options *options, Error *error);
bool command_info(const Options *options, Error *error);
bool command_convert(const Options *options, Error *error);

// What the options ask of the window.
ExplorerOptions explorer_options_from(const Options *options);

// Prints the location on stdout, as `info` does.
bool info_print(const Location *location, const char *more, Error *error); // `more` is lines of members
