#include "render/base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_separator(char c)
{
#ifdef _WIN32
    return c == '/' || c == '\\';
#else
    return c == '/';
#endif
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

bool path_has_extension(const char *path, const char *extension)
{
    return SDL_strcasecmp(path_extension(path), extension) == 0;
}

bool path_join(char path[PATH_CAPACITY], const char *folder, const char *name, Error *error)
{
    size_t length = strlen(folder);
    const char *separator = length == 0 || is_separator(folder[length - 1]) ? "" : "/";
    if (length + strlen(separator) + strlen(name) >= PATH_CAPACITY)
        return error_set(error, ERROR_BAD_INPUT, "the path that starts %.80s is too long", folder);
    memmove(path, folder, length + 1);
    snprintf(path + length, PATH_CAPACITY - length, "%s%s", separator, name);
    return true;
}

bool folder_make(const char *path, Error *error)
{
    char parent[PATH_CAPACITY] = "";
    if (!path_join(parent, "", path, error))
        return false;
    // A parent may fail harmlessly, as a drive or a share does; the last step decides.
    int cause = 0;
    for (size_t i = 1; parent[0] && parent[i]; i++) {
        if (!is_separator(parent[i]))
            continue;
        parent[i] = '\0';
        if (!platform_make_folder(parent) && cause == 0)
            cause = errno;
        parent[i] = path[i];
    }
    if (platform_make_folder(path))
        return true;
    return error_set(error, ERROR_RUNNING, "cannot create the folder %s: %s", path,
                     strerror(cause ? cause : errno));
}

bool folder_for_user(UserFolder folder, char path[PATH_CAPACITY], Error *error)
{
    if (!platform_user_folder(folder, path))
        return error_set(error, ERROR_RUNNING, "cannot find the user's home folder");
    return folder_make(path, error);
}

FILE *file_open(const char *path, Error *error)
{
    bool is_folder = platform_path_facts(path).kind == PATH_FOLDER;
    FILE *file = is_folder ? NULL : platform_open(path, "rb");
    if (!file)
        error_set(error, ERROR_BAD_INPUT, "cannot read %s: %s", path, strerror(is_folder ? EISDIR : errno));
    return file;
}

// Reads until the end or until more than `limit` bytes are in. It trusts no stated size: a pipe has none.
static char *read_stream(FILE *file, size_t limit, size_t *size)
{
    char *data = NULL;
    *size = 0;
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        if (capacity > limit)
            capacity = limit + 1;
        char *larger = realloc(data, capacity + 1);
        if (!larger) {
            free(data);
            return NULL;
        }
        data = larger;
        *size += fread(data + *size, 1, capacity - *size, file);
        if (*size < capacity || *size > limit) {
            data[*size] = '\0';
            return data;
        }
    }
}

char *file_read(const char *path, size_t limit, size_t *size, Error *error)
{
    FILE *file = file_open(path, error);
    if (!file)
        return NULL;
    char *data = read_stream(file, limit, size);
    bool ok = data || error_no_memory(error, path);
    if (ok && ferror(file))
        ok = error_set(error, ERROR_RUNNING, "cannot read %s: %s", path, strerror(errno));
    if (ok && *size > limit)
        ok = error_set(error, ERROR_BAD_INPUT, "%s is too large: the limit is %.0f bytes", path,
                       (double)limit);
    fclose(file);
    if (ok)
        return data;
    free(data);
    return NULL;
}
