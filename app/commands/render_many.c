#include "app/commands/render_many.h"

#include "render/base/file.h"
#include "render/base/log.h"

#include <stdlib.h>

bool render_wants_folder(const Options *options)
{
    return options->file_count > 1 || options->format ||
           (options->file_count && !*path_name(options->output));
}

static Span stem_of(const char *path)
{
    Span stem = span_between(path_name(path), path_extension(path));
    if (stem.size > 3 && span_is((Span){stem.at + stem.size - 3, 3}, ".f3"))
        stem.size -= 3;
    return stem;
}

static bool is_taken(char *const *paths, int count, const char *path)
{
    for (int i = 0; i < count; i++)
        if (SDL_strcasecmp(paths[i], path) == 0)
            return true;
    return false;
}

// Paths may spell one file in many ways, so a file of the same name, size and time counts as that file.
static bool is_an_input(const Options *options, const char *path)
{
    PathFacts output = platform_path_facts(path);
    for (int i = 0; output.kind == PATH_FILE && i < options->file_count; i++) {
        if (SDL_strcasecmp(path_name(path), path_name(options->files[i])) != 0)
            continue;
        PathFacts input = platform_path_facts(options->files[i]);
        if (input.size == output.size && input.modified == output.modified)
            return true;
    }
    return false;
}

// Adds -2, -3... where the name is that of an earlier output, or of an input.
static bool name_output(const Options *options, const char *extension, char **paths, int index, Error *error)
{
    char path[PATH_CAPACITY];
    Span stem = stem_of(options->files[index]);
    for (int number = 1; number == 1 || is_taken(paths, index, path) || is_an_input(options, path);
         number++) {
        char suffix[16] = "";
        char name[PATH_CAPACITY];
        if (number > 1)
            snprintf(suffix, sizeof suffix, "-%d", number);
        snprintf(name, sizeof name, "%.*s%s.%s", (int)SDL_min(stem.size, PATH_CAPACITY / 2), stem.at, suffix,
                 extension);
        if (!path_join(path, options->output, name, error))
            return false;
    }
    paths[index] = SDL_strdup(path);
    return paths[index] || error_no_memory(error, "the outputs' names");
}

static bool name_outputs(const Options *options, char **paths, Error *error)
{
    static const char *const formats[] = {"png", "jpg", "exr", "npy"};
    int format = 0;
    const char *folder = options->output;
    if (options->file_count == 0 ||
        (*path_extension(folder) && platform_path_facts(folder).kind != PATH_FOLDER))
        return error_set(error, ERROR_BAD_INPUT, "%s: render FILE... -o FOLDER/",
                         options->format ? "--format is for files that go to a folder"
                                         : "several files need a folder");
    if (options->format && !field_choice((Field){"--format", span_of(options->format), 0}, formats,
                                         SDL_arraysize(formats), &format, error))
        return false;
    for (int i = 0; i < options->file_count; i++)
        if (!name_output(options, formats[format], paths, i, error))
            return false;
    return options->discard || folder_make(folder, error);
}

static bool render_each(const Options *options, char *const *paths,
                        bool (*render_one)(const Options *options, Error *error), Error *error)
{
    int failures = 0;
    ErrorKind kind = ERROR_BAD_INPUT;
    for (int i = 0; i < options->file_count; i++) {
        Options one = *options;
        one.files += i;
        one.file_count = 1;
        one.output = paths[i];
        if (render_one(&one, error))
            continue;
        if (error->kind == ERROR_CANCELLED || options->file_count == 1)
            return false;
        error_prefix(error, path_name(paths[i]));
        char line[sizeof error->text];
        text_copy_line(line, sizeof line, span_of(error->text));
        log_error("%s", line);
        failures++;
        kind = error->kind == ERROR_BAD_INPUT ? kind : error->kind;
    }
    return !failures ||
           error_set(error, kind, "%d of %d pictures were not made", failures, options->file_count);
}

bool render_many(const Options *options, bool (*render_one)(const Options *options, Error *error),
                 Error *error)
{
    char **paths = (char **)calloc((size_t)options->file_count + 1, sizeof *paths);
    if (!paths)
        return error_no_memory(error, "the outputs' names");
    bool done = name_outputs(options, paths, error) && render_each(options, paths, render_one, error);
    for (int i = 0; i < options->file_count; i++)
        SDL_free(paths[i]);
    free((void *)paths);
    return done;
}
