#include "render/export/video/ffmpeg.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 128 };

bool ffmpeg_find(Ffmpeg *ffmpeg, Error *error)
{
    return platform_find_program("ffmpeg", ffmpeg->program) ||
           error_set(
               error, ERROR_RUNNING,
               "a video file or its sound needs ffmpeg: install it, or put it beside this program; silent "
               ".png frames do not");
}

bool ffmpeg_prepare(Ffmpeg *ffmpeg, const char *path, Error *error)
{
    ffmpeg_abort(ffmpeg);
    if (!output_open(&ffmpeg->output, path, error))
        return false;
    output_hand_over(&ffmpeg->output);
    ffmpeg_add_one(ffmpeg, ffmpeg->program);
    ffmpeg_add(ffmpeg, "-loglevel error -xerror -y");
    return true;
}

void ffmpeg_add_one(Ffmpeg *ffmpeg, const char *argument)
{
    builder_add_span(&ffmpeg->arguments, (Span){argument, strlen(argument) + 1});
}

void ffmpeg_add(Ffmpeg *ffmpeg, const char *format, ...)
{
    char words[512];
    va_list values;
    va_start(values, format);
    vsnprintf(words, sizeof words, format, values);
    va_end(values);
    char *rest = NULL;
    for (char *word = SDL_strtokr(words, " ", &rest); word; word = SDL_strtokr(NULL, " ", &rest))
        ffmpeg_add_one(ffmpeg, word);
}

// The prefix stops ffmpeg from reading the name as an option or an address.
static void add_file(Ffmpeg *ffmpeg, const char *path)
{
    builder_add(&ffmpeg->arguments, "file:");
    ffmpeg_add_one(ffmpeg, path);
}

// A playlist may name other files, but no addresses.
void ffmpeg_add_input(Ffmpeg *ffmpeg, const char *path)
{
    ffmpeg_add(ffmpeg, "-protocol_whitelist file -i");
    add_file(ffmpeg, path);
}

bool ffmpeg_attach(Ffmpeg *ffmpeg, char *text, Error *error)
{
    Output *attachment = &ffmpeg->attachment;
    bool ok = text && output_open(attachment, ffmpeg->output.path, error) &&
              output_write(attachment, text, strlen(text), error) &&
              (fflush(attachment->stream) == 0 || file_write_failed(attachment->path, error));
    if (ok)
        output_hand_over(attachment);
    free(text);
    return ok;
}

bool ffmpeg_start(Ffmpeg *ffmpeg, Error *error)
{
    add_file(ffmpeg, ffmpeg->output.aside);
    const Builder *text = &ffmpeg->arguments;
    if (text->failed)
        return error_no_memory(error, "ffmpeg's arguments");
    const char *arguments[MAX_ARGUMENTS + 1] = {0};
    int count = 0;
    for (size_t at = 0; at < text->size && count < MAX_ARGUMENTS; at += strlen(text->text + at) + 1)
        arguments[count++] = text->text + at;
    ffmpeg->child = child_start(arguments, CHILD_INPUT, error);
    if (ffmpeg->child)
        child_allow_cancel(ffmpeg->child, ffmpeg->cancel);
    return ffmpeg->child != NULL;
}

static bool wait_for_child(Ffmpeg *ffmpeg, Error *error)
{
    Child *child = ffmpeg->child;
    ffmpeg->child = NULL;
    bool ok = child_finish(child, error);
    output_discard(&ffmpeg->attachment);
    return ok;
}

bool ffmpeg_write(Ffmpeg *ffmpeg, const void *bytes, size_t size, Error *error)
{
    if (child_write(ffmpeg->child, bytes, size))
        return true;
    return wait_for_child(ffmpeg, error) &&
           error_set(error, ERROR_RUNNING, "ffmpeg stopped reading the video");
}

bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error)
{
    if (!wait_for_child(ffmpeg, error))
        return false;
    if (platform_path_facts(ffmpeg->output.aside).size == 0)
        return error_set(error, ERROR_RUNNING, "ffmpeg wrote nothing to %s", ffmpeg->output.path);
    return true;
}

void ffmpeg_abort(Ffmpeg *ffmpeg)
{
    child_kill(ffmpeg->child);
    ffmpeg->child = NULL;
    output_discard(&ffmpeg->output);
    output_discard(&ffmpeg->attachment);
    free(ffmpeg->arguments.text);
    ffmpeg->arguments = (Builder){0};
}
