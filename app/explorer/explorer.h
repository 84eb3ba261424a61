// The explorer as the panels see it: its state, and what they can ask of it. UI thread only; no call waits.
#pragma once

#include "app/explorer/actions.h"
#include "app/explorer/history.h"
#include "app/explorer/playback.h"
#include "render/device/device_list.h"
#include "render/formats/location.h"

typedef struct Explorer Explorer;

typedef enum LimitSource {
    LIMIT_AUTOMATIC,
    LIMIT_SAVED, // came with the location, and holds until the zoom changes
    LIMIT_BY_HAND,
} LimitSource;

typedef struct ExplorerStatus {
    int width, height; // of the picture, in pixels
    LimitSource limit_source;
    const char *method;  // such as "perturbation, LA, AT"; "" until known
    char arithmetic[48]; // such as "FP32" or "FP32 + 2xFP32"
    char devices[160];   // names of those in use
    double frame_ms;     // smoothed

    // What is under way, such as "Reference", "Finding" or "Antialiasing"; NULL when idle.
    const char *activity;
    double progress;     // of the activity, from 0 to 1
    double seconds_left; // of a long reference; otherwise 0
    bool is_current;     // the picture is of this place, and not the last one held over
    bool complete;       // every pixel shows its own sample

    bool autopilot, julia_inset, full_screen;
    bool shows_marks, shows_readout;
    int inset_bottom;           // in pixels from the top; 0 with no inset in view
    bool is_misiurewicz;        // the view's centre, which then has a preperiod
    uint64_t preperiod, period; // of the centre; the period is 0 when unknown
    bool is_screen_saver;       // only the picture is to be shown
    bool fit_is_frozen;
    unsigned colouring_edits; // counts the calls of explorer_set_colouring
    bool can_go_back, can_go_forward;

    // The latest news for the user, such as where a screenshot went. Show it when the serial changes.
    char message[600];
    bool message_is_error;
    unsigned message_serial;
    bool errors_are_past; // something has gone well since the last error
} ExplorerStatus;

typedef struct ExplorerPreferences {
    double flight_speed; // doublings a second
    int samples;         // for a pixel at rest; 1 is no antialiasing
    bool unskews_in_flight;
    double part_way; // the share of the way to a minibrot at which a Julia morph stops
} ExplorerPreferences;

const ExplorerStatus *explorer_status(const Explorer *explorer);

// The view on the screen, with the limit and the colour mapping in use: ready to save or export.
const Location *explorer_location(const Explorer *explorer);

History *explorer_history(Explorer *explorer);

// The --devices and --fp64 that exports from the window should use.
DeviceList explorer_devices(const Explorer *explorer);
Fp64Mode explorer_fp64(const Explorer *explorer);

const char *explorer_capture_folder(const Explorer *explorer); // --capture-dir, or NULL

// Jumps there, colouring included; Back returns.
void explorer_go_to(Explorer *explorer, const Location *location);

// Jumps to a view, with an automatic limit and the present colours. With no `adds_to_history`, Back passes
// over the view that is left.
void explorer_show_view(Explorer *explorer, const View *view, bool adds_to_history);

// These load in the background, and report a failure as a message. The first takes a location, a palette, or
// a picture with no location inside, which is a photograph. That becomes the chosen layer's palette, or its
// image if the layer shows one.
void explorer_open_file(Explorer *explorer, const char *path);
void explorer_open_photo(Explorer *explorer, const char *path);
void explorer_fly_to_file(Explorer *explorer, const char *path); // a location, by a tour's path
// Shows what the caller has loaded itself.
void explorer_show_opened(Explorer *explorer, const Location *location, bool colours_only);
void explorer_choose_layer(Explorer *explorer, int layer);

// Plays a copy of the tour from a time in it, until it ends or the user moves the view. `length` is as
// timeline_open's seconds. A run of these and of moments shown is one step in the history.
void explorer_play(Explorer *explorer, const Tour *tour, double length, double from_seconds);
void explorer_show_moment(Explorer *explorer, const Timeline *timeline, double seconds);
const Playback *explorer_playback(const Explorer *explorer);

// Shows at the next frame, from the stored samples.
void explorer_set_colouring(Explorer *explorer, const Colouring *colouring);

// Keeps the colour mapping's fit as it is, until the next jump.
void explorer_freeze_fit(Explorer *explorer, bool is_frozen);

void explorer_set_limit(Explorer *explorer, uint64_t limit); // or LOCATION_AUTOMATIC_LIMIT

ExplorerPreferences explorer_preferences(const Explorer *explorer);
void explorer_set_preferences(Explorer *explorer, ExplorerPreferences preferences);

// As a tap on the action's key. Ignores ACTION_CANCEL and the actions for the panels: see panels_act.
void explorer_act(Explorer *explorer, Action action);

// Stops whatever moves the view, searches or loads. False if that was nothing but the tail of a motion.
bool explorer_stop_activity(Explorer *explorer);

// Stops computing, until the view moves.
void explorer_pause(Explorer *explorer);

void explorer_say(Explorer *explorer, bool is_error, const char *format, ...) SDL_PRINTF_VARARG_FUNC(3);

// The middle of the picture, shrunk to fill width x height: 8-bit RGB, top row first. False if there is no
// picture yet.
bool explorer_thumbnail(Explorer *explorer, int width, int height, uint8_t *rgb);

enum {
    PREVIEW_WIDTH = 176,
    PREVIEW_HEIGHT = 99,
    PREVIEW_BYTES = PREVIEW_WIDTH * PREVIEW_HEIGHT * 4,
    MOST_PREVIEWS = 128
};

// Takes over an array from malloc of colourings to show the present view in.
void explorer_set_previews(Explorer *explorer, Colouring *looks, int count);

// Asks for one of them, and must be called in every frame that shows it. If its picture is newer than
// `serial`, which starts at 0, this updates that and returns RGBA bytes, top row first. Otherwise it returns
// NULL.
const uint8_t *explorer_preview(Explorer *explorer, int index, unsigned *serial);
