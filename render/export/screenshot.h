// Saves pixels that the window already has, without making it wait.
#pragma once

#include "render/base/platform.h"
#include "render/formats/location.h"

typedef struct Screenshot Screenshot;

typedef struct ScreenshotPixels {
    // 8-bit sRGB with no padding between rows. Borrowed until screenshot_finish, so it may be a mapped
    // pixel buffer.
    const uint8_t *bytes;
    int width, height;
    int channels;   // 3 for RGB, or 4 for RGBA whose alpha is ignored
    bool bottom_up; // as glReadPixels leaves them
} ScreenshotPixels;

// Begins to write a PNG with the location inside, on a thread of its own; this call touches no disk. The
// file is named by the date and time and never replaces another. `folder` is created if need be, and NULL is
// the user's pictures folder. The location is copied: give it the limit and the colouring in use.
Screenshot *screenshot_start(const ScreenshotPixels *pixels, const Location *location, const char *folder,
                             Error *error);

// The same, but the picture goes to the clipboard, and leaves no file. The pixels must be RGBA, bottom up.
Screenshot *screenshot_start_copy(const ScreenshotPixels *pixels, const Location *location, Error *error);

// Whether screenshot_finish would return at once.
bool screenshot_is_done(Screenshot *screenshot);

// Waits, gives the file's path ("" for a copy) and frees the screenshot.
bool screenshot_finish(Screenshot *screenshot, char path[PATH_CAPACITY], Error *error);
