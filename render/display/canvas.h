// A live picture: a scheduler thread, its pixel buffers and their painter. The window has one, and its inset
// another.
//
// Every frame, call canvas_update with what to show and then canvas_draw. Neither waits for the engine.
#pragma once

#include "render/device/spare_cards.h"
#include "render/display/painter.h"
#include "render/store/scheduler_thread.h"

// How the samples are shown.
typedef struct Appearance {
    const Colouring *colouring;
    bool keep_fit; // uses the colouring's own fit, instead of following the picture
    int samples;   // for a pixel at rest
    bool measure_sharpness;
} Appearance;

typedef struct CanvasStatus {
    SchedulerStatus scheduler;
    bool is_current; // the picture is of this jump, rather than the last one held over
    bool complete;   // every pixel shows its own sample, in its final colour
    bool idle;       // and nothing more will change unless the request or the appearance does
    const char *activity;
    double progress;
    double sharpness; // the share of pixels with a computed sample inside them, when measured
} CanvasStatus;

// Its fields may be read.
typedef struct Canvas {
    SchedulerOptions options; // its devices are those in use
    SpareCards spares;
    SchedulerThread *scheduler_thread;
    PixelBuffers pixels;
    Painter painter;
    CanvasStatus status;

    View view;
    RenderRequest request;
    Colouring colouring; // as painted, with the fit eased toward the picture's
    int samples;
    uint32_t passes_asked;
    uint32_t painted_jump, gathered_serial, gathered_changes;
    double updated_ms, jumped_ms, failed_ms;
} Canvas;

// Checks the cards that --devices names, and puts the one that drives the display first. Leaves `auto` as it
// is.
bool canvas_choose_devices(SchedulerOptions *options, Error *error);

// `auto` takes the display's card and those that reach it by peer copy, or every card if `via_host`. Here and
// later, a device that fails is announced and left out, as spare_cards.h says. The CPU is the last resort.
Canvas *canvas_open(const SchedulerOptions *options, Error *error);
void canvas_close(Canvas *canvas); // accepts NULL

// After a failure the canvas can only be closed. If OpenGL failed, gl_error_count has risen, and a new canvas
// may use the same devices.
bool canvas_update(Canvas *canvas, const RenderRequest *request, const Appearance *appearance, Error *error);

// Stops its computing until the next canvas_update.
void canvas_pause(Canvas *canvas);

// Drops the picture, so that it is not held over after the next jump.
void canvas_blank(Canvas *canvas);

// Draws into the bound framebuffer.
bool canvas_draw(const Canvas *canvas, Viewport area, Error *error);
