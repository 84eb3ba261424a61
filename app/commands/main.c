// The program's entry: the table of commands, their help, and the exit status.
#include "app/commands/commands.h"

#include "render/base/log.h"
#include "render/base/platform.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum { EXIT_RUNNING = 1, EXIT_BAD_INPUT = 2 };

typedef struct Command {
    const char *name; // "" for the window, which comes first
    const char *usage;
    const char *help;
    bool (*run)(const Options *options, Error *error);
    CommandSet bit;
    int least_files, most_files;
    bool needs_output;
} Command;

static const Command commands[] = {
    {"", "[FILE] [OPTIONS]", "opens the explorer", command_window, FOR_WINDOW, 0, 1, false},
    {"render", "[FILE...] [OPTIONS] -o OUT",
     "draws the view as .png, .jpg, .exr or .npy, or each FILE into FOLDER/; needs no display",
     command_render, FOR_RENDER, 0, INT_MAX, true},
    {"video", "FILE... [OPTIONS] -o OUT",
     "films a zoom to a place, a tour of several, or a .tour.toml, as .mp4, .mkv, .mov, .webm or numbered "
     ".png",
     command_video, FOR_VIDEO, 1, INT_MAX, true},
    {"find", "[FILE] [OPTIONS] [-o OUT.kfr]",
     "frames the minibrot of lowest period in view, and prints it as JSON", command_find, FOR_FIND, 0, 1,
     false},
    {"info", "[FILE] [OPTIONS]", "prints the view as JSON", command_info, FOR_INFO, 0, 1, false},
    {"convert", "[FILE] [OPTIONS] -o OUT",
     "saves the view as .kfr or .f3.toml, or its palette as .kfp or .map", command_convert, FOR_CONVERT, 0, 1,
     true},
    {"devices", "", "lists each device, and what auto picks for it", command_devices, FOR_DEVICES, 0, 0,
     false},
    {"doctor", "[-o OUT.txt]", "checks this machine's cards and display, and writes a report", command_doctor,
     FOR_DOCTOR, 0, 0, false},
    {"bench", "[FILE...] [OPTIONS] [--json]", "times the parts of each view; with none, of the ladder",
     command_bench, FOR_BENCH, 0, INT_MAX, false},
};

static const Command *find_command(const char *name)
{
    for (size_t i = 0; i < SDL_arraysize(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static void print_usage(const Command *command)
{
    printf("  mandelscope %s%s%s\n      %s\n", command->name, *command->name && *command->usage ? " " : "",
           command->usage, command->help);
}

// For every command when `command` is NULL.
static void print_help(const Command *command)
{
    int bits = 0;
    printf("Mandelscope explores the Mandelbrot set, the Burning Ship and their relatives.\n\nUsage:\n");
    for (size_t i = 0; i < SDL_arraysize(commands); i++) {
        if (!command || command == &commands[i]) {
            print_usage(&commands[i]);
            bits |= (int)commands[i].bit;
        }
    }
    if (!command || command->most_files)
        printf("\nFILE is a .kfr, .toml, .par, .upr, .xpf, .fdn, .png, .jpg or .exr. Options override it.\n");
    options_print_help((CommandSet)bits);
}

static bool check_arguments(const Command *command, const Options *options, Error *error)
{
    if (options->file_count > command->most_files)
        return error_set(error, ERROR_BAD_INPUT, "unexpected argument '%s'; see --help",
                         options->files[command->most_files]);
    if (options->file_count < command->least_files && !options_name_a_view(options))
        return error_set(error, ERROR_BAD_INPUT, "%s needs a location: give a FILE", command->name);
    if (command->needs_output && !options->output)
        return error_set(error, ERROR_BAD_INPUT, "%s needs -o OUT, the file to write", command->name);
    return true;
}

// A mistyped or misplaced command is taken for the window's FILE.
static bool check_window_file(const char *word, Error *error)
{
    if (!*word || strpbrk(word, "./\\") || platform_path_facts(word).kind != PATH_MISSING)
        return true;
    if (find_command(word))
        return error_set(error, ERROR_BAD_INPUT, "the command, %s, must come before its options", word);
    return error_set(error, ERROR_BAD_INPUT, "'%s' is neither a command nor a file; see --help", word);
}

static bool set_up_references(const Command *command, const Options *options, Error *error)
{
    ReferenceSettings settings = {.backend = options->reference,
                                  .devices = options->devices,
                                  .cards_are_cold = command->bit == FOR_FIND,
                                  .uses_cache = !options->no_cache && command->bit != FOR_BENCH,
                                  .has_cpu_in_reserve = command->bit & (FOR_WINDOW | FOR_FIND)};
    return reference_settings_set(&settings, error);
}

static bool run(int count, char **words, Error *error)
{
    const Command *named = count && *words[0] ? find_command(words[0]) : NULL;
    const Command *command = named ? named : &commands[0];
    Options options;
    bool parsed = options_parse(&options, command->bit, count - !!named, words + !!named, error);
    if ((!named && options.file_count && !check_window_file(options.files[0], error)) || !parsed)
        return false;
    log_set_verbose(options.verbose);
    if (options.help)
        print_help(named);
    else if (options.version)
        printf("mandelscope %s\n", MANDELSCOPE_VERSION);
    else if (!check_arguments(command, &options, error) || !set_up_references(command, &options, error) ||
             !command->run(&options, error))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           error_set(error, ERROR_RUNNING, "cannot write to standard output: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    platform_start();
    Error error = {0};
    if (run(argc - 1, argv + 1, &error))
        return 0;
    char line[sizeof error.text];
    text_copy_line(line, sizeof line, span_of(error.text)); // a file's name may hold any byte
    log_error("%s", line);
    return error.kind == ERROR_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_RUNNING;
}
