#include "render/base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(Error *error, ErrorKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(error->text, sizeof error->text, format, arguments) < 0)
        SDL_strlcpy(error->text, format, sizeof error->text);
    va_end(arguments);
    error->kind = kind;
    return false;
}

bool error_no_memory(Error *error, const char *what)
{
    return error_set(error, ERROR_RUNNING, "out of memory for %s", what);
}
