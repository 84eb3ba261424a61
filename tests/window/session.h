// The real window on the CPU, under Xvfb, with input that xdotool sends through the X server.
#pragma once

#include "app/panels/panels_state.h"
#include "tests/panels/x_server.h"
#include "tests/scratch.h"
#include "tests/window/driver.h"

enum { WIDTH = 240, HEIGHT = 160 };

extern const ExplorerOptions options;
extern Explorer *explorer; // the one that is open

// These hide the panels, and put the pointer in the middle.
void open_with(ExplorerOptions given, LocationEdit edit);
void open_settled(LocationEdit edit);
int close_window(void **state);

#define window_test(function) cmocka_unit_test_teardown(function, close_window)

void act(const char *command); // an xdotool command line; then runs until the window is idle
double depth(void);            // in doublings

// The point in the middle of a pixel. The caller clears it.
void point_at_pixel(View *point, int x, int y);
void assert_point_at(const View *point, double x, double y); // a screen offset

// Each returns its number of failures.
int run_agreement_tests(void);
int run_faults_tests(void);
int run_formulas_tests(void);
int run_instruments_tests(void);
int run_navigation_tests(void);
int run_stress_tests(void);
