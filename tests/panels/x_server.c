#include "tests/panels/x_server.h"

#include "tests/check.h"

#include <string.h>

static char xdotool_path[PATH_CAPACITY];

Child *x_server_start(void)
{
    char path[PATH_CAPACITY], display[16] = ":";
    Error error;
    if (!platform_find_program("Xvfb", path) || !platform_find_program("xdotool", xdotool_path))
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

void x_server_send(const char *format, ...)
{
    char line[1024];
    va_list values;
    va_start(values, format);
    SDL_vsnprintf(line, sizeof line, format, values);
    va_end(values);
    const char *words[256] = {xdotool_path};
    size_t count = 1;
    for (char *word = strtok(line, " "); word && count + 1 < SDL_arraysize(words); word = strtok(NULL, " "))
        words[count++] = word;
    Error error;
    Child *child = child_start(words, CHILD_OUTPUT, &error);
    assert_ok(child && child_finish(child, &error), error);
}
