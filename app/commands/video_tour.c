#include "app/commands/video_tour.h"

#include "render/base/file.h"

static Field option_field(const char *name, const char *value)
{
    return (Field){name, value ? span_of(value) : (Span){0}, 0};
}

static bool load_saved(const Options *options, Tour *tour, Error *error)
{
    bool ok = tour_load(tour, options->files[0], error);
    for (int i = 0; ok && i < tour->count; i++)
        ok = options_apply(options, &tour->keyframes[i].location, error);
    return ok &&
           (tour->count > 0 || error_set(error, ERROR_BAD_INPUT, "%s has no keyframes", options->files[0]));
}

static bool load_place(const Options *options, const char *path, Tour *tour, Error *error)
{
    if (path && path_is_tour(path))
        return error_set(error, ERROR_BAD_INPUT, "%s is a whole tour, and cannot be joined to other files",
                         path);
    Location location;
    location_init(&location);
    bool ok = (path ? options_location_of(options, path, &location, error)
                    : options_location(options, &location, error)) &&
              tour_insert(tour, tour->count, &location, error);
    location_clear(&location);
    return ok;
}

static bool apply_timing(const FilmOptions *film, Tour *tour, Error *error)
{
    int pace = tour->count == 1 ? PACE_EVEN : (int)tour->pace;
    if (!field_choice(option_field("--pace", film->pace), tour_pace_names, PACE_COUNT, &pace, error))
        return false;
    tour->pace = (TourPace)pace;
    for (int i = 0; i < tour->count; i++)
        if (!field_real(option_field("--hold", film->hold), 0, TOUR_MAX_SECONDS, &tour->keyframes[i].hold,
                        error))
            return false;
    bool is_plain_zoom = tour->pace == PACE_EVEN && tour->keyframes[0].hold == 0;
    return tour->count > 1 || is_plain_zoom || tour_start_at_home(tour, error);
}

static bool apply_sound(const Options *options, Tour *tour, Error *error)
{
    const FilmOptions *film = &options->film;
    if (film->fits_audio && options->seconds > 0)
        return error_set(error, ERROR_BAD_INPUT, "--fit-audio and --seconds both give the length: use one");
    bool is_off = film->audio && span_is(span_of(film->audio), "off");
    tour->fits_audio = film->fits_audio || (tour->fits_audio && options->seconds == 0 && !is_off);
    return !film->audio || path_join(tour->audio, "", is_off ? "" : film->audio, error);
}

bool video_tour_of(const Options *options, Tour *tour, Error *error)
{
    const FilmOptions *film = &options->film;
    bool is_saved = options->file_count == 1 && path_is_tour(options->files[0]);
    bool ok = !is_saved || load_saved(options, tour, error);
    for (int i = 0; ok && !is_saved && i < options->file_count; i++)
        ok = load_place(options, options->files[i], tour, error);
    ok = ok && (options->file_count > 0 || load_place(options, NULL, tour, error));
    tour->shows_depth |= film->shows_depth;
    return ok && apply_timing(film, tour, error) && apply_sound(options, tour, error) &&
           field_real(option_field("--blur", film->blur), 0, 1, &tour->shutter, error) &&
           field_real(option_field("--fade-in", film->fade_in), 0, TOUR_MAX_SECONDS, &tour->fade_in, error) &&
           field_real(option_field("--fade-out", film->fade_out), 0, TOUR_MAX_SECONDS, &tour->fade_out,
                      error);
}
