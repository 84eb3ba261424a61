// The panels in the real window, under Xvfb, with input that xdotool sends through the X server.
#pragma once

#include "app/panels/panels_state.h"
#include "render/base/clock.h"
#include "tests/panels/x_server.h"
#include "tests/scratch.h"
#include "tests/window/driver.h"

// Small, for speed; the panels are 372 points wide and lie 10 from the top right corner.
enum { WIDTH = 400, HEIGHT = 300, PATIENCE_MS = 120000 };

extern Explorer *explorer;
extern Location *shown;
extern Error error;

// What the panels draw and decode is watched by the linker's --wrap.
extern char drawn[8192]; // the last frame's text and tooltips, and its sliders' labels and values
extern SDL_atomic_t images_decoded;

void open_window(void);
void run_frames(void); // until the panels have used up their input; the picture may still be on its way
void keys(const char *names);
void drop_file(const char *path);
void wait_for_message(const char *start);

#define wait_until(condition)                                                    \
    for (double began = clock_ms(); !(condition); SDL_Delay(10), driver_frame()) \
    assert_true(clock_ms() - began < PATIENCE_MS)

int setup(void **state);
int teardown(void **state);

#define panel_test(function) cmocka_unit_test_setup_teardown(function, setup, teardown)

// Each returns its number of failures.
int run_colours_tests(void);
int run_display_tests(void);
int run_exports_tests(void);
int run_go_to_tests(void);
int run_input_tests(void);
int run_places_tests(void);
int run_tours_tests(void);
