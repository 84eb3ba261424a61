// SDL2's clipboard holds only text. wl-copy and xclip each leave a process behind that serves the picture.
#include "render/base/platform.h"

#include <stdlib.h>

enum { PATIENCE_SECONDS = 10 };

static bool is_overdue(void *deadline)
{
    return time(NULL) > *(const time_t *)deadline;
}

bool platform_copy_picture(const ClipboardPicture *picture, Error *error)
{
    bool is_wayland = getenv("WAYLAND_DISPLAY") != NULL;
    const char *name = is_wayland ? "wl-copy" : "xclip";
    char program[PATH_CAPACITY];
    if (!platform_find_program(name, program))
        return error_set(error, ERROR_RUNNING, "copying a picture needs %s (sudo apt install %s)", name,
                         is_wayland ? "wl-clipboard" : name);
    const char *arguments[] = {program,     "-t", "image/png", is_wayland ? NULL : "-selection",
                               "clipboard", NULL};
    Child *child = child_start(arguments, CHILD_INPUT, error);
    if (!child)
        return false;
    time_t deadline = time(NULL) + PATIENCE_SECONDS;
    child_allow_cancel(child, (ChildCancel){is_overdue, &deadline});
    bool is_written = child_write(child, picture->png, picture->png_size);
    bool is_finished = child_finish(child, error);
    if (!is_finished && error->kind != ERROR_CANCELLED)
        return false;
    return (is_written && is_finished) ||
           error_set(error, ERROR_RUNNING, "%s did not take the picture", name);
}
