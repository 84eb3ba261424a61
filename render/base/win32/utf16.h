// Windows' UTF-16 strings and error codes, as platform.h presents them.
#pragma once

#include "render/base/platform.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Both set errno when the text is malformed or does not fit.
bool widen(const char *text, wchar_t *wide, size_t capacity);
bool narrow(const wchar_t *wide, char path[PATH_CAPACITY]);

// Sets errno from GetLastError, and returns false.
bool fail_with_last_error(void);
