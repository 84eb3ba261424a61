#include "tests/panels/x_server.h"

#include "tests/check.h"

Child *x_server_start(void)
{
    char path[PATH_CAPACITY], xdotool[PATH_CAPACITY], display[16] = ":";
    Error error;
    if (!platform_find_program("Xvfb", path) || !platform_find_program("xdotool", xdotool))
        return NULL;
    const char *words[] = {path,         "-displayfd", "1",   "-screen",  "0",
                           "800x600x24", "-nolisten",  "tcp", "-noreset", NULL};
    Child *server = child_start(words, CHILD_OUTPUT, &error);
    for (size_t i = 1; server && i + 1 < sizeof display && child_read(server, &display[i], 1) == 1; i++)
        if (display[i] == '\n') {
            display[i] = '\0';
            break;
        }
    SDL_setenv("DISPLAY", display, true);
    SDL_setenv("SDL_VIDEODRIVER", "x11", true);
    return server;
}

bool xdotool_run(const char *line, char *output, size_t capacity, Error *error)
{
    char path[PATH_CAPACITY], text[4096];
    if (!platform_find_program("xdotool", path))
        return error_set(error, ERROR_RUNNING, "there is no xdotool");
    const char *words[sizeof text / 2 + 2] = {path};
    size_t count = 1;
    if (SDL_strlcpy(text, line, sizeof text) >= sizeof text)
        return error_set(error, ERROR_BAD_INPUT, "the line for xdotool is too long");
    for (size_t i = 0; text[i]; i++) {
        if (text[i] == ' ')
            text[i] = '\0';
        else if (i == 0 || !text[i - 1])
            words[count++] = &text[i];
    }
    Child *child = child_start(words, CHILD_OUTPUT, error);
    if (child && output)
        output[child_read(child, output, capacity - 1)] = '\0';
    return child && child_finish(child, error);
}

void x_server_send(const char *format, ...)
{
    char line[1024];
    va_list values;
    va_start(values, format);
    SDL_vsnprintf(line, sizeof line, format, values);
    va_end(values);
    Error error;
    assert_ok(xdotool_run(line, NULL, 0, &error), error);
}
