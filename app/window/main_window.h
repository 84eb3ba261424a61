// The program's window: the loop that gives events and frames to the explorer and its panels.
//
//     window = main_window_open(&options, &location, error);
//     while (main_window_frame(window, error) && !window->explorer->quitting)
//         while (!main_window_wait(window))
//             ;
#pragma once

#include "app/window/input.h"
#include "app/window/screen_saver.h"

typedef struct MainWindow {
    Explorer *explorer;
    Panels *panels;
    Input input;
    ScreenSaver screen_saver;
} MainWindow;

MainWindow *main_window_open(const ExplorerOptions *options, const Location *location, Error *error);
void main_window_close(MainWindow *window); // accepts NULL

// Takes the events, moves the view and draws.
bool main_window_frame(MainWindow *window, Error *error);

// Sleeps until the next frame is due; while the explorer is idle, that is the next event. False if a
// quarter of a second passed without one, so that the caller can look for a signal.
bool main_window_wait(const MainWindow *window);
