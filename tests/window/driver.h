// Runs the real explorer inside a test, a frame at a time.
#pragma once

#include "app/window/main_window.h"
#include "tests/window/pictures.h"

// Opens it with one sample a pixel unless the options say otherwise, and with its settings and screenshots in
// the scratch folder.
Explorer *driver_open(ExplorerOptions options, LocationEdit edit);
void driver_close(void); // harmless if none is open

extern MainWindow *driver_window; // the one that is open

void driver_frame(void);
void driver_settle(Explorer *explorer); // until it is idle

// Presses Ctrl+S's action, and returns the file's path, which lasts until the next call.
const char *driver_screenshot(Explorer *explorer);
const char *driver_saved_path(const Explorer *explorer); // of the screenshot that was saved last

// The share of a PNG's pixels that are within two levels of what `render` makes of the location inside it.
double agreement_with_render(const char *path, int samples, const ExplorerOptions *options);

// The same for two PNGs of one size.
double agreement_of_files(const char *first, const char *second);
