#include "tests/window/program.h"

#include "render/base/clock.h"
#include "tests/panels/x_server.h"
#include "tests/scratch.h"

#include <SDL_timer.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE_MS = 120000, POLL_MS = 20 };

#define ZENITY                                                                                               \
    "#!/bin/sh\n"                                                                                            \
    "if [ \"$3\" = --save ]; then echo \"${5#*=}\"; else echo \"$MANDELSCOPE_SETTINGS_DIR/last-view.kfr\"; " \
    "fi\n"

// $0 is the program, $1 the scratch folder and $2 the arguments. Mesa and D-Bus leak, and ASan's usual store
// of freed blocks would look like growth.
#define LAUNCHER                                                                                          \
    "chmod +x \"$1/zenity\"; echo $$; export PATH=\"$1:$PATH\" MANDELSCOPE_SETTINGS_DIR=\"$1/settings\" " \
    "ASAN_OPTIONS=\"$ASAN_OPTIONS:detect_leaks=0:quarantine_size_mb=16\"; "                               \
    "exec \"$0\" $2 --capture-dir \"$1/captures\" >/dev/null 2>\"$1/messages.txt\""

uint64_t program_memory(const Program *program)
{
    char path[64], line[256];
    SDL_snprintf(path, sizeof path, "/proc/%d/status", program->id);
    FILE *file = platform_open(path, "r");
    uint64_t kilobytes = 0;
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, "VmRSS:", 6) == 0)
            kilobytes = strtoull(line + 6, NULL, 10);
    if (file)
        fclose(file);
    return kilobytes * 1024;
}

bool program_wait_until(const Program *program, bool (*holds)(const void *context), const void *context)
{
    double deadline = clock_ms() + PATIENCE_MS;
    while (!holds(context)) {
        if (program_memory(program) == 0 || clock_ms() > deadline)
            return holds(context);
        SDL_Delay(POLL_MS);
    }
    return true;
}

static bool find_window(const Program *program, char window[24])
{
    char line[64];
    Error ignored;
    SDL_snprintf(line, sizeof line, "search --onlyvisible --pid %d", program->id);
    bool found = xdotool_run(line, window, 24, &ignored);
    window[found ? strcspn(window, "\n") : 0] = '\0';
    return found;
}

static bool has_window(const void *program)
{
    char window[24];
    return find_window(program, window);
}

bool program_start(Program *program, const char *path, const char *arguments, Error *error)
{
    scratch_file("zenity", ZENITY);
    const char *launcher = LAUNCHER;
    const char *words[] = {"/bin/sh", "-c", launcher, path, scratch_folder(), arguments, NULL};
    *program = (Program){.child = child_start(words, CHILD_OUTPUT, error)};
    if (!program->child)
        return false;
    char line[128] = "";
    child_read(program->child, line, sizeof line - 1);
    program->id = SDL_atoi(line);
    if (!program_wait_until(program, has_window, program) || !find_window(program, program->window))
        return error_set(error, ERROR_RUNNING, "no window opened");
    SDL_snprintf(line, sizeof line, "windowmove %s 0 0 windowfocus --sync %s mousemove 50 100",
                 program->window, program->window);
    return xdotool_run(line, NULL, 0, error);
}

bool program_signal(const Program *program, const char *name, Error *error)
{
    char line[64];
    SDL_snprintf(line, sizeof line, "kill -s %s %d", name, program->id);
    Child *child = child_start((const char *[]){"/bin/sh", "-c", line, NULL}, CHILD_OUTPUT, error);
    return child && child_finish(child, error);
}

static bool has_ended(const void *program)
{
    return program_memory(program) == 0;
}

bool program_finish(Program *program, Error *error)
{
    if (!program_wait_until(program, has_ended, program))
        return error_set(error, ERROR_RUNNING, "the program does not end");
    Child *child = program->child;
    program->child = NULL;
    return child_finish(child, error);
}

void program_kill(Program *program)
{
    child_kill(program->child);
    program->child = NULL;
}

char *program_messages(Error *error)
{
    size_t size = 0;
    return file_read(scratch_path("messages.txt"), 1 << 24, &size, error);
}
