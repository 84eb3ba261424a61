// `render A B C -o FOLDER/`.
#pragma once

#include "app/commands/options.h"

bool render_wants_folder(const Options *options);

// Calls `render_one` with the options for each file. One that fails does not stop the rest.
bool render_many(const Options *options, bool (*render_one)(const Options *options, Error *error),
                 Error *error);
