// Reads a .tour.toml.
#include "render/base/file.h"
#include "render/base/log.h"
#include "render/formats/left_out.h"
#include "render/formats/palette_file.h"
#include "render/tour/tour.h"
#include "render/tour/tour_prose.h"

#include <stdlib.h>
#include <string.h>

#define MOST_BITS 4e8 // in all the keyframes' centres, which a few bytes of zoom can ask for

enum { FORMAT, PACE, BLUR, FADE_IN, FADE_OUT, SHOW_DEPTH, AUDIO, FIT_AUDIO, TOUR_KEYS };

static const char *const tour_keys[TOUR_KEYS] = {TOUR_FORMAT_KEY, "pace",       "blur",  "fade_in",
                                                 "fade_out",      "show_depth", "audio", "fit_audio"};

enum {
    NAME,
    CAPTION,
    SECONDS,
    SPEED,
    EASING,
    TURNS,
    HOLD,
    FILE_NAME,
    ENTRY,
    PLACE,
    PALETTE,
    RE,
    IM,
    ZOOM,
    ITERATIONS,
    ROTATE,
    JULIA,
    KEYFRAME_KEYS,
};

static const char *const keyframe_keys[KEYFRAME_KEYS] = {
    "name",  "caption", "seconds", "speed", "easing", "turns",      "hold",   "file", "entry",
    "place", "palette", "re",      "im",    "zoom",   "iterations", "rotate", "julia"};

typedef struct KeyframeFields {
    Field of[KEYFRAME_KEYS];
    int line;
} KeyframeFields;

typedef struct TourReading {
    const char *path;
    TourProse prose;
    Field fields[TOUR_KEYS];
    KeyframeFields keyframes[TOUR_MAX_KEYFRAMES];
    int count;
    LeftOut left_out;
    Tour tour;
} TourReading;

// Sorting the values

static bool file_value(TourReading *self, TomlValue value, Span key, const char *const *keys, int count,
                       Field *fields, Error *error)
{
    for (int i = 0; i < count; i++) {
        if (!span_is(key, keys[i]))
            continue;
        fields[i] = (Field){keys[i], span_of(tour_prose_text(&self->prose, value.text)), value.line};
        return !value.is_float || keys != keyframe_keys || (i != RE && i != IM) ||
               field_fail(fields[i], error, "must be a number in quotes");
    }
    left_out_add(&self->left_out, key);
    return true;
}

static bool sort_value(TourReading *self, TomlValue value, Error *error)
{
    Span rest = span_of(value.path);
    Span key = span_cut(&rest, '.');
    if (!span_is(key, "keyframe"))
        return !key.size || rest.size ||
               file_value(self, value, key, tour_keys, TOUR_KEYS, self->fields, error);
    Span number = span_cut(&rest, '.');
    if ((number.size && !span_only_of(number, "0123456789")) || (!rest.size && *value.text))
        return error_set(error, ERROR_BAD_INPUT, "line %d: each keyframe starts with [[keyframe]]",
                         value.line);
    if (!number.size)
        return true;
    uint64_t index = strtoull(number.at, NULL, 10);
    if (index >= TOUR_MAX_KEYFRAMES)
        return error_set(error, ERROR_BAD_INPUT, "it has more keyframes than the limit of %d",
                         TOUR_MAX_KEYFRAMES);
    KeyframeFields *keyframe = &self->keyframes[index];
    if (rest.size)
        return file_value(self, value, rest, keyframe_keys, KEYFRAME_KEYS, keyframe->of, error);
    if (keyframe->line)
        return error_set(error, ERROR_BAD_INPUT,
                         "line %d: every [[keyframe]] must be in the same letter case", value.line);
    keyframe->line = value.line;
    self->count = SDL_max(self->count, (int)index + 1);
    return true;
}

// Reading them

static bool read_line(Field field, char text[TOUR_TEXT_SIZE], Error *error)
{
    return !field_present(field) || text_copy_line(text, TOUR_TEXT_SIZE, span_trim(field.value)) ||
           field_fail(field, error, "is longer than the limit of %d bytes", TOUR_TEXT_SIZE - 1);
}

static bool read_path(const TourReading *self, Field field, char path[PATH_CAPACITY], Error *error)
{
    const char *name = field.value.at;
    bool is_absolute = *name == '/' || *name == '\\' || (*name && name[1] == ':');
    int folder = is_absolute || !self->path ? 0 : (int)(path_name(self->path) - self->path);
    if (span_holds(field.value, '\n') || !*name)
        return field_fail(field, error, "is not a file's name");
    return snprintf(path, PATH_CAPACITY, "%.*s%s", folder, self->path ? self->path : "", name) <
               PATH_CAPACITY ||
           field_fail(field, error, "is too long");
}

static bool read_path_to_open(const TourReading *self, Field field, char path[PATH_CAPACITY], Error *error)
{
    return self->path ? read_path(self, field, path, error)
                      : field_fail(field, error, "can be opened only from a tour's file");
}

static bool fail_within(Field field, Error *error)
{
    error_prefix(error, field.name);
    return error_at_line(error, field.line);
}

static bool read_palette(const TourReading *self, Field field, Colouring *colouring, Error *error)
{
    char path[PATH_CAPACITY];
    int index = palette_builtin_index(field.value.at);
    if (index >= 0) {
        palette_builtin(index, &colouring->layers[0].palette);
        colouring->layers[0].uses_waves = false;
        return true;
    }
    if (!*path_extension(field.value.at))
        return field_fail(field, error, "is neither a file nor a built-in palette");
    return (read_path_to_open(self, field, path, error) &&
            (palette_file_load(colouring, path, NULL, error) || fail_within(field, error)));
}

// `location` starts as the previous keyframe's.
static bool read_place(const TourReading *self, const KeyframeFields *fields, Location *location,
                       Error *error)
{
    const Field *of = fields->of;
    char path[PATH_CAPACITY];
    if (field_present(of[FILE_NAME]) && field_present(of[PLACE]))
        return field_fail(of[FILE_NAME], error, "is given beside a place: a keyframe takes one of the two");
    if (field_present(of[ENTRY]) && !field_present(of[FILE_NAME]))
        return field_fail(of[ENTRY], error, "needs a file to pick from");
    if (field_present(of[FILE_NAME]) &&
        !(read_path_to_open(self, of[FILE_NAME], path, error) &&
          (location_load(location, path, of[ENTRY].value.at, error) || fail_within(of[FILE_NAME], error))))
        return false;
    if (field_present(of[PLACE]) && !location_from_text(location, of[PLACE].value.at, error))
        return fail_within(of[PLACE], error);
    LocationEdit edit = {.re = of[RE].value.at,
                         .im = of[IM].value.at,
                         .zoom = of[ZOOM].value.at,
                         .iterations = of[ITERATIONS].value.at,
                         .rotate = of[ROTATE].value.at,
                         .julia = of[JULIA].value.at};
    if (!location_edit(location, &edit, error)) {
        for (int key = RE; key <= JULIA; key++)
            if (field_present(of[key]) && span_starts_with(span_of(error->text), of[key].name))
                return error_at_line(error, of[key].line);
        return error_at_line(error, fields->line);
    }
    return !field_present(of[PALETTE]) || read_palette(self, of[PALETTE], &location->colouring, error);
}

static bool read_timing(const Field *of, Keyframe *keyframe, Error *error)
{
    int easing = EASING_CRUISE;
    double turns = 0;
    if (field_present(of[SECONDS]) && field_present(of[SPEED]))
        return field_fail(of[SPEED], error, "is given beside seconds: a keyframe takes one of the two");
    bool ok = field_real(of[SECONDS], TOUR_LEAST_SECONDS, TOUR_MAX_SECONDS, &keyframe->seconds, error) &&
              field_real(of[SPEED], TOUR_LEAST_SPEED, TOUR_MAX_SPEED, &keyframe->speed, error) &&
              field_real(of[HOLD], 0, TOUR_MAX_SECONDS, &keyframe->hold, error) &&
              field_choice(of[EASING], easing_names, EASING_COUNT, &easing, error) &&
              field_real(of[TURNS], -TOUR_MAX_TURNS, TOUR_MAX_TURNS, &turns, error);
    keyframe->easing = (Easing)easing;
    keyframe->turns = (int)turns;
    return ok && (turns == keyframe->turns ||
                  field_fail(of[TURNS], error, "must be a whole number; rotate gives the rest"));
}

static bool read_keyframes(TourReading *self, Error *error)
{
    Location location;
    location_init(&location);
    double bits = 0;
    bool ok = true;
    for (int i = 0; ok && i < self->count; i++) {
        const KeyframeFields *fields = &self->keyframes[i];
        Keyframe *keyframe =
            read_place(self, fields, &location, error) ? tour_insert(&self->tour, i, &location, error) : NULL;
        bits += (double)SDL_max(mpfr_get_prec(location.view.re), mpfr_get_prec(location.view.julia_re));
        ok = keyframe && read_timing(fields->of, keyframe, error) &&
             read_line(fields->of[NAME], keyframe->name, error) &&
             read_line(fields->of[CAPTION], keyframe->caption, error) &&
             (bits <= MOST_BITS ||
              error_set(error, ERROR_BAD_INPUT, "its places have more bits in all than the limit of %.0f",
                        MOST_BITS));
    }
    location_clear(&location);
    return ok;
}

static bool read_tour(TourReading *self, Error *error)
{
    for (size_t i = 0; i < toml_count(self->prose.document); i++)
        if (!sort_value(self, toml_value(self->prose.document, i), error))
            return false;
    const Field *of = self->fields;
    Tour *tour = &self->tour;
    int format = TOUR_FORMAT;
    int pace = PACE_AUTOMATIC;
    if (!field_int(of[FORMAT], 1, INT32_MAX, &format, error))
        return false;
    if (format > TOUR_FORMAT)
        return field_fail(of[FORMAT], error, "is the format of a newer Mandelscope");
    if (self->count == 0 && !field_present(of[FORMAT]))
        return error_set(error, ERROR_BAD_INPUT, "not a tour: it has no [[keyframe]]");
    bool ok = field_choice(of[PACE], tour_pace_names, PACE_COUNT, &pace, error) &&
              field_real(of[BLUR], 0, 1, &tour->shutter, error) &&
              field_real(of[FADE_IN], 0, TOUR_MAX_SECONDS, &tour->fade_in, error) &&
              field_real(of[FADE_OUT], 0, TOUR_MAX_SECONDS, &tour->fade_out, error) &&
              field_switch(of[SHOW_DEPTH], &tour->shows_depth, error) &&
              field_switch(of[FIT_AUDIO], &tour->fits_audio, error) &&
              (!field_present(of[AUDIO]) || read_path(self, of[AUDIO], tour->audio, error));
    tour->pace = (TourPace)pace;
    return ok && read_keyframes(self, error);
}

bool tour_from_text(Tour *tour, const char *bytes, size_t size, const char *path, Error *error)
{
    TourReading *self = calloc(1, sizeof *self);
    if (!self)
        return error_no_memory(error, "the tour");
    self->path = path;
    bool ok = tour_prose_open(&self->prose, bytes, size, error) && read_tour(self, error);
    char notice[sizeof self->left_out.names + 32] = "";
    left_out_describe(&self->left_out, notice, sizeof notice);
    if (ok && *notice)
        log_error("%s: %s", path ? path_name(path) : "the tour", notice);
    tour_clear(ok ? tour : &self->tour);
    if (ok)
        *tour = self->tour;
    tour_prose_close(&self->prose);
    free(self);
    return ok;
}

bool tour_load(Tour *tour, const char *path, Error *error)
{
    size_t size = 0;
    char *bytes = file_read(path, TEXT_MAX_BYTES, &size, error);
    bool ok = bytes && (tour_from_text(tour, bytes, size, path, error) || error_prefix(error, path));
    free(bytes);
    return ok;
}
