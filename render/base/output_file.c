// file.h's Output: a file that takes its name only once it is complete.
#include "render/base/file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define MAX_NAME_ATTEMPTS 10000

static bool cannot_write(const char *path, ErrorKind kind, int cause, Error *error)
{
    return error_set(error, kind, "cannot write %s: %s", path, strerror(cause));
}

bool file_write_failed(const char *path, Error *error)
{
    return cannot_write(path, ERROR_RUNNING, errno, error);
}

// The name is short whatever the final one is, so it is legal wherever that is.
static bool name_aside(Output *output, int attempt)
{
    int folder_length = (int)(path_name(output->path) - output->path);
    int length =
        snprintf(output->aside, sizeof output->aside, "%.*smandelscope-part-%" PRIu32 "-%d%.16s",
                 folder_length, output->path, platform_process_id(), attempt, path_extension(output->path));
    errno = ENAMETOOLONG;
    return length > 0 && length < PATH_CAPACITY;
}

bool output_open(Output *output, const char *path, Error *error)
{
    output->stream = NULL;
    output->aside[0] = '\0';
    if (!*path)
        return error_set(error, ERROR_BAD_INPUT, "the output's name is empty");
    PathKind kind = platform_path_facts(path).kind;
    if (kind == PATH_MISSING && errno == ENAMETOOLONG)
        return error_set(error, ERROR_BAD_INPUT, "the path that starts %.80s is too long", path);
    if (kind == PATH_FOLDER)
        return cannot_write(path, ERROR_BAD_INPUT, EISDIR, error);
    if (kind == PATH_OTHER)
        return error_set(error, ERROR_BAD_INPUT, "cannot write %s: it is not an ordinary file", path);
    if (!path_join(output->path, "", path, error))
        return false;

    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS && name_aside(output, attempt); attempt++) {
        output->stream = platform_create(output->aside);
        if (output->stream)
            return true;
        if (errno != EEXIST)
            break;
    }
    output->aside[0] = '\0';
    bool is_machine = errno == ENOSPC || errno == EIO || errno == EMFILE || errno == ENOMEM;
    return cannot_write(path, is_machine ? ERROR_RUNNING : ERROR_BAD_INPUT, errno, error);
}

bool output_write(Output *output, const void *data, size_t size, Error *error)
{
    return size == 0 || fwrite(data, 1, size, output->stream) == size ||
           file_write_failed(output->path, error);
}

void output_hand_over(Output *output)
{
    if (output->stream)
        fclose(output->stream);
    output->stream = NULL;
}

static bool close_on_disk(Output *output)
{
    FILE *stream = output->stream ? output->stream : platform_open(output->aside, "r+b");
    output->stream = NULL;
    if (!stream)
        return false;
    errno = EIO; // for an earlier write that failed unchecked
    bool flushed = !ferror(stream) && platform_flush(stream);
    int cause = errno;
    bool closed = fclose(stream) == 0;
    if (!flushed)
        errno = cause;
    return flushed && closed;
}

static bool end_output(Output *output, bool is_in_place, Error *error)
{
    if (is_in_place) {
        output->aside[0] = '\0';
        return true;
    }
    file_write_failed(output->path, error);
    output_discard(output);
    return false;
}

bool output_commit(Output *output, Error *error)
{
    return end_output(output, close_on_disk(output) && platform_replace(output->aside, output->path), error);
}

// Creates an empty file at the first free name, so that no other writer can take it, and updates `path`.
static bool claim_free_name(char path[PATH_CAPACITY])
{
    char wanted[PATH_CAPACITY];
    SDL_strlcpy(wanted, path, sizeof wanted);
    const char *extension = path_extension(wanted);
    for (int number = 2; number < MAX_NAME_ATTEMPTS; number++) {
        FILE *claim = platform_create(path);
        if (claim)
            return fclose(claim) == 0;
        if (errno != EEXIST)
            return false;
        errno = ENAMETOOLONG;
        if (snprintf(path, PATH_CAPACITY, "%.*s-%d%s", (int)(extension - wanted), wanted, number,
                     extension) >= PATH_CAPACITY)
            return false;
    }
    errno = EEXIST;
    return false;
}

static bool move_to_free_name(const char *from, char to[PATH_CAPACITY])
{
    if (!claim_free_name(to))
        return false;
    if (platform_replace(from, to))
        return true;
    int cause = errno;
    platform_remove(to);
    errno = cause;
    return false;
}

bool file_move_new(const char *from, char to[PATH_CAPACITY], Error *error)
{
    return move_to_free_name(from, to) || file_write_failed(to, error);
}

bool output_commit_new(Output *output, Error *error)
{
    return end_output(output, close_on_disk(output) && move_to_free_name(output->aside, output->path), error);
}

void output_discard(Output *output)
{
    output_hand_over(output);
    if (output->aside[0])
        platform_remove(output->aside);
    output->aside[0] = '\0';
}

bool file_write(const char *path, const void *data, size_t size, Error *error)
{
    Output output;
    bool ok = output_open(&output, path, error) && output_write(&output, data, size, error) &&
              output_commit(&output, error);
    output_discard(&output);
    return ok;
}
