// The command line's options. To add one, give it a field here and a row in the table in options.c.
#pragma once

#include "render/device/device_list.h"
#include "render/export/export.h"
#include "render/formats/colour_settings.h"
#include "render/formats/location.h"
#include "render/reference/reference_settings.h"

// Commands as bits, so that an option can name those that take it.
typedef enum CommandSet {
    FOR_WINDOW = 1 << 0,
    FOR_RENDER = 1 << 1,
    FOR_VIDEO = 1 << 2,
    FOR_FIND = 1 << 3,
    FOR_INFO = 1 << 4,
    FOR_DEVICES = 1 << 5,
    FOR_BENCH = 1 << 6,
    FOR_CONVERT = 1 << 7,
    FOR_DOCTOR = 1 << 8,
} CommandSet;

#define OPTIONS_MAX_PIXELS 1e11

typedef struct PictureSize {
    int width, height;
} PictureSize;

// What `video` lays over a tour. The numbers stay text, since 0 differs from one that was not given.
typedef struct FilmOptions {
    const char *pace, *hold, *blur, *fade_in, *fade_out, *audio;
    bool fits_audio, shows_depth;
} FilmOptions;

// An option that was not given is 0, false or NULL, and the command chooses its default. Text is UTF-8, and
// borrowed from the arguments.
typedef struct Options {
    char **files;
    int file_count;
    bool help, version, verbose;

    LocationEdit edit;
    const char *entry;
    bool lists_entries;
    const char *palette, *palette_entry;
    const char *look, *texture;
    const char *colour[COLOUR_SETTING_COUNT];

    PictureSize size;
    double inches[2]; // where --size has a unit; `size` then follows from the DPI
    int samples;
    DeviceList devices;
    Fp64Mode fp64;
    ReferenceBackend reference;
    bool no_cache;
    const char *output;
    const char *capture_dir;
    bool via_host, synchronous;
    bool full_screen, autopilot;
    int autopilot_seed;
    bool dive, dive_back;
    double dive_speed, dive_fps, dive_doublings;
    FilmOptions film;
    double seconds, from, to;
    const char *codec, *encoder;
    int fps;
    int crf, bits;
    int dpi, quality;
    const char *format;
    const char *work_dir, *shard;
    bool discard;
    bool halfway, upright, misiurewicz;
    double fraction;
    bool json;
} Options;

// Reads the words that follow the command's name. Moves the file names to the front of `words`; after a
// failure, those that came before it.
bool options_parse(Options *options, CommandSet command, int count, char **words, Error *error);

void options_print_help(CommandSet commands);

// Loads `path`, unless it is NULL, into an initialised location, and applies the options over it.
bool options_location_of(const Options *options, const char *path, Location *location, Error *error);

// Applies them over a place that is loaded already.
bool options_apply(const Options *options, Location *location, Error *error);

// As options_location_of, for the command's FILE, if it has one.
bool options_location(const Options *options, Location *location, Error *error);

// The colour options alone. `palette_entry` may be NULL.
bool options_colour(const Options *options, const char *palette_entry, Colouring *colouring, Error *error);

// Whether a file or an option says where to look.
bool options_name_a_view(const Options *options);

// Whether an option would change the view, the limit or the colours that a file holds.
bool options_change_a_location(const Options *options);

// --size, or the command's default.
PictureSize options_size_or(const Options *options, int width, int height);
