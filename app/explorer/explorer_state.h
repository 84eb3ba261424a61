// The explorer's parts, and what they call in each other. The panels use explorer.h instead.
#pragma once

#include "app/explorer/explorer.h"
#include "app/explorer/gl_window.h"
#include "app/explorer/instruments_state.h"
#include "app/explorer/navigation.h"
#include "app/explorer/previews.h"
#include "render/display/capture.h"
#include "render/export/screenshot.h"

// Zero is the default for every field.
typedef struct ExplorerOptions {
    int width, height;
    SchedulerOptions scheduler; // with the devices as the user gave them
    int samples;                // stands in for the stored preference
    const char *capture_folder;
    bool limit_by_hand; // the first location's limit outlasts a zoom
    bool debug;         // asks for OpenGL's messages
} ExplorerOptions;

typedef struct Pointer {
    double x, y; // a screen offset, as in view.h
    int modifiers;
} Pointer;

typedef struct Loader {
    Task task;
    char path[PATH_CAPACITY];
    Location location;
    bool is_photo;
    bool flies;              // to the location, rather than jump
    int layer, chosen_layer; // that this photograph is for, and that the next will be
} Loader;

typedef struct Inset {
    Canvas *canvas; // NULL until it is first shown; then kept, as closing it would wait for its thread
    bool is_wanted;
    bool was_shown; // in the last frame
    View view;
    uint32_t jump;
    double jumped_ms;
} Inset;

typedef struct Unskewer {
    Sample overview[OVERVIEW_SAMPLES];
    View overview_view;
    uint32_t overview_count; // of the one that gave the goal
    bool has_goal;
    Matrix goal; // that a flight eases toward
} Unskewer;

// A screenshot on its way: from the card, then to the disk.
typedef struct PendingScreenshot {
    bool active;
    bool is_copy; // for the clipboard
    Capture capture;
    Location location;
    Screenshot *writer;
} PendingScreenshot;

enum { MOST_SCREENSHOTS = 4 };

struct Explorer {
    ExplorerOptions options;
    GlWindow gl_window;
    Canvas *canvas;
    int canvases_lost; // to OpenGL's errors, since the last complete picture
    bool measure_sharpness, quitting;
    ExplorerPreferences preferences;
    ExplorerStatus status;
    DeviceList named_devices; // those that the status names

    Navigation navigation;
    Pointer pointer;
    double frame_started_ms, frame_cost_ms;
    int frames_due; // to the panels, which take a few to settle after an event

    Finder finder;
    Marks marks;
    PointerReadout readout;
    Loader loader;
    Previews previews;
    Inset inset;
    Unskewer unskewer;
    PendingScreenshot screenshots[MOST_SCREENSHOTS];
    int screenshots_wanted;
    bool wants_copy; // one of those is for the clipboard
};

// open_close.c

Explorer *explorer_open(const ExplorerOptions *options, const Location *location, Error *error);
void explorer_close(Explorer *explorer); // finishes any screenshots first; accepts NULL

// Replaces any canvas that there was, unless it fails.
bool explorer_open_canvas(Explorer *explorer, Error *error);

// frame.c

// Moves the view by this much time, and brings the picture and the status up to date.
bool explorer_update(Explorer *explorer, double seconds, Error *error);
bool explorer_draw(const Explorer *explorer, Error *error); // a failure spoils only this frame

// Whether the view moves or the panels need frames.
bool explorer_is_animating(const Explorer *explorer);

// Whether nothing will change until there is an event.
bool explorer_is_idle(const Explorer *explorer);

// explorer.c

void explorer_jump(Explorer *explorer, const Location *location); // explorer_go_to, leaving no history
void explorer_fly_to(Explorer *explorer, const Location *location);
void explorer_start_autopilot(Explorer *explorer, uint64_t seed, bool aims_at_pointer);
MotionControls explorer_motion_controls(const Explorer *explorer);

// status.c

void status_update(Explorer *explorer);
void status_listen_to_log(void); // from now on, notices also become the status's messages

// background_tasks.c: loading and the clipboard

void background_tasks_init(Explorer *explorer);
void background_tasks_destroy(Explorer *explorer);
void background_tasks_poll(Explorer *explorer);
void background_tasks_cancel(Explorer *explorer);
void explorer_report_failure(Explorer *explorer, const Error *error); // a task's, unless it was cancelled
void explorer_copy(Explorer *explorer);
void explorer_paste(Explorer *explorer, const char *text);

// julia.c

void julia_toggle_inset(Explorer *explorer);
void julia_enter_or_leave(Explorer *explorer);
bool julia_inset_is_shown(const Explorer *explorer);
int julia_inset_bottom(const Explorer *explorer); // in pixels from the top; 0 unless it is shown
void julia_update_inset(Explorer *explorer);
bool julia_draw_inset(const Explorer *explorer, Error *error);

// unskew.c

void unskew_start(Explorer *explorer);
Features unskew_features(const Explorer *explorer);     // the channels that it needs now
void unskew_step(Explorer *explorer, double doublings); // after a frame's motion, which zoomed by so much

// screenshots.c

void screenshots_tend(Explorer *explorer);
bool screenshots_are_under_way(const Explorer *explorer);
void screenshots_destroy(Explorer *explorer);
