#include "render/base/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

PathFacts platform_path_facts(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (PathFacts){.kind = PATH_MISSING};
    PathFacts facts = {.kind = S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_OTHER,
                       .modified = status.st_mtime};
    if (S_ISREG(status.st_mode)) {
        facts.kind = PATH_FILE;
        facts.size = (uint64_t)status.st_size;
    }
    return facts;
}

bool platform_full_path(const char *path, char full[PATH_CAPACITY])
{
    char folder[PATH_CAPACITY] = "";
    if (*path != '/' && !getcwd(folder, sizeof folder))
        return false;
    errno = ENAMETOOLONG;
    return snprintf(full, PATH_CAPACITY, "%s%s%s", folder, *folder ? "/" : "", path) < PATH_CAPACITY;
}

FILE *platform_open(const char *path, const char *mode)
{
    char closed_on_exec[8];
    snprintf(closed_on_exec, sizeof closed_on_exec, "%se", mode);
    return fopen(path, closed_on_exec);
}

FILE *platform_create(const char *path)
{
    return platform_open(path, "w+bx");
}

bool platform_seek(FILE *file, uint64_t offset)
{
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

bool platform_flush(FILE *file)
{
    // EINVAL: a file system that cannot synchronise.
    return fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
}

void platform_start_flush(FILE *file)
{
    // Only a hint: a failure shows again at the flush.
    if (fflush(file) == 0)
        sync_file_range(fileno(file), 0, 0, SYNC_FILE_RANGE_WRITE);
}

bool platform_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool platform_remove(const char *path)
{
    return remove(path) == 0;
}

bool platform_make_folder(const char *path)
{
    return platform_path_facts(path).kind == PATH_FOLDER || mkdir(path, 0777) == 0 ||
           (errno == EEXIST && platform_path_facts(path).kind == PATH_FOLDER);
}

bool platform_list_folder(const char *path, bool (*visit)(void *context, const char *name), void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !visit(context, entry->d_name))
            break;
    closedir(folder);
    return true;
}

static const char *environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

// False if `start` is NULL or the result does not fit.
static bool concatenate(char path[PATH_CAPACITY], const char *start, const char *end)
{
    return start && snprintf(path, PATH_CAPACITY, "%s%s", start, end) < PATH_CAPACITY;
}

static bool configuration_folder(char path[PATH_CAPACITY])
{
    return concatenate(path, environment("XDG_CONFIG_HOME"), "") ||
           concatenate(path, environment("HOME"), "/.config");
}

// Desktops name the folder in the user's language, in a line such as XDG_PICTURES_DIR="$HOME/Bilder".
static bool desktop_pictures_folder(char path[PATH_CAPACITY])
{
    static const char key[] = "XDG_PICTURES_DIR=\"", home[] = "$HOME";
    char line[PATH_CAPACITY];
    FILE *file = NULL;
    if (configuration_folder(line) && concatenate(path, line, "/user-dirs.dirs"))
        file = platform_open(path, "r");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        char *value = line + strlen(key);
        value[strcspn(value, "\"\n")] = '\0';
        if (strncmp(value, home, strlen(home)) == 0)
            found = concatenate(path, environment("HOME"), value + strlen(home));
        else
            found = value[0] == '/' && concatenate(path, value, "");
    }
    fclose(file);
    return found;
}

bool platform_user_folder(UserFolder folder, char path[PATH_CAPACITY])
{
    char parent[PATH_CAPACITY];
    if (folder == FOLDER_SETTINGS)
        return concatenate(path, environment("MANDELSCOPE_SETTINGS_DIR"), "") ||
               (configuration_folder(parent) && concatenate(path, parent, "/mandelscope"));
    if (folder == FOLDER_CACHE)
        return concatenate(path, environment("MANDELSCOPE_CACHE_DIR"), "") ||
               concatenate(path, environment("XDG_CACHE_HOME"), "/mandelscope") ||
               concatenate(path, environment("HOME"), "/.cache/mandelscope");
    if (folder == FOLDER_PICTURES)
        return (desktop_pictures_folder(parent) || concatenate(parent, environment("HOME"), "/Pictures")) &&
               concatenate(path, parent, "/Mandelscope");
    return concatenate(path, environment("TMPDIR"), "") || concatenate(path, "/tmp", "");
}
