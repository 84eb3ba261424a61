#include "app/commands/options.h"

#include "render/base/file.h"
#include "render/colour/looks.h"
#include "render/formats/palette_file.h"
#include "render/formats/print_size.h"
#include "render/formats/texture_file.h"
#include "render/view/home.h"
#include "render/view/named_formulas.h"

#include <stdlib.h>
#include <string.h>

enum {
    FOR_PICTURES = FOR_WINDOW | FOR_RENDER | FOR_VIDEO | FOR_FIND | FOR_INFO | FOR_BENCH | FOR_CONVERT,
    FOR_ORBITS = FOR_WINDOW | FOR_RENDER | FOR_VIDEO | FOR_FIND | FOR_BENCH,
    FOR_ALL = FOR_PICTURES | FOR_DEVICES | FOR_DOCTOR,
};

typedef enum OptionKind {
    OPTION_FLAG, // a bool; takes no value
    OPTION_TEXT,
    OPTION_INT,  // from `least` to `most`
    OPTION_REAL, // a double, likewise
    OPTION_SIZE,
    OPTION_DEVICES,
    OPTION_FP64,
    OPTION_REFERENCE,
    OPTION_OFF, // on or off, into a bool that is true for off
} OptionKind;

typedef struct Option {
    const char *name;
    const char *value_name;
    const char *help;
    int commands;
    OptionKind kind;
    size_t offset;
    double least, most;
    char letter; // of the short form, if it has one
} Option;

#define AT(member) .offset = offsetof(Options, member)

// The options of the colouring follow these, from colour_settings.
static const Option table[] = {
    {"re", "X", "the centre's real part, in decimal, of any length", FOR_PICTURES, OPTION_TEXT, AT(edit.re)},
    {"im", "Y", "the centre's imaginary part", FOR_PICTURES, OPTION_TEXT, AT(edit.im)},
    {"zoom", "Z", "the picture's half-height is 2/Z", FOR_PICTURES, OPTION_TEXT, AT(edit.zoom)},
    {"iterations", "N|auto", "the iteration limit", FOR_PICTURES, OPTION_TEXT, AT(edit.iterations)},
    {"escape-radius", "R", "2 to 1e9", FOR_PICTURES, OPTION_TEXT, AT(edit.escape_radius)},
    {"rotate", "DEGREES", "turns the picture counter-clockwise", FOR_PICTURES, OPTION_TEXT, AT(edit.rotate)},
    {"julia", "X,Y|off", "shows the Julia set of this constant", FOR_PICTURES, OPTION_TEXT, AT(edit.julia)},
    {"formula", "NAME|OPCODES", "a named formula, or lines such as \"sqr add; absx absy sqr add\"",
     FOR_PICTURES, OPTION_TEXT, AT(edit.formula)},
    {"power", "N", "the formula's power, from 2 to 32", FOR_PICTURES, OPTION_TEXT, AT(edit.power)},
    {"seed", "X,Y", "where each orbit starts, in place of 0", FOR_PICTURES, OPTION_TEXT, AT(edit.seed)},
    {"entry", "NAME|#N", "picks one from a file that holds several", FOR_PICTURES, OPTION_TEXT, AT(entry)},
    {"entries", NULL, "lists those of a .par, .upr or .ugr", FOR_INFO, OPTION_FLAG, AT(lists_entries)},
    {"size", "WxH", "in pixels, or for render on paper, such as 30x20cm or 12x8in", FOR_PICTURES, OPTION_SIZE,
     AT(size)},
    {"samples", "N", "samples for a pixel, in all", FOR_PICTURES, OPTION_INT, AT(samples), 1,
     EXPORT_MAX_SAMPLES},
    {"devices", "LIST", "auto, cpu, or a list such as 0,1,cpu", FOR_ALL, OPTION_DEVICES, AT(devices)},
    {"fp64", "auto|on|off", "whether to iterate in double precision", FOR_ALL, OPTION_FP64, AT(fp64)},
    {"reference", "auto|cpu|gpu", "what computes reference orbits", FOR_ORBITS, OPTION_REFERENCE,
     AT(reference)},
    {"cache", "on|off", "whether slow reference orbits are kept on disk", FOR_ORBITS, OPTION_OFF,
     AT(no_cache)},
    {"output", "OUT", "the file to write", FOR_RENDER | FOR_VIDEO | FOR_FIND | FOR_CONVERT | FOR_DOCTOR,
     OPTION_TEXT, AT(output), .letter = 'o'},
    {"capture-dir", "DIR", "where Ctrl+S puts its PNG", FOR_WINDOW | FOR_BENCH, OPTION_TEXT, AT(capture_dir)},
    {"full-screen", NULL, "opens the window on the whole screen", FOR_WINDOW, OPTION_FLAG, AT(full_screen)},
    {"autopilot", NULL, "starts the autopilot", FOR_WINDOW, OPTION_FLAG, AT(autopilot)},
    {"autopilot-seed", "N", "starts it on a course that is the same in every run", FOR_WINDOW, OPTION_INT,
     AT(autopilot_seed), 1, 1e9},
    {"via-host", NULL, "lets every card help the window, through pinned memory", FOR_WINDOW | FOR_BENCH,
     OPTION_FLAG, AT(via_host)},
    {"synchronous", NULL, "for debugging: one thread, and launches that block", FOR_WINDOW, OPTION_FLAG,
     AT(synchronous)},
    {"dive", NULL, "flies the window into each view, and times its frames", FOR_BENCH, OPTION_FLAG, AT(dive)},
    {"dive-speed", "S", "doublings a second; 2 unless given", FOR_BENCH, OPTION_REAL, AT(dive_speed), 0.01,
     1000},
    {"dive-fps", "N", "frames that are due in a second; 60 unless given", FOR_BENCH, OPTION_REAL,
     AT(dive_fps), 1, 1000},
    {"dive-doublings", "N", "how far above the view it starts, at most at home; 30 unless given", FOR_BENCH,
     OPTION_REAL, AT(dive_doublings), 0.01, 1e8},
    {"dive-back", NULL, "flies back out as well", FOR_BENCH, OPTION_FLAG, AT(dive_back)},
    {"seconds", "S", "the video's length", FOR_VIDEO, OPTION_REAL, AT(seconds), 0.001, 86400},
    {"fps", "N", "frames a second", FOR_VIDEO, OPTION_INT, AT(fps), 1, 1000},
    {"from", "S", "makes the video from this time on", FOR_VIDEO, OPTION_REAL, AT(from), 0, 1e7},
    {"to", "S", "and up to this time", FOR_VIDEO, OPTION_REAL, AT(to), 0.001, 1e7},
    {"pace", "auto|even", "whether to slow down where shapes change", FOR_VIDEO, OPTION_TEXT, AT(film.pace)},
    {"hold", "S", "rests at each place", FOR_VIDEO, OPTION_TEXT, AT(film.hold)},
    {"blur", "SHARE", "motion blur over this share of a frame's time, such as 0.5", FOR_VIDEO, OPTION_TEXT,
     AT(film.blur)},
    {"fade-in", "S", "fades from black and silence", FOR_VIDEO, OPTION_TEXT, AT(film.fade_in)},
    {"fade-out", "S", "fades to them", FOR_VIDEO, OPTION_TEXT, AT(film.fade_out)},
    {"show-depth", NULL, "writes the zoom in a corner", FOR_VIDEO, OPTION_FLAG, AT(film.shows_depth)},
    {"audio", "FILE|off", "the soundtrack", FOR_VIDEO, OPTION_TEXT, AT(film.audio)},
    {"fit-audio", NULL, "makes the video as long as its soundtrack", FOR_VIDEO, OPTION_FLAG,
     AT(film.fits_audio)},
    {"codec", "NAME", "h264, hevc, av1, prores or ffv1", FOR_VIDEO, OPTION_TEXT, AT(codec)},
    {"encoder", "KIND", "auto, nvenc or software", FOR_VIDEO, OPTION_TEXT, AT(encoder)},
    {"crf", "N", "the quality of h264, hevc and av1, from 1 (best) to 51", FOR_VIDEO, OPTION_INT, AT(crf), 1,
     51},
    {"bits", "8|10|16", "of each channel; 10 is for videos", FOR_RENDER | FOR_VIDEO, OPTION_INT, AT(bits), 8,
     16},
    {"dpi", "N", "the resolution that the file records; 300 for a size on paper", FOR_RENDER, OPTION_INT,
     AT(dpi), 1, EXPORT_MAX_DPI},
    {"quality", "N", "of a JPEG, from 1 to 100; 95 unless given", FOR_RENDER, OPTION_INT, AT(quality), 1,
     100},
    {"format", "png|jpg|exr|npy", "of the pictures that go to a folder", FOR_RENDER, OPTION_TEXT, AT(format)},
    {"work-dir", "DIR", "keeps finished parts there, to resume from", FOR_RENDER | FOR_VIDEO, OPTION_TEXT,
     AT(work_dir)},
    {"shard", "I/N|auto", "makes only this share of the parts", FOR_RENDER | FOR_VIDEO, OPTION_TEXT,
     AT(shard)},
    {"discard", NULL, "writes nothing, and prints the times", FOR_RENDER | FOR_VIDEO, OPTION_FLAG,
     AT(discard)},
    {"json", NULL, "prints the result as JSON", FOR_BENCH | FOR_INFO | FOR_RENDER | FOR_VIDEO, OPTION_FLAG,
     AT(json)},
    {"halfway", NULL, "stops half-way to the minibrot", FOR_FIND, OPTION_FLAG, AT(halfway)},
    {"fraction", "F", "stops at this share of the way, such as 0.75", FOR_FIND, OPTION_REAL, AT(fraction),
     0.01, 1},
    {"misiurewicz", NULL, "finds a spiral's eye, a branch point or a tip instead", FOR_FIND, OPTION_FLAG,
     AT(misiurewicz)},
    {"upright", NULL, "turns the minibrot to lie as the whole set does", FOR_FIND, OPTION_FLAG, AT(upright)},
    {"verbose", NULL, "prints messages for developers", FOR_ALL, OPTION_FLAG, AT(verbose)},
    {"help", NULL, "prints this help", FOR_ALL, OPTION_FLAG, AT(help), .letter = 'h'},
    {"version", NULL, "prints the version", FOR_ALL, OPTION_FLAG, AT(version)},
    {"look", "NAME", "a whole built-in colouring, which the options below change", FOR_PICTURES, OPTION_TEXT,
     AT(look)},
    {"palette", "NAME|FILE", "a built-in palette, or a file's", FOR_PICTURES, OPTION_TEXT, AT(palette)},
    {"texture", "FILE", "a PNG or JPEG that tiles the outside of the set", FOR_PICTURES, OPTION_TEXT,
     AT(texture)},
    {"palette-entry", "NAME", "as --entry, for the palette's file alone", FOR_PICTURES, OPTION_TEXT,
     AT(palette_entry)},
};

enum { TABLE_ROWS = SDL_arraysize(table), OPTION_COUNT = TABLE_ROWS + COLOUR_SETTING_COUNT };

// Its name is NULL where a setting has no option.
static Option option_at(size_t index)
{
    if (index < TABLE_ROWS)
        return table[index];
    index -= TABLE_ROWS;
    const ColourSetting *setting = &colour_settings[index];
    return (Option){setting->option, setting->value_name,
                    setting->help,   FOR_PICTURES,
                    OPTION_TEXT,     .offset = offsetof(Options, colour) + index * sizeof(const char *)};
}

static bool read_size(Field field, Options *options, Error *error)
{
    PictureSize *size = &options->size;
    options->inches[0] = 0;
    Span rest = field.value;
    Span width = span_cut(&rest, span_holds(rest, 'X') ? 'X' : 'x');
    if (rest.size == 0)
        return field_fail(field, error, "must be WIDTHxHEIGHT, such as 1920x1080");
    if (print_size_has_unit(field.value))
        return print_side_read(field, width, &options->inches[0], error) &&
               print_side_read(field, rest, &options->inches[1], error);
    return field_int(field_part(field, width), 1, SCENE_MAX_SIDE, &size->width, error) &&
           field_int(field_part(field, rest), 1, SCENE_MAX_SIDE, &size->height, error) &&
           ((double)size->width * size->height <= OPTIONS_MAX_PIXELS ||
            field_fail(field, error, "has more pixels than the limit of %s",
                       decimal_of_double(OPTIONS_MAX_PIXELS).text));
}

static bool read_fp64(Field field, Fp64Mode *mode, Error *error)
{
    static const char *const names[] = {[FP64_AUTO] = "auto", [FP64_ON] = "on", [FP64_OFF] = "off"};
    int index = FP64_AUTO;
    bool done = field_choice(field, names, SDL_arraysize(names), &index, error);
    *mode = (Fp64Mode)index;
    return done;
}

static bool read_reference(Field field, ReferenceBackend *backend, Error *error)
{
    static const char *const names[] = {
        [REFERENCE_AUTO] = "auto", [REFERENCE_CPU] = "cpu", [REFERENCE_GPU] = "gpu"};
    int index = REFERENCE_AUTO;
    bool done = field_choice(field, names, SDL_arraysize(names), &index, error);
    *backend = (ReferenceBackend)index;
    return done;
}

static bool read_off(Field field, bool *is_off, Error *error)
{
    static const char *const names[] = {"on", "off"};
    int index = 0;
    bool done = field_choice(field, names, SDL_arraysize(names), &index, error);
    *is_off = index == 1;
    return done;
}

static bool store(const Option *option, const char *value, Options *options, Error *error)
{
    void *target = (char *)options + option->offset;
    Field field = {option->name, span_of(value), 0};
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)target = true;
        break;
    case OPTION_TEXT:
        *(const char **)target = value;
        break;
    case OPTION_INT:
        return field_int(field, (int)option->least, (int)option->most, target, error);
    case OPTION_REAL:
        return field_real(field, option->least, option->most, target, error);
    case OPTION_SIZE:
        return read_size(field, options, error);
    case OPTION_DEVICES:
        return devices_parse(value, target, error) ||
               field_fail(field, error, "must be auto, cpu or a list of up to 16, such as 0,1,cpu");
    case OPTION_FP64:
        return read_fp64(field, target, error);
    case OPTION_REFERENCE:
        return read_reference(field, target, error);
    case OPTION_OFF:
        return read_off(field, target, error);
    }
    return true;
}

// Where a message starts with an option's name, gives it its dashes. Returns false.
static bool add_dashes(Error *error)
{
    Span text = span_of(error->text);
    Span name = span_cut(&text, ':');
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (option_at(i).name && span_is(name, option_at(i).name)) {
            Error inner = *error;
            return error_set(error, inner.kind, "--%s", inner.text);
        }
    }
    return false;
}

static bool find_option(Span word, CommandSet command, Option *option, Error *error)
{
    bool elsewhere = false;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        *option = option_at(i);
        bool is_long = option->name && span_starts_with(word, "--") &&
                       span_is((Span){word.at + 2, word.size - 2}, option->name);
        if (!is_long && !(word.size == 2 && word.at[1] == option->letter))
            continue;
        if (option->commands & (int)command)
            return true;
        elsewhere = true;
    }
    error_set(error, ERROR_BAD_INPUT,
              elsewhere ? "%s is an option of another command; see --help" : "unknown option %s; see --help",
              span_excerpt(word).text);
    return false;
}

// Reads the option at `*index`, and leaves the index on the last word that it used.
static bool parse_option(Options *options, CommandSet command, int count, char **words, int *index,
                         Error *error)
{
    Span rest = span_of(words[*index]);
    bool joined = span_holds(rest, '=');
    Option option;
    if (!find_option(span_cut(&rest, '='), command, &option, error))
        return false;
    const char *value = rest.at;
    if (option.kind == OPTION_FLAG && joined)
        return error_set(error, ERROR_BAD_INPUT, "--%s takes no value", option.name);
    if (option.kind != OPTION_FLAG && !joined && *index + 1 < count &&
        strncmp(words[*index + 1], "--", 2) != 0)
        value = words[++*index];
    if (option.kind != OPTION_FLAG && !*value)
        return error_set(error, ERROR_BAD_INPUT, "--%s needs a value: %s", option.name, option.value_name);
    return store(&option, value, options, error) || add_dashes(error);
}

// Once the DPI is known.
static bool take_print_size(Options *options, CommandSet command, Error *error)
{
    if (!(command & FOR_RENDER))
        return error_set(error, ERROR_BAD_INPUT, "--size: only render takes a size on paper; give pixels");
    options->dpi = options->dpi ? options->dpi : PRINT_DEFAULT_DPI;
    int width = print_pixels(options->inches[0], options->dpi);
    int height = print_pixels(options->inches[1], options->dpi);
    options->size = (PictureSize){width, height};
    return (SDL_max(width, height) <= SCENE_MAX_SIDE && (double)width * height <= OPTIONS_MAX_PIXELS) ||
           error_set(error, ERROR_BAD_INPUT,
                     "--size: at %d DPI it is past the limit of %d pixels a side, or %s in all", options->dpi,
                     SCENE_MAX_SIDE, decimal_of_double(OPTIONS_MAX_PIXELS).text);
}

bool options_parse(Options *options, CommandSet command, int count, char **words, Error *error)
{
    *options = (Options){.files = words};
    bool only_files = false;
    for (int i = 0; i < count; i++) {
        if (only_files || words[i][0] != '-')
            words[options->file_count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            only_files = true;
        else if (!parse_option(options, command, count, words, &i, error))
            return false;
    }
    return options->inches[0] == 0 || take_print_size(options, command, error);
}

// Where the help is for several commands, names those that take an option which most do not.
static void print_takers(int takers, int commands)
{
    static const char *const names[] = {"window",  "render", "video",   "find",  "info",
                                        "devices", "bench",  "convert", "doctor"};
    if ((takers & FOR_PICTURES) == FOR_PICTURES || (takers & commands) == commands)
        return;
    for (size_t bit = 0; takers; bit++, takers >>= 1)
        if (takers & 1)
            printf("%s%s", names[bit], takers > 1 ? ", " : ": ");
}

static void print_names(const char *title, const char *(*name_of)(int index), int count)
{
    printf("\n%s:\n ", title);
    for (int i = 0; i < count; i++)
        printf(" %s%s", name_of(i), i + 1 == count ? "\n" : i % 8 == 7 ? ",\n " : ",");
}

static const char *formula_name(int index)
{
    return named_formula_at(index)->name;
}

static const char *source_name(int source)
{
    return layer_source_names[source];
}

void options_print_help(CommandSet commands)
{
    printf("\nOptions:\n");
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        Option option = option_at(i);
        if (!option.name || !(option.commands & (int)commands))
            continue;
        char letter[] = {'-', option.letter, ',', ' ', 0};
        char usage[64];
        snprintf(usage, sizeof usage, "%s--%s %s", option.letter ? letter : "", option.name,
                 option.value_name ? option.value_name : "");
        printf("  %-24s ", usage);
        print_takers(option.commands, (int)commands);
        printf("%s\n", option.help);
    }
    if (!((int)commands & FOR_PICTURES))
        return;
    print_names("Named formulas", formula_name, named_formula_count());
    print_names("Built-in looks", look_name, look_count());
    print_names("Styles", source_name, COLOUR_SOURCES);
    print_names("Built-in palettes", palette_builtin_name, palette_builtin_count());
}

static bool apply_look(const char *name, Colouring *colouring, Error *error)
{
    int index = look_index(name);
    if (index < 0)
        return field_fail((Field){"--look", span_of(name), 0}, error,
                          "is not a built-in look; --help lists those");
    look_apply(index, colouring);
    return true;
}

static bool apply_palette(const char *name, const char *entry, Colouring *colouring, Error *error)
{
    int index = palette_builtin_index(name);
    if (index >= 0) {
        palette_builtin(index, &colouring->layers[0].palette);
        colouring->layers[0].uses_waves = false;
        return true;
    }
    if (!*path_extension(name) && platform_path_facts(name).kind == PATH_MISSING)
        return field_fail((Field){"--palette", span_of(name), 0}, error,
                          "is neither a file nor a built-in palette; --help lists those");
    return palette_file_load(colouring, name, entry, error);
}

bool options_colour(const Options *options, const char *palette_entry, Colouring *colouring, Error *error)
{
    if ((options->look && !apply_look(options->look, colouring, error)) ||
        (options->palette && !apply_palette(options->palette, palette_entry, colouring, error)) ||
        (options->texture && !colouring_load_texture(colouring, options->texture, error)))
        return false;
    for (int i = 0; i < COLOUR_SETTING_COUNT; i++) {
        if (!options->colour[i])
            continue;
        Field field = {colour_settings[i].option, span_of(options->colour[i]), 0};
        if (!colour_setting_apply(&colour_settings[i], field, colouring, error))
            return add_dashes(error);
    }
    return true;
}

// Unless a file gave the place, another set than z^2 + c stands upright. With no centre either, it opens on
// its own home. --zoom and --rotate still apply.
static bool apply_edit(const LocationEdit *edit, bool is_loaded, Location *location, Error *error)
{
    if (!location_edit(location, edit, error))
        return false;
    if (is_loaded || !(edit->formula || edit->power || edit->seed) || view_is_quadratic(&location->view))
        return true;
    if (edit->re || edit->im)
        location->view.matrix = formula_upright_matrix(&location->view.formula);
    else
        view_go_home(&location->view);
    return location_edit(location, edit, error);
}

static bool load_and_apply(const Options *options, const char *path, bool is_loaded, Location *location,
                           Error *error)
{
    const char *file_entry = options->entry;
    const char *palette_entry = options->palette_entry;
    if (!palette_entry && location_file_has_entries(options->palette) && !location_file_has_entries(path)) {
        palette_entry = file_entry;
        file_entry = NULL;
    }
    if ((file_entry && !path) || (palette_entry && !location_file_has_entries(options->palette)))
        return error_set(error, ERROR_BAD_INPUT, "--%s needs a .par, a .upr or a .ugr to pick from",
                         file_entry && !path ? "entry" : "palette-entry");
    return (!path || location_load(location, path, file_entry, error)) &&
           (apply_edit(&options->edit, is_loaded, location, error) || add_dashes(error)) &&
           options_colour(options, palette_entry, &location->colouring, error);
}

bool options_location_of(const Options *options, const char *path, Location *location, Error *error)
{
    return load_and_apply(options, path, path && !palette_file_has_extension(path), location, error);
}

bool options_apply(const Options *options, Location *location, Error *error)
{
    return load_and_apply(options, NULL, true, location, error);
}

bool options_location(const Options *options, Location *location, Error *error)
{
    if (!options_location_of(options, options->file_count ? options->files[0] : NULL, location, error))
        return false;
    if (location->view.is_julia && !options->file_count && !options->edit.re)
        mpfr_set_zero(location->view.re, 1); // a Julia set's home is its centre of symmetry
    return true;
}

static bool edit_names_a_view(const LocationEdit *edit)
{
    return edit->re || edit->im || edit->zoom || edit->julia || edit->formula || edit->power || edit->seed;
}

bool options_name_a_view(const Options *options)
{
    return options->file_count || edit_names_a_view(&options->edit);
}

bool options_change_a_location(const Options *options)
{
    const LocationEdit *edit = &options->edit;
    bool changes = edit_names_a_view(edit) || edit->iterations || edit->escape_radius || edit->rotate ||
                   options->entry || options->look || options->palette || options->palette_entry ||
                   options->texture;
    for (int i = 0; i < COLOUR_SETTING_COUNT; i++)
        changes |= options->colour[i] != NULL;
    return changes;
}

PictureSize options_size_or(const Options *options, int width, int height)
{
    return options->size.width ? options->size : (PictureSize){width, height};
}
