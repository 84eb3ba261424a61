#include "render/tour/tour.h"

#include "render/base/file.h"
#include "render/view/home.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_SPEED 4.0
#define DEFAULT_LEAST_SECONDS 4.0
#define SECONDS_A_TURN 4.0

const char *const tour_pace_names[PACE_COUNT] = {[PACE_AUTOMATIC] = "auto", [PACE_EVEN] = "even"};
const char *const easing_names[EASING_COUNT] = {[EASING_CRUISE] = "cruise",
                                                [EASING_SMOOTH] = "smooth",
                                                [EASING_IN] = "in",
                                                [EASING_OUT] = "out",
                                                [EASING_LINEAR] = "linear"};

void tour_clear(Tour *tour)
{
    for (int i = 0; i < tour->count; i++)
        location_clear(&tour->keyframes[i].location);
    free(tour->keyframes);
    *tour = (Tour){0};
}

bool tour_copy(Tour *to, const Tour *from, Error *error)
{
    *to = *from;
    to->count = 0;
    to->keyframes = malloc((size_t)SDL_max(from->count, 1) * sizeof *to->keyframes);
    if (!to->keyframes)
        return error_no_memory(error, "the tour");
    for (; to->count < from->count; to->count++) {
        Keyframe *keyframe = &to->keyframes[to->count];
        *keyframe = from->keyframes[to->count];
        location_init(&keyframe->location);
        location_copy(&keyframe->location, &from->keyframes[to->count].location);
    }
    return true;
}

void tour_forget_interest(Tour *tour, int index)
{
    for (int i = index; i <= index + 1 && i < tour->count; i++)
        tour->keyframes[i].interest.count = 0;
}

Keyframe *tour_insert(Tour *tour, int index, const Location *location, Error *error)
{
    if (tour->count == TOUR_MAX_KEYFRAMES) {
        error_set(error, ERROR_BAD_INPUT, "a tour may have at most %d keyframes", TOUR_MAX_KEYFRAMES);
        return NULL;
    }
    Location copy; // first, as `location` may be one of those that move
    location_init(&copy);
    location_copy(&copy, location);
    Keyframe *keyframes = realloc(tour->keyframes, (size_t)(tour->count + 1) * sizeof *keyframes);
    if (!keyframes) {
        location_clear(&copy);
        error_no_memory(error, "the tour");
        return NULL;
    }
    tour->keyframes = keyframes;
    memmove(keyframes + index + 1, keyframes + index, (size_t)(tour->count++ - index) * sizeof *keyframes);
    keyframes[index] = (Keyframe){.location = copy};
    tour_forget_interest(tour, index);
    return &keyframes[index];
}

bool tour_start_at_home(Tour *tour, Error *error)
{
    Keyframe *home = tour_insert(tour, 0, &tour->keyframes[0].location, error);
    if (!home)
        return false;
    view_go_home(&home->location.view);
    home->location.view.matrix = home[1].location.view.matrix;
    home->location.period = 0;
    home->location.colouring.fit = (ColourFit){0};
    return true;
}

void tour_remove(Tour *tour, int index)
{
    Keyframe *keyframe = &tour->keyframes[index];
    tour_forget_interest(tour, index);
    location_clear(&keyframe->location);
    memmove(keyframe, keyframe + 1, (size_t)(--tour->count - index) * sizeof *keyframe);
}

void tour_swap(Tour *tour, int index)
{
    Keyframe first = tour->keyframes[index];
    tour->keyframes[index] = tour->keyframes[index + 1];
    tour->keyframes[index + 1] = first;
    tour_forget_interest(tour, index);
    tour_forget_interest(tour, index + 1);
}

double tour_leg_seconds(const Tour *tour, int index)
{
    const Keyframe *keyframe = &tour->keyframes[index];
    if (index == 0 || keyframe->seconds > 0)
        return index == 0 ? 0 : keyframe->seconds;
    double length = path_between(&keyframe[-1].location.view, &keyframe->location.view).length;
    if (keyframe->speed > 0 && length / keyframe->speed >= TOUR_LEAST_SECONDS)
        return length / keyframe->speed;
    return fmax(fmax(length / DEFAULT_SPEED, DEFAULT_LEAST_SECONDS), SECONDS_A_TURN * abs(keyframe->turns));
}

// A browser names a second download "trip.tour (1).toml".
bool path_is_tour(const char *path)
{
    bool has_mark = false;
    for (const char *dot = strchr(path_name(path), '.'); dot; dot = strchr(dot + 1, '.'))
        has_mark |= SDL_strncasecmp(dot, ".tour", 5) == 0 && !SDL_isalpha((unsigned char)dot[5]);
    return has_mark && path_has_extension(path, ".toml");
}
