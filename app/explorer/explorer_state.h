// The explorer's parts, and what they call in each other. For app/window and its tests.
#pragma once

#include "app/commands/options.h"
#include "app/explorer/autopilot.h"
#include "app/explorer/gl_window.h"
#include "app/explorer/history.h"
#include "app/explorer/motion.h"
#include "app/explorer/transition.h"
#include "app/panels/panels.h"
#include "render/display/capture.h"
#include "render/export/screenshot.h"
#include "render/find/minibrot.h"

typedef enum Gesture { GESTURE_NONE, GESTURE_PAN, GESTURE_BOX, GESTURE_TURN } Gesture;

// Positions are screen offsets, as in view.h.
typedef struct Input {
    double x, y;
    int modifiers;
    Gesture gesture;
    double start_x, start_y;
    double speed_x, speed_y; // of a drag, in pixels a second
    Uint32 pressed_at, dragged_at;
    int moves; // in this drag
    SDL_Scancode held_by[HELD_ACTIONS];
} Input;

typedef struct Finder {
    Task task;
    View view;
    FindRequest request;
    bool half_way, found;
    Minibrot minibrot;
} Finder;

typedef struct Loader {
    Task task;
    char path[PATH_CAPACITY];
    Location location;
} Loader;

typedef struct Inset {
    Canvas *canvas; // NULL while it is hidden
    View view;
    uint32_t jump;
    double jumped_ms;
} Inset;

// A screenshot on its way: from the card, then to the disk.
typedef struct PendingScreenshot {
    bool active;
    Capture capture;
    Location location;
    Screenshot *writer;
} PendingScreenshot;

enum { MOST_SCREENSHOTS = 4 };

struct Explorer {
    GlWindow gl_window;
    Canvas *canvas;
    Panels *panels;
    DeviceList devices; // as the user gave them
    const char *capture_folder;
    bool synchronous, measure_sharpness, quitting;
    ExplorerPreferences preferences;
    int given_samples; // by --samples, which stands in for the stored preference
    ExplorerStatus status;
    DeviceList named_devices; // those that the status names

    Location location; // as on the screen
    // The limit is the user's, or one that came with the location and holds until the zoom changes, or else 0
    // for automatic. Likewise a location's colour fit holds until the view moves.
    uint64_t limit;
    bool limit_by_hand, keep_fit;
    uint32_t jump;
    bool paused; // by Esc, until the view changes
    History history;
    bool is_a_place; // `last_view` goes into the history once the view leaves it
    Location outer;  // the Mandelbrot location that a Julia set was last entered from
    View entered;    // and that set

    Input input;
    Motion motion;
    Transition transition;
    uint64_t arrival_period; // of the minibrot that the transition ends at; 0 if none
    Autopilot autopilot;
    ViewVelocity velocity;
    bool in_flight; // moving by more than the tail of an eased step
    View last_view; // of the previous frame
    double moved_ms, frame_started_ms, frame_cost_ms;
    int frames_due; // to the panels, which take a few to settle after an event

    Finder finder;
    Loader loader;
    Inset inset;
    PendingScreenshot screenshots[MOST_SCREENSHOTS];
    int screenshots_wanted;
};

// loop.c

Explorer *explorer_open(const Options *options, const Location *location, Error *error);
void explorer_close(Explorer *explorer); // finishes any screenshots first; accepts NULL

// Takes the events, moves the view and draws.
bool explorer_frame(Explorer *explorer, Error *error);

// Whether nothing will change until there is an event.
bool explorer_is_idle(const Explorer *explorer);

// Sleeps until the next frame is due; while the explorer is idle, that is the next event.
void explorer_wait(const Explorer *explorer);

// explorer.c

void explorer_jump(Explorer *explorer, const Location *location); // explorer_go_to, leaving no history
void explorer_take_control(Explorer *explorer);                   // call before the user moves the view
void explorer_travel(Explorer *explorer, const View *destination);
MotionControls explorer_motion_controls(const Explorer *explorer);

// status.c

void status_update(Explorer *explorer);
void status_listen_to_log(void); // from now on, notices also become the status's messages

// input.c

void input_event(Explorer *explorer, SDL_Event *event);
void input_draw(const Explorer *explorer); // the box that is being dragged

// background_tasks.c: finding, loading and the clipboard

void background_tasks_init(Explorer *explorer);
void background_tasks_destroy(Explorer *explorer);
void background_tasks_poll(Explorer *explorer);
void background_tasks_cancel(Explorer *explorer);
void explorer_find(Explorer *explorer, bool half_way);
void explorer_copy(Explorer *explorer);
void explorer_paste(Explorer *explorer, const char *text);

// julia.c

void julia_frame(View *view, mpfr_srcptr re, mpfr_srcptr im); // the whole Julia set of a constant
void julia_toggle_inset(Explorer *explorer);
void julia_enter_or_leave(Explorer *explorer);
bool julia_inset_is_shown(const Explorer *explorer);
void julia_update_inset(Explorer *explorer);
bool julia_draw_inset(const Explorer *explorer, Error *error);

// screenshots.c

void screenshots_tend(Explorer *explorer);
bool screenshots_are_under_way(const Explorer *explorer);
void screenshots_destroy(Explorer *explorer);
