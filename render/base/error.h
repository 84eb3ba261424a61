// How the library reports failure: a function returns false or NULL and fills the caller's Error.
#pragma once

#include <SDL_stdinc.h>
#include <stdbool.h>

typedef enum ErrorKind {
    ERROR_NONE,
    ERROR_RUNNING,   // the machine let us down: exit code 1
    ERROR_BAD_INPUT, // the request is at fault: exit code 2
    ERROR_CANCELLED,
} ErrorKind;

typedef struct Error {
    ErrorKind kind;
    char text[512]; // one line that names the cause, with no full stop
} Error;

// Fills `error` and returns false, for `return error_set(...)`.
bool error_set(Error *error, ErrorKind kind, const char *format, ...) SDL_PRINTF_VARARG_FUNC(3);

// The same for a failed allocation of `what`.
bool error_no_memory(Error *error, const char *what);
