// The part of child_finish that both platforms share.
#pragma once

#include "render/base/error.h"

#include <stdio.h>

// Fills `error` with how the program ended, such as "exit code 1", and the end of what it wrote to `log`.
// Returns false.
bool child_failure(const char *program, const char *how, int code, FILE *log, Error *error);
