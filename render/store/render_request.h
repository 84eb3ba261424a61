// What the window asks of the scheduler, and what it hears back.
#pragma once

#include "render/colour/fit.h"
#include "render/engine/survey.h"

// How the view is moving.
typedef struct ViewVelocity {
    bool at_rest;
    double focus_x, focus_y; // the screen offset that a zoom keeps still, where work starts
    double zoom_rate;        // doublings a second; negative on the way out
    double zoom_left;        // doublings until the zoom stops; INFINITY if that is not known
} ViewVelocity;

// The window fills this in, and it goes as it is through the canvas to the scheduler, whose worker takes its
// scene.
typedef struct RenderRequest {
    Scene scene;       // a limit of 0 is automatic
    Features features; // the optional channels that the colouring reads
    ViewVelocity velocity;
    uint32_t jump; // changes when the view has not come from the one before by motion; never 0
    bool paused;

    // The canvas sets these.
    uint32_t serial; // changes with the scene, the features and the jump; never 0
    // Names the antialiasing pass to compute once the picture is complete, never twice alike; 0 for none.
    uint32_t pass;
    double jitter_x, jitter_y;
} RenderRequest;

typedef struct SchedulerStatus {
    uint32_t changes;    // counts the changes to the store's samples
    uint32_t shown_jump; // the last jump with enough samples to show
    uint64_t limit;      // in use
    ColourFit fit;       // for the latest samples; when complete, the one that `render` would use

    // These two are about the request with this serial.
    uint32_t serial;
    bool complete; // every pixel has its own sample, at the final limit
    uint32_t pass; // the antialiasing pass that is ready

    bool idle;            // nothing more will happen until the request changes
    const char *activity; // NULL when idle
    double progress;
    double seconds_left; // of a long reference; otherwise 0
    double blur;         // the spacing, in pixels, of the finest level that is mostly finished

    const char *method, *arithmetic, *step_up; // as in WorkerStatus, or NULL
    DeviceList devices;                        // those still working
    uint64_t samples_started, iterations, bytes_to_host, references_made;
    uint64_t secondary_tiles; // finished by the secondary devices
    uint64_t store_bytes;

    Error refusal; // why this view cannot be computed, such as a reference too large for memory
    Error failure; // the store's device has failed, and the scheduler thread has stopped for good
} SchedulerStatus;

// The magnification that the motion will have added after some time.
static inline double velocity_magnification(const ViewVelocity *velocity, double seconds)
{
    return exp2(fmin(velocity->zoom_rate * seconds, velocity->zoom_left));
}
