// Sends random input to the real program's window. It fails if the program ends, hangs, grows, or reports a
// fault.
//
//     test_monkey PROGRAM SECONDS SEED [--use-display] [OPTION...]
//
// It starts an Xvfb of its own, unless told to use $DISPLAY, which must be 800x600 or larger. The options go
// to the program. It needs xdotool and /bin/sh, and reads none of the project's files.
#include "render/base/clock.h"
#include "tests/check.h"
#include "tests/panels/x_server.h"
#include "tests/scratch.h"
#include "tests/window/program.h"
#include "tests/window/random_input.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 480, LINES_A_ROUND = 4, LEAST_ROUNDS = 3, EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

#define MEGABYTE 1e6
// In bytes, for caches that fill and stores that are made on first use. The looks alone, with their channels
// and shaders, take up to 260 MB.
#define ALLOWED_GROWTH 300e6

typedef struct Monkey {
    Program program;
    RandomInput input;
    char *last_line;
    // Memory after each round: the most in the first third of the run, and the least in the last.
    double early_most, late_least;
} Monkey;

static bool send(const Monkey *monkey, const char *line, Error *error)
{
    char focused[4096];
    SDL_snprintf(focused, sizeof focused, "windowraise %s windowfocus %s %s", monkey->program.window,
                 monkey->program.window, line);
    return xdotool_run(focused, NULL, 0, error);
}

static bool resize(Monkey *monkey, int width, int height, Error *error)
{
    char line[128];
    monkey->input.width = width;
    monkey->input.height = height;
    SDL_snprintf(line, sizeof line, "windowsize %s %d %d windowmove %s 0 0", monkey->program.window, width,
                 height, monkey->program.window);
    return send(monkey, line, error);
}

static bool count_bookmark(void *count, const char *name)
{
    *(int *)count += path_has_extension(name, ".png") && !strstr(name, "mandelscope-");
    return true;
}

// It never falls, but for the moment of a removal.
static int count_bookmarks(void)
{
    int count = 0;
    platform_list_folder(scratch_path("settings/bookmarks"), count_bookmark, &count);
    platform_list_folder(scratch_path("settings/bookmarks/removed"), count_bookmark, &count);
    return count;
}

static bool has_more_bookmarks(const void *before)
{
    return count_bookmarks() > *(const int *)before;
}

// Ctrl+D works whatever has the keyboard, and needs both the event loop and the I/O queue.
static bool check_answer(const Monkey *monkey, Error *error)
{
    int before = count_bookmarks();
    return send(monkey, "key ctrl+d", error) &&
           (program_wait_until(&monkey->program, has_more_bookmarks, &before) ||
            error_set(error, ERROR_RUNNING, "the window does not answer"));
}

static bool remove_capture(void *context, const char *name)
{
    (void)context;
    char path[PATH_CAPACITY];
    Error ignored;
    if (!strstr(name, "mandelscope-part-") && path_join(path, scratch_path("captures"), name, &ignored))
        platform_remove(path);
    return true;
}

static bool count_screenshot(void *count, const char *name)
{
    *(int *)count += path_has_extension(name, ".png") && !strstr(name, "mandelscope-part-");
    return true;
}

static bool has_capture(const void *context)
{
    (void)context;
    int count = 0;
    platform_list_folder(scratch_path("captures"), count_screenshot, &count);
    return count > 0;
}

// Stops everything and goes home, where a screenshot shows that the engine still finishes a picture. Enter
// answers the question about an export, if that is asked.
static bool come_to_rest(Monkey *monkey, Error *error)
{
    if (!resize(monkey, WIDTH, HEIGHT, error) ||
        !send(monkey, "key Escape Escape Escape Escape ctrl+e Escape Escape Right Return Escape Escape Home",
              error) ||
        !check_answer(monkey, error))
        return false;
    platform_list_folder(scratch_path("captures"), remove_capture, NULL);
    return send(monkey, "key F12", error) &&
           (program_wait_until(&monkey->program, has_capture, NULL) ||
            error_set(error, ERROR_RUNNING, "the home view is never finished"));
}

static bool play_round(Monkey *monkey, Error *error)
{
    for (int i = 0; i < LINES_A_ROUND; i++) {
        uint64_t *seed = &monkey->input.seed;
        if (random_bits(seed) % 6 == 0) {
            int width = (int)random_between(seed, 1, 800);
            if (!resize(monkey, width, (int)random_between(seed, 1, 600), error))
                return false;
        }
        free(monkey->last_line);
        monkey->last_line = random_input_next(&monkey->input, error);
        if (!monkey->last_line || !send(monkey, monkey->last_line, error) || !check_answer(monkey, error))
            return false;
    }
    return come_to_rest(monkey, error);
}

static bool play(Monkey *monkey, double seconds, Error *error)
{
    double began = clock_ms(), share = 0;
    for (int round = 1; share < 1 || round <= LEAST_ROUNDS; round++) {
        if (!play_round(monkey, error))
            return false;
        double memory = (double)program_memory(&monkey->program), elapsed = (clock_ms() - began) / 1e3;
        share = elapsed / seconds;
        if (round == 1 || share < 1.0 / 3)
            monkey->early_most = fmax(monkey->early_most, memory);
        else if (share > 2.0 / 3)
            monkey->late_least = fmin(monkey->late_least, memory);
        printf("round %d, %.0f s: %.0f MB\n", round, elapsed, memory / MEGABYTE);
        fflush(stdout);
    }
    return monkey->late_least <= monkey->early_most + ALLOWED_GROWTH ||
           error_set(error, ERROR_RUNNING, "memory grew from %.0f MB to %.0f MB",
                     monkey->early_most / MEGABYTE, monkey->late_least / MEGABYTE);
}

static bool check_messages(bool ok, Error *error)
{
    static const char *const faults[] = {"OpenGL failed", "OpenGL ran out", "runtime error", "Sanitizer",
                                         "carrying on"};
    Error unread;
    char *messages = program_messages(&unread);
    if (!messages)
        return ok && error_set(error, ERROR_RUNNING, "%s", unread.text);
    for (size_t i = 0; ok && i < SDL_arraysize(faults); i++)
        if (strstr(messages, faults[i]))
            ok = error_set(error, ERROR_RUNNING, "the program said '%s'", faults[i]);
    if (!ok)
        printf("The program's messages:\n%s", messages);
    free(messages);
    return ok;
}

static bool run(Monkey *monkey, const char *path, const char *options, double seconds, Error *error)
{
    if (!folder_make(scratch_path("settings"), error))
        return false;
    scratch_file("settings/settings.txt", RANDOM_INPUT_SETTINGS);
    // A signal asks no question about an export.
    bool ok = program_start(&monkey->program, path, options, error) && play(monkey, seconds, error) &&
              program_signal(&monkey->program, "TERM", error) && program_finish(&monkey->program, error);
    if (!ok && monkey->program.child && program_memory(&monkey->program) == 0 &&
        program_finish(&monkey->program, error))
        error_set(error, ERROR_RUNNING, "the program quit unasked");
    program_kill(&monkey->program);
    return check_messages(ok, error);
}

int main(int count, char **arguments)
{
    double seconds = count >= 4 ? SDL_atof(arguments[2]) : 0;
    if (!(seconds > 0)) {
        fprintf(stderr, "usage: test_monkey PROGRAM SECONDS SEED [--use-display] [OPTION...]\n");
        return EXIT_USAGE;
    }
    bool uses_display = count > 4 && strcmp(arguments[4], "--use-display") == 0;
    char options[1024];
    SDL_snprintf(options, sizeof options, "--size %dx%d", WIDTH, HEIGHT);
    for (int i = 4 + uses_display; i < count; i++) {
        SDL_strlcat(options, " ", sizeof options);
        SDL_strlcat(options, arguments[i], sizeof options);
    }
    Child *server = uses_display ? NULL : x_server_start();
    if (!uses_display && !server) {
        printf("skipped: needs Xvfb and xdotool\n");
        return EXIT_SKIPPED;
    }
    Monkey monkey = {.input = {.seed = strtoull(arguments[3], NULL, 10), .width = WIDTH, .height = HEIGHT},
                     .late_least = INFINITY};
    Error error = {ERROR_RUNNING, "cannot make a temporary folder"};
    bool ok = scratch_setup(NULL) == 0 && run(&monkey, arguments[1], options, seconds, &error);
    child_kill(server);
    if (ok)
        ok = scratch_teardown(NULL) == 0;
    else
        printf("FAILED: %s\nThe last random input:%s\nIts files are in %s\n", error.text,
               monkey.last_line ? monkey.last_line : "", scratch_folder());
    free(monkey.last_line);
    return !ok;
}
