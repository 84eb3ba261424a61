// Screenshots. The picture is read back behind a fence and encoded on another thread, so no frame waits.
#include "app/explorer/explorer_state.h"

#include "render/base/log.h"

static void fail(Explorer *explorer, Shot *shot, const Error *error)
{
    log_error("%s", error->text);
    explorer_say(explorer, true, "%s", error->text);
    capture_destroy(&shot->capture);
    shot->active = false;
}

static void take(Explorer *explorer, Shot *shot)
{
    const PixelBuffers *pixels = &explorer->canvas->pixels;
    Error error;
    location_copy(&shot->location, &explorer->location);
    shot->active = true;
    if (!capture_start(&shot->capture, explorer->canvas, pixels->width, pixels->height, &error))
        fail(explorer, shot, &error);
}

static void start_writing(Explorer *explorer, Shot *shot)
{
    Error error;
    ScreenshotPixels pixels = {capture_map(&shot->capture, &error), shot->capture.width, shot->capture.height,
                               4, true};
    if (pixels.bytes)
        shot->writer = screenshot_start(&pixels, &shot->location, explorer->capture_folder, &error);
    if (!shot->writer)
        fail(explorer, shot, &error);
}

static void finish_writing(Explorer *explorer, Shot *shot)
{
    char path[PATH_CAPACITY];
    Error error;
    bool saved = screenshot_finish(shot->writer, path, &error);
    shot->writer = NULL;
    shot->active = false;
    capture_unmap(&shot->capture);
    if (saved)
        explorer_say(explorer, false, "Saved %s", path);
    else
        fail(explorer, shot, &error);
}

static void advance(Explorer *explorer, Shot *shot, bool wait)
{
    if (shot->active && !shot->writer && (wait || capture_has_arrived(&shot->capture)))
        start_writing(explorer, shot);
    if (shot->writer && (wait || screenshot_is_done(shot->writer)))
        finish_writing(explorer, shot);
}

void shots_tend(Explorer *explorer)
{
    // At rest it waits for the whole picture. In flight there will be none, so it takes what is there.
    const CanvasStatus *status = &explorer->canvas->status;
    bool is_worth_saving =
        status->complete || (status->is_current && explorer->in_flight && status->sampler.blur < TILE_SIZE);
    for (int i = 0; i < MOST_SHOTS; i++) {
        Shot *shot = &explorer->shots[i];
        advance(explorer, shot, false);
        if (!shot->active && explorer->shots_wanted > 0 && is_worth_saving) {
            explorer->shots_wanted--;
            take(explorer, shot);
            is_worth_saving = false; // one a frame
            advance(explorer, shot, explorer->synchronous);
        }
    }
    if (status->sampler.refusal.kind != ERROR_NONE)
        explorer->shots_wanted = 0;
}

bool shots_are_under_way(const Explorer *explorer)
{
    bool any = explorer->shots_wanted > 0;
    for (int i = 0; i < MOST_SHOTS; i++)
        any |= explorer->shots[i].active;
    return any;
}

void shots_destroy(Explorer *explorer)
{
    for (int i = 0; i < MOST_SHOTS; i++) {
        Shot *shot = &explorer->shots[i];
        advance(explorer, shot, true);
        if (shot->capture.target)
            capture_destroy(&shot->capture);
        location_clear(&shot->location);
    }
}
