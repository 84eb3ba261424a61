#include "render/base/win32/utf16.h"

#include "render/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shlobj.h>
#include <string.h>
#include <sys/stat.h>

#define FILE_TICKS_PER_SECOND 10000000
#define SECONDS_FROM_1601_TO_1970 INT64_C(11644473600)
#define BUSY_ATTEMPTS 20
#define BUSY_PAUSE_MS 25

static uint64_t join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

PathFacts platform_path_facts(const char *path)
{
    wchar_t wide[PATH_CAPACITY], full[PATH_CAPACITY] = L"";
    WIN32_FILE_ATTRIBUTE_DATA data;
    PathFacts facts = {.kind = PATH_MISSING};
    if (!widen(path, wide, PATH_CAPACITY))
        return facts;
    if (GetFullPathNameW(wide, PATH_CAPACITY, full, NULL) > 0 && wcsncmp(full, L"\\\\.\\", 4) == 0) {
        facts.kind = PATH_OTHER; // NUL, CON or a pipe
    } else if (GetFileAttributesExW(wide, GetFileExInfoStandard, &data)) {
        uint64_t ticks = join_halves(data.ftLastWriteTime.dwHighDateTime, data.ftLastWriteTime.dwLowDateTime);
        facts.kind = data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
        facts.size = join_halves(data.nFileSizeHigh, data.nFileSizeLow);
        facts.modified = (int64_t)(ticks / FILE_TICKS_PER_SECOND) - SECONDS_FROM_1601_TO_1970;
    } else {
        fail_with_last_error();
    }
    return facts;
}

bool platform_full_path(const char *path, char full[PATH_CAPACITY])
{
    wchar_t wide[PATH_CAPACITY], found[PATH_CAPACITY];
    if (!widen(path, wide, PATH_CAPACITY))
        return false;
    DWORD length = GetFullPathNameW(wide, PATH_CAPACITY, found, NULL);
    return length > 0 && length < PATH_CAPACITY ? narrow(found, full) : fail_with_last_error();
}

// Virus scanners, the indexer and another instance's rename each hold a file for a moment. Says whether the
// failure in errno is worth another attempt, after a pause.
static bool wait_out_holder(int attempt)
{
    if (attempt == BUSY_ATTEMPTS || (errno != EACCES && errno != EBUSY))
        return false;
    Sleep(BUSY_PAUSE_MS);
    return true;
}

FILE *platform_open(const char *path, const char *mode)
{
    wchar_t wide[PATH_CAPACITY], wide_mode[8];
    if (!widen(path, wide, PATH_CAPACITY) || !widen(mode, wide_mode, SDL_arraysize(wide_mode) - 1))
        return NULL;
    SDL_wcslcat(wide_mode, L"N", SDL_arraysize(wide_mode)); // not inherited
    for (int attempt = 1;; attempt++) {
        FILE *file = _wfopen(wide, wide_mode);
        if (file || !wait_out_holder(attempt))
            return file;
    }
}

FILE *platform_create(const char *path)
{
    wchar_t wide[PATH_CAPACITY];
    if (!widen(path, wide, PATH_CAPACITY))
        return NULL;
    int descriptor =
        _wopen(wide, _O_CREAT | _O_EXCL | _O_RDWR | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    if (descriptor < 0)
        return NULL;
    FILE *file = _fdopen(descriptor, "w+b");
    if (!file)
        _close(descriptor);
    return file;
}

bool platform_seek(FILE *file, uint64_t offset)
{
    return _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
}

bool platform_flush(FILE *file)
{
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

// Windows starts writing its cache out by itself, within a second.
void platform_start_flush(FILE *file)
{
    fflush(file);
}

bool platform_replace(const char *from, const char *to)
{
    wchar_t wide_from[PATH_CAPACITY], wide_to[PATH_CAPACITY];
    if (!widen(from, wide_from, PATH_CAPACITY) || !widen(to, wide_to, PATH_CAPACITY))
        return false;
    for (int attempt = 1;; attempt++) {
        if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
        fail_with_last_error();
        if (!wait_out_holder(attempt))
            return false;
    }
}

bool platform_remove(const char *path)
{
    wchar_t wide[PATH_CAPACITY];
    if (!widen(path, wide, PATH_CAPACITY))
        return false;
    bool is_folder = platform_path_facts(path).kind == PATH_FOLDER;
    return (is_folder ? RemoveDirectoryW(wide) : DeleteFileW(wide)) || fail_with_last_error();
}

bool platform_make_folder(const char *path)
{
    wchar_t wide[PATH_CAPACITY];
    if (!widen(path, wide, PATH_CAPACITY))
        return false;
    if (CreateDirectoryW(wide, NULL) || fail_with_last_error())
        return true;
    int cause = errno;
    bool is_there = platform_path_facts(path).kind == PATH_FOLDER;
    errno = cause;
    return is_there;
}

bool platform_list_folder(const char *path, bool (*visit)(void *context, const char *name), void *context)
{
    wchar_t pattern[PATH_CAPACITY];
    if (!widen(path, pattern, PATH_CAPACITY - 2))
        return false;
    SDL_wcslcat(pattern, L"\\*", PATH_CAPACITY);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return fail_with_last_error();
    do {
        char name[PATH_CAPACITY];
        if (narrow(entry.cFileName, name) && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
            !visit(context, name))
            break;
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

static bool own_folder_in(const KNOWNFOLDERID *id, char path[PATH_CAPACITY])
{
    wchar_t *wide = NULL;
    Error too_long;
    bool ok = SUCCEEDED(SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY, NULL, &wide)) && narrow(wide, path) &&
              path_join(path, path, "Mandelscope", &too_long);
    CoTaskMemFree(wide);
    return ok;
}

bool platform_user_folder(UserFolder folder, char path[PATH_CAPACITY])
{
    if (folder == FOLDER_PICTURES)
        return own_folder_in(&FOLDERID_Pictures, path);
    wchar_t wide[PATH_CAPACITY];
    bool is_cache = folder == FOLDER_CACHE;
    const wchar_t *variable = is_cache ? L"MANDELSCOPE_CACHE_DIR" : L"MANDELSCOPE_SETTINGS_DIR";
    DWORD length = folder == FOLDER_TEMPORARY ? GetTempPathW(PATH_CAPACITY, wide)
                                              : GetEnvironmentVariableW(variable, wide, PATH_CAPACITY);
    if (length > 0)
        return length < PATH_CAPACITY && narrow(wide, path);
    return folder != FOLDER_TEMPORARY &&
           own_folder_in(is_cache ? &FOLDERID_LocalAppData : &FOLDERID_RoamingAppData, path);
}
