// The program's window: the loop that gives events and frames to the explorer and its panels.
//
//     window = main_window_open(&options, &location, error);
//     while (main_window_frame(window, error) && !window->explorer->quitting)
//         main_window_wait(window);
#pragma once

#include "app/window/input.h"

typedef struct MainWindow {
    Explorer *explorer;
    Panels *panels;
    Input input;
} MainWindow;

MainWindow *main_window_open(const ExplorerOptions *options, const Location *location, Error *error);
void main_window_close(MainWindow *window); // accepts NULL

// Takes the events, moves the view and draws.
bool main_window_frame(MainWindow *window, Error *error);

// Sleeps until the next frame is due; while the explorer is idle, that is the next event.
void main_window_wait(const MainWindow *window);
