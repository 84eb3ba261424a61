// A tour: the keyframes of a film, with what is said and heard over it. It is saved as a .tour.toml.
#pragma once

#include "render/base/platform.h"
#include "render/formats/location.h"
#include "render/view/camera.h"

enum { TOUR_MAX_KEYFRAMES = 1000, TOUR_MAX_TURNS = 1000, TOUR_TEXT_SIZE = 256 };

#define TOUR_EXTENSION ".tour.toml"
#define TOUR_FORMAT_KEY "mandelscope_tour"
#define TOUR_FORMAT 1
#define TOUR_MAX_SECONDS 86400.0
#define TOUR_LEAST_SECONDS 0.001
#define TOUR_LEAST_SPEED 0.001
#define TOUR_MAX_SPEED 1e6

typedef struct Keyframe {
    Location location;
    char name[TOUR_TEXT_SIZE];    // for the Tour panel's list
    char caption[TOUR_TEXT_SIZE]; // shown on arrival
    double hold;                  // in seconds

    // Of the leg that arrives here.
    double seconds; // 0 leaves it to the speed
    double speed;   // doublings a second; 0 is the default
    Easing easing;
    int turns;
    Interest interest; // measured by tour_measure_interest, and not saved
} Keyframe;

typedef enum TourPace { PACE_AUTOMATIC, PACE_EVEN, PACE_COUNT } TourPace;

// Zeroed, it is empty.
typedef struct Tour {
    Keyframe *keyframes;
    int count;
    TourPace pace;
    double shutter; // the share of a frame's time that motion blur spans; 0 for none
    double fade_in, fade_out;
    bool shows_depth;
    char audio[PATH_CAPACITY]; // "" for none
    bool fits_audio;           // the legs are stretched, so that the film ends with the sound
} Tour;

// The names that files and options hold.
extern const char *const tour_pace_names[PACE_COUNT];
extern const char *const easing_names[EASING_COUNT];

void tour_clear(Tour *tour);                              // leaves it zeroed
bool tour_copy(Tour *to, const Tour *from, Error *error); // `to` is zeroed, and is to be cleared in any case

// Puts a keyframe with the default timing before the one at `index`, which may be the count.
Keyframe *tour_insert(Tour *tour, int index, const Location *location, Error *error);
void tour_remove(Tour *tour, int index);
void tour_swap(Tour *tour, int index); // with the next

// Puts the home view of the first keyframe's set before it, turned and coloured alike.
bool tour_start_at_home(Tour *tour, Error *error);

// Call when a keyframe's place has changed.
void tour_forget_interest(Tour *tour, int index);

// The time of the leg that arrives at a keyframe.
double tour_leg_seconds(const Tour *tour, int index);

// Files

bool path_is_tour(const char *path);

// On success they replace the tour, and on failure change nothing. The names of other files in it start from
// the folder of `path`; if that is NULL, none is opened.
bool tour_load(Tour *tour, const char *path, Error *error);
bool tour_from_text(Tour *tour, const char *bytes, size_t size, const char *path, Error *error);

// The text holds every place in full. `path` is where it will lie, or NULL. The caller frees it.
char *tour_to_text(const Tour *tour, const char *path, Error *error);
bool tour_save(const Tour *tour, const char *path, Error *error);
