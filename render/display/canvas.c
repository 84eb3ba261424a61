#include "render/display/canvas.h"

#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/display/interop.h"
#include "render/engine/jitter.h"

#include <stdlib.h>

// A picture that is held over after a jump fades, so that it is not taken for the new one.
#define FADE_FROM_MS 300.0
#define FADE_MS 500.0
#define FADED_BRIGHTNESS 0.15
#define EMPTY_GREY 0.07f
#define FULL_CARD_REST_MS 5000.0 // before a jump may try a card that was full

// Devices

static bool resolve_devices(DeviceList *list, Error *error)
{
    Error notice;
    if (!devices_resolve(list, &notice, error))
        return false;
    if (notice.kind != ERROR_NONE)
        log_notice("%s", notice.text);

    devices_put_card_first(list);
#if MANDELSCOPE_CUDA
    int display = list->devices[0] == DEVICE_CPU ? DEVICE_CPU : interop_display_card();
    if (display != DEVICE_CPU)
        devices_put_first(list, display);
#endif
    return true;
}

bool canvas_choose_devices(SchedulerOptions *options, Error *error)
{
    return options->devices.count == 0 || resolve_devices(&options->devices, error);
}

static bool choose_automatically(Canvas *canvas, Error *error)
{
    if (!resolve_devices(&canvas->options.devices, error))
        return false;
    canvas->spares.linked_only = !canvas->options.via_host;
    spare_cards_set_aside(&canvas->spares, &canvas->options.devices);
    if (canvas->spares.unlinked.count > 0)
        log_notice("card %d has no peer access to card %d, so it is kept as a spare; --via-host lets it help",
                   canvas->spares.unlinked.devices[0], canvas->options.devices.devices[0]);
    return true;
}

static void close_devices(Canvas *canvas)
{
    scheduler_thread_close(canvas->scheduler_thread);
    canvas->scheduler_thread = NULL;
    pixel_buffers_destroy(&canvas->pixels);
    canvas->painter.passes = 0;
    canvas->painted_jump = canvas->gathered_serial = 0;
    canvas->status = (CanvasStatus){0};
}

// Closes everything after the first device's failure, and chooses what goes on. False if nothing can.
static bool recover(Canvas *canvas, const Error *failure)
{
    DeviceList *list = &canvas->options.devices;
    close_devices(canvas);
    canvas->failed_ms = clock_ms();
    if (!spare_cards_recover(&canvas->spares, list, device_was_full(failure)))
        return false;
    if (canvas->spares.has_retried)
        log_debug("%s; trying the card again", failure->text);
    else
        log_notice("%s; carrying on with %s", failure->text,
                   list->devices[0] == DEVICE_CPU ? "the CPU" : "another card");
    return true;
}

static bool open_devices(Canvas *canvas, Error *error)
{
    do {
        canvas->scheduler_thread = scheduler_thread_open(&canvas->options, error);
    } while (!canvas->scheduler_thread && recover(canvas, error));
    if (canvas->scheduler_thread)
        pixel_buffers_init(&canvas->pixels, canvas->options.devices.devices[0]);
    return canvas->scheduler_thread != NULL;
}

// A card that was too full for one place may have room for the next.
static bool return_to_full_cards(Canvas *canvas, Error *error)
{
    if (clock_ms() - canvas->failed_ms < FULL_CARD_REST_MS ||
        !spare_cards_restore(&canvas->spares, &canvas->options.devices))
        return true;
    close_devices(canvas);
    return open_devices(canvas, error);
}

Canvas *canvas_open(const SchedulerOptions *options, Error *error)
{
    Canvas *canvas = calloc(1, sizeof *canvas);
    if (!canvas) {
        error_no_memory(error, "the canvas");
        return NULL;
    }
    canvas->options = *options;
    view_init(&canvas->view);
    canvas->request.scene.view = &canvas->view;
    if ((options->devices.count > 0 || choose_automatically(canvas, error)) &&
        painter_init(&canvas->painter, error) && open_devices(canvas, error))
        return canvas;
    canvas_close(canvas);
    return NULL;
}

void canvas_close(Canvas *canvas)
{
    if (!canvas)
        return;
    close_devices(canvas);
    painter_destroy(&canvas->painter);
    view_clear(&canvas->view);
    free(canvas);
}

// A frame

static void take_request(Canvas *canvas, const RenderRequest *wanted)
{
    RenderRequest *held = &canvas->request;
    if (wanted->jump != held->jump && canvas->painted_jump == held->jump)
        canvas->jumped_ms = clock_ms();
    if (wanted->jump != held->jump || wanted->features != held->features ||
        !scene_equal(&wanted->scene, &held->scene)) {
        uint32_t serial = held->serial == UINT32_MAX ? 1 : held->serial + 1;
        *held = *wanted;
        held->scene = scene_copy(&wanted->scene, &canvas->view);
        held->serial = serial;
        held->pass = 0;
    }
    held->velocity = wanted->velocity;
    held->paused = wanted->paused;
    scheduler_thread_request(canvas->scheduler_thread, held);
}

// Sets the painter's colours for this frame. `steady` is false if they differ from the last frame's.
static bool follow_colours(Canvas *canvas, const Appearance *appearance, double seconds, bool *steady,
                           Error *error)
{
    const SchedulerStatus *scheduler = &canvas->status.scheduler;
    Colouring next = *appearance->colouring;
    if (appearance->keep_fit) {
        if (scheduler->complete && scheduler->serial == canvas->request.serial)
            colour_fit_complete(&next.fit, &scheduler->fit);
    } else if (canvas->painted_jump != canvas->request.jump) {
        next.fit = scheduler->fit;
    } else {
        colouring_inherit_fit(&next, &canvas->colouring);
        colour_fit_ease(&next.fit, &scheduler->fit, seconds);
    }
    *steady = colouring_equal(&next, &canvas->colouring);
    canvas->colouring = next;
    colour_fit_complete(&next.fit,
                        &scheduler->fit); // until the picture is complete, a missing range is borrowed
    return painter_set_colouring(&canvas->painter, &next, canvas->request.scene.width,
                                 canvas->request.scene.height, error);
}

static bool gather(Canvas *canvas, const Appearance *appearance, bool jittered, Error *error)
{
    const SchedulerStatus *status = &canvas->status.scheduler;
    Scene scene = canvas->request.scene;
    scene.limit = scene.limit != 0 ? scene.limit : status->limit;
    uint32_t sharp = 0;
    GatherParams params = {.scene = scene,
                           .columns = scene.width,
                           .rows = scene.height,
                           .jittered = jittered,
                           .sharp = appearance->measure_sharpness ? &sharp : NULL};
    if (!pixel_buffers_fill(&canvas->pixels, scheduler_thread_store(canvas->scheduler_thread), &params,
                            features_for_limit(scene.limit) | canvas->request.features, error))
        return false;
    canvas->status.sharpness = sharp / ((double)scene.width * scene.height);
    canvas->gathered_serial = jittered ? 0 : canvas->request.serial;
    canvas->gathered_changes = status->changes;
    return true;
}

// Adds the pass that is ready, starting with the pixels' centres, and asks for the next.
static bool antialias(Canvas *canvas, const Appearance *appearance, Error *error)
{
    Painter *painter = &canvas->painter;
    RenderRequest *request = &canvas->request;
    bool is_ready =
        painter->passes == 0 || (request->pass != 0 && canvas->status.scheduler.pass == request->pass);
    if (!is_ready || appearance->samples < 2)
        return true;
    if ((painter->passes > 0 && !gather(canvas, appearance, true, error)) ||
        !painter_add_pass(painter, &canvas->pixels, error))
        return false;
    request->pass = painter->passes < appearance->samples ? ++canvas->passes_asked : 0;
    jitter_offset(painter->passes % appearance->samples, appearance->samples, &request->jitter_x,
                  &request->jitter_y);
    scheduler_thread_request(canvas->scheduler_thread, request);
    return true;
}

static bool refresh(Canvas *canvas, const Appearance *appearance, double seconds, Error *error)
{
    CanvasStatus *status = &canvas->status;
    const SchedulerStatus *scheduler = &status->scheduler;
    bool steady = false;
    if (!follow_colours(canvas, appearance, seconds, &steady, error))
        return false;
    canvas->painted_jump = canvas->request.jump;
    bool is_final = scheduler->complete && scheduler->serial == canvas->request.serial;
    bool reloaded = programs_reload(&canvas->painter.programs);
    if (!is_final || !steady || reloaded || appearance->samples != canvas->samples) {
        canvas->painter.passes = 0;
        canvas->request.pass = 0;
    }
    canvas->samples = appearance->samples;
    bool is_stale =
        canvas->gathered_serial != canvas->request.serial || canvas->gathered_changes != scheduler->changes;
    if (canvas->painter.passes == 0 && is_stale && !gather(canvas, appearance, false, error))
        return false;

    bool is_fitted = appearance->keep_fit || scheduler->fit.base == 0 ||
                     colour_fit_equal(&canvas->colouring.fit, &scheduler->fit);
    status->complete = is_final && is_fitted;
    if (status->complete && steady && !antialias(canvas, appearance, error))
        return false;
    status->idle = scheduler->idle && steady && (canvas->request.pass == 0 || canvas->request.paused);
    if (canvas->request.pass != 0 && !canvas->request.paused) {
        status->activity = "Antialiasing";
        status->progress = (double)canvas->painter.passes / appearance->samples;
    }
    return true;
}

bool canvas_update(Canvas *canvas, const RenderRequest *request, const Appearance *appearance, Error *error)
{
    double now = clock_ms(), seconds = fmin((now - canvas->updated_ms) / 1e3, 0.25);
    canvas->updated_ms = now;
    if (request->jump != canvas->request.jump && !return_to_full_cards(canvas, error))
        return false;
    take_request(canvas, request);

    CanvasStatus *status = &canvas->status;
    status->scheduler = scheduler_thread_status(canvas->scheduler_thread);
    status->is_current = status->scheduler.shown_jump == canvas->request.jump;
    status->complete = false;
    status->idle = status->scheduler.idle;
    status->activity = status->scheduler.activity;
    status->progress = status->scheduler.progress;
    unsigned gl_errors = gl_error_count();
    if (status->scheduler.failure.kind != ERROR_NONE)
        *error = status->scheduler.failure;
    else if (!status->is_current || refresh(canvas, appearance, seconds, error))
        return true;
    if (gl_error_count() != gl_errors) { // no fault of the device's
        close_devices(canvas);
        return false;
    }
    canvas->options.devices = status->scheduler.devices;
    return recover(canvas, error) && open_devices(canvas, error);
}

void canvas_pause(Canvas *canvas)
{
    canvas->request.paused = true;
    if (canvas->request.serial != 0)
        scheduler_thread_request(canvas->scheduler_thread, &canvas->request);
}

void canvas_blank(Canvas *canvas)
{
    canvas->pixels.width = canvas->pixels.height = 0;
    canvas->painter.passes = 0;
    canvas->gathered_serial = 0;
}

bool canvas_draw(const Canvas *canvas, Viewport area, Error *error)
{
    if (canvas->pixels.width == 0) {
        gl_fill(area, EMPTY_GREY);
        return gl_check("clearing the window", error);
    }
    double fade = (clock_ms() - canvas->jumped_ms - FADE_FROM_MS) / FADE_MS;
    fade = canvas->status.is_current ? 0 : canvas->status.idle ? 1 : fmax(0, fmin(fade, 1));
    bool ok =
        painter_draw(&canvas->painter, &canvas->pixels, area, (float)pow(FADED_BRIGHTNESS, fade), error);
    glFlush();
    yield_end(worker_yield(scheduler_thread_store(canvas->scheduler_thread)->worker));
    return ok;
}
