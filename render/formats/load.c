// Picks the reader for a file or for pasted text.
#include "render/base/file.h"
#include "render/base/log.h"
#include "render/colour/palette_tools.h"
#include "render/formats/exr_reader.h"
#include "render/formats/jpeg_comment.h"
#include "render/formats/palette_file.h"
#include "render/formats/photo.h"
#include "render/formats/png_comment.h"
#include "render/formats/text_readers.h"

#include <stdlib.h>
#include <string.h>

typedef struct FileFormat {
    const char *extension;
    bool (*read)(Reading *reading, Error *error);
    bool is_palette;
    bool has_entries;
} FileFormat;

enum { KFR, F3, PAR, XPF, KFP, MAP, UGR, GGR, FORMAT_COUNT };

static const FileFormat formats[FORMAT_COUNT] = {
    [KFR] = {".kfr", kfr_read, false, false}, [F3] = {".toml", f3_read, false, false},
    [PAR] = {".par", par_read, false, true},  [XPF] = {".xpf", xpf_read, false, false},
    [KFP] = {".kfp", kfr_read, true, false},  [MAP] = {".map", map_read, true, false},
    [UGR] = {".ugr", ugr_read, true, true},   [GGR] = {".ggr", ggr_read, true, false},
};

static const FileFormat *format_of_path(const char *path)
{
    for (int i = 0; path && i < FORMAT_COUNT; i++)
        if (path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

// The format that has words which start like this one, or NULL.
static const FileFormat *format_of_word(Span word)
{
    static const struct {
        const char *start;
        int format;
    } signs[] = {
        {"Im:", KFR},          {"Colors:", KFR},        {"MandelscopeFormat:", KFR},
        {"location.real", F3}, {"location.imag", F3},   {"location.zoom", F3},
        {"[location]", F3},    {"\"fraktaler-3\"", F3}, {"center-mag", PAR},
        {"corners=", PAR},     {"type=", PAR},          {"colors=", PAR},
        {"(initstate", XPF},   {"(view", XPF},          {"gradient:", UGR},
    };
    for (size_t i = 0; i < SDL_arraysize(signs); i++)
        if (span_starts_with(word, signs[i].start))
            return &formats[signs[i].format];
    return NULL;
}

// The first line that belongs to one format decides. Text with none is read as a .kfr, which says what it
// lacks.
static const FileFormat *format_of_text(const char *text)
{
    enum { MAP_LINES = 8 }; // of three short numbers each
    int map_lines = 0;
    for (Span rest = span_of(text); rest.size;) {
        Span line = span_trim(span_cut(&rest, '\n'));
        if (span_starts_with(line, "GIMP Gradient"))
            return &formats[GGR];
        int bytes = 0;
        for (int index = 0; line.size; index++) {
            Span word = span_word(&line);
            const FileFormat *format = format_of_word(word);
            if (format && (index == 0 || (format != &formats[KFR] && format != &formats[UGR])))
                return format;
            bytes += bytes == index && word.size <= 3 && span_only_of(word, "0123456789");
        }
        map_lines += bytes == 3;
    }
    return &formats[map_lines >= MAP_LINES ? MAP : KFR];
}

// Locations that are not read, though a palette inside one may be.
typedef struct ForeignFormat {
    const char *extension, *program;
    const char *line; // one that all its files have
} ForeignFormat;

static const ForeignFormat foreign_formats[] = {
    {".upr", "Ultra Fractal", "mapping:"},
    {".fct", "Gnofract 4D", "gnofract4d parameter file"},
    {".fdn", "Fractadyne", "app=Fractadyne"},
};

static bool has_line(const char *text, const char *wanted)
{
    for (Span rest = span_of(text); rest.size;)
        if (span_is(span_trim(span_cut(&rest, '\n')), wanted))
            return true;
    return false;
}

static bool check_not_foreign(const FileFormat *format, const Reading *reading, Error *error)
{
    bool may_be_foreign = !format_of_path(reading->path) || format->is_palette;
    for (size_t i = 0; may_be_foreign && i < SDL_arraysize(foreign_formats); i++) {
        const ForeignFormat *foreign = &foreign_formats[i];
        if ((reading->path && path_has_extension(reading->path, foreign->extension)) ||
            has_line(reading->text, foreign->line))
            return error_set(error, ERROR_BAD_INPUT, "the locations of %s (%s) cannot be opened%s",
                             foreign->program, foreign->extension,
                             format->is_palette ? "; --palette takes its colours" : "");
    }
    return true;
}

static char *read_comment(const char *path, size_t *size, Error *error)
{
    FILE *file = file_open(path, error);
    if (!file)
        return NULL;
    char *bytes =
        path_is_jpeg(path) ? jpeg_comment_read(file, size, error) : png_comment_read(file, size, error);
    fclose(file);
    if (!bytes)
        error_prefix(error, path);
    return bytes;
}

// A pipe has no size, and is measured as it is read.
static char *read_plain_file(const char *path, size_t *size, Error *error)
{
    PathFacts facts = platform_path_facts(path);
    if (facts.kind != PATH_FILE || facts.size <= TEXT_MAX_BYTES)
        return file_read(path, TEXT_MAX_BYTES, size, error);
    text_too_long(error);
    error_prefix(error, path);
    return NULL;
}

char *read_text_file(const char *path, Error *error)
{
    size_t size = 0;
    char *bytes = path_is_photo(path)                ? read_comment(path, &size, error)
                  : path_has_extension(path, ".exr") ? exr_file_read_location(path, &size, error)
                                                     : read_plain_file(path, &size, error);
    if (!bytes)
        return NULL;
    char *text = text_decode(bytes, size, error);
    free(bytes);
    if (!text)
        error_prefix(error, path);
    return text;
}

// Blanks the marks that forums and chats put around code.
static void blank_markup(char *text)
{
    static const char *const marks[] = {"```toml", "[code]", "[/code]"};
    for (Span rest = span_of(text); rest.size; rest = (Span){rest.at + 1, rest.size - 1}) {
        if (*rest.at != '[' && *rest.at != '`')
            continue;
        size_t size = span_starts_with(rest, "```\n") || span_is(rest, "```") ? 3 : 0;
        if (rest.at > text && rest.at[-1] != '\n') // a .par's colours may end in backquotes
            size = 0;
        for (size_t i = 0; i < SDL_arraysize(marks); i++)
            size = span_starts_with(rest, marks[i]) ? strlen(marks[i]) : size;
        memset(text + (rest.at - text), ' ', size);
    }
}

static bool read_as(const FileFormat *format, Reading *reading, Error *error)
{
    if (!reading->wants_palette && !check_not_foreign(format, reading, error))
        return false;
    reading->colours_only = reading->wants_palette || format->is_palette;
    const char *wanted = reading->colours_only ? "palette" : "view and no palette";
    if (reading->entry && !format->has_entries)
        return error_set(error, ERROR_BAD_INPUT, "only a .par or a .ugr has entries to pick from");
    if (!format->read(reading, error))
        return false;
    if (reading->colours_only)
        return reading->has_colours || error_set(error, ERROR_BAD_INPUT, "it holds no %s", wanted);
    return location_check(&reading->location, error);
}

static void tell(Reading *reading)
{
    if (reading->colours_only && !reading->wants_palette &&
        !(reading->path && palette_file_has_extension(reading->path)))
        reading_note(reading, "only colours were found in it, so the view is unchanged");
    char text[sizeof reading->notice + sizeof reading->left_out.names + 32];
    SDL_strlcpy(text, reading->notice, sizeof text);
    left_out_describe(&reading->left_out, text, sizeof text);
    const char *name = reading->path ? path_name(reading->path) : "pasted text";
    // A notice is given only once, which suits palettes, as the window reads its own unasked.
    if (*text && reading->wants_palette)
        log_notice("%s: %s", name, text);
    else if (*text)
        log_error("%s: %s", name, text);
}

// Frees the text. Changes the colouring, and the rest of the location unless that is NULL or the text holds
// only colours.
static bool read_into(Reading *reading, Colouring *colouring, Location *location, Error *error)
{
    if (!reading->text)
        return false;
    blank_markup(reading->text);
    const FileFormat *format = format_of_path(reading->path);
    location_init(&reading->location);
    reading->location.colouring = *colouring;
    reading->location.colouring.fit = (ColourFit){0};
    bool done = read_as(format ? format : format_of_text(reading->text), reading, error);
    if (done && !reading->colours_only && location) {
        location_copy(location, &reading->location);
    } else if (done) {
        reading->location.colouring.fit = colouring->fit;
        *colouring = reading->location.colouring;
    }
    if (done)
        tell(reading);
    location_clear(&reading->location);
    free(reading->text);
    return done || (reading->path && error_prefix(error, reading->path));
}

bool location_load(Location *location, const char *path, const char *entry, Error *error)
{
    Reading reading = {.text = read_text_file(path, error), .path = path, .entry = entry};
    return read_into(&reading, &location->colouring, location, error);
}

bool location_from_text(Location *location, const char *text, Error *error)
{
    Reading reading = {.text = text_decode(text, strlen(text), error)};
    return read_into(&reading, &location->colouring, location, error);
}

bool palette_from_photo_file(Palette *palette, const char *path, Error *error)
{
    enum { ENOUGH_SIDE = 128 };
    Photo photo;
    if (!photo_load(path, ENOUGH_SIDE, &photo, error))
        return false;
    bool done = palette_from_pixels(photo.rgba, (size_t)photo.width * (size_t)photo.height, palette);
    free(photo.rgba);
    if (done)
        text_copy_line(palette->name, sizeof palette->name,
                       span_between(path_name(path), path_extension(path)));
    return done || error_set(error, ERROR_BAD_INPUT, "%s: every pixel is transparent", path);
}

bool palette_file_load(Colouring *colouring, const char *path, const char *entry, Error *error)
{
    Reading reading = {
        .text = read_text_file(path, error), .path = path, .entry = entry, .wants_palette = true};
    if (read_into(&reading, colouring, NULL, error))
        return true;
    if (!path_is_photo(path) || entry || !palette_from_photo_file(&colouring->layers[0].palette, path, error))
        return false;
    log_notice("%s: no palette could be read from it, so one is made of its pixels", path_name(path));
    return true;
}

bool palette_file_has_extension(const char *path)
{
    const FileFormat *format = format_of_path(path);
    return format && format->is_palette;
}

bool location_file_has_entries(const char *path)
{
    const FileFormat *format = format_of_path(path);
    return format && format->has_entries;
}
