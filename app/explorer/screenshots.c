// Screenshots. The picture is read back behind a fence and encoded on another thread, so no frame waits.
#include "app/explorer/explorer_state.h"

#include "render/base/log.h"

static void fail(Explorer *explorer, PendingScreenshot *screenshot, const Error *error)
{
    log_error("%s", error->text);
    explorer_say(explorer, true, "%s", error->text);
    capture_destroy(&screenshot->capture);
    screenshot->active = false;
}

static void take(Explorer *explorer, PendingScreenshot *screenshot)
{
    const PixelBuffers *pixels = &explorer->canvas->pixels;
    Error error;
    location_copy(&screenshot->location, &explorer->navigation.location);
    screenshot->active = true;
    screenshot->is_copy = explorer->wants_copy;
    explorer->wants_copy = false;
    if (!capture_start(&screenshot->capture, explorer->canvas, pixels->width, pixels->height, &error))
        fail(explorer, screenshot, &error);
}

static void start_writing(Explorer *explorer, PendingScreenshot *screenshot)
{
    Error error;
    ScreenshotPixels pixels = {capture_map(&screenshot->capture, &error), screenshot->capture.width,
                               screenshot->capture.height, 4, true};
    if (pixels.bytes && screenshot->is_copy)
        screenshot->writer = screenshot_start_copy(&pixels, &screenshot->location, &error);
    else if (pixels.bytes)
        screenshot->writer =
            screenshot_start(&pixels, &screenshot->location, explorer->options.capture_folder, &error);
    if (!screenshot->writer)
        fail(explorer, screenshot, &error);
}

static void finish_writing(Explorer *explorer, PendingScreenshot *screenshot)
{
    char path[PATH_CAPACITY];
    Error error;
    bool saved = screenshot_finish(screenshot->writer, path, &error);
    screenshot->writer = NULL;
    screenshot->active = false;
    capture_unmap(&screenshot->capture);
    if (saved && screenshot->is_copy)
        explorer_say(explorer, false, "Copied the picture.");
    else if (saved)
        explorer_say(explorer, false, "Saved %s", path);
    else
        fail(explorer, screenshot, &error);
}

static void advance(Explorer *explorer, PendingScreenshot *screenshot, bool wait)
{
    if (screenshot->active && !screenshot->writer && (wait || capture_has_arrived(&screenshot->capture)))
        start_writing(explorer, screenshot);
    if (screenshot->writer && (wait || screenshot_is_done(screenshot->writer)))
        finish_writing(explorer, screenshot);
}

void screenshots_tend(Explorer *explorer)
{
    explorer->wants_copy &= explorer->screenshots_wanted > 0;
    // At rest it waits for the whole picture. In flight there will be none, so it takes what is there.
    const CanvasStatus *status = &explorer->canvas->status;
    bool is_worth_saving = status->complete || (status->is_current && explorer->navigation.in_flight &&
                                                status->scheduler.blur < TILE_SIZE);
    for (int i = 0; i < MOST_SCREENSHOTS; i++) {
        PendingScreenshot *screenshot = &explorer->screenshots[i];
        advance(explorer, screenshot, false);
        if (!screenshot->active && explorer->screenshots_wanted > 0 && is_worth_saving) {
            explorer->screenshots_wanted--;
            take(explorer, screenshot);
            is_worth_saving = false; // one a frame
            advance(explorer, screenshot, explorer->options.scheduler.synchronous);
        }
    }
    if (status->scheduler.refusal.kind != ERROR_NONE)
        explorer->screenshots_wanted = 0;
}

bool screenshots_are_under_way(const Explorer *explorer)
{
    bool any = explorer->screenshots_wanted > 0;
    for (int i = 0; i < MOST_SCREENSHOTS; i++)
        any |= explorer->screenshots[i].active;
    return any;
}

void screenshots_destroy(Explorer *explorer)
{
    for (int i = 0; i < MOST_SCREENSHOTS; i++) {
        PendingScreenshot *screenshot = &explorer->screenshots[i];
        advance(explorer, screenshot, true);
        if (screenshot->capture.target)
            capture_destroy(&screenshot->capture);
        location_clear(&screenshot->location);
    }
}
