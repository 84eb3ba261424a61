// The SDL window and its OpenGL context.
#pragma once

#include "render/base/error.h"

#include <SDL_video.h>

typedef struct Shell {
    SDL_Window *window;
    SDL_GLContext context;
    // What the window was given, which may not be what it asked for:
    int width, height;       // in pixels, at least 1
    double scale_x, scale_y; // pixels for each unit of the mouse's coordinates
    double frame_ms;         // the display's period
} Shell;

// A width of 0 asks for most of the screen.
bool shell_open(Shell *shell, int width, int height, bool debug, Error *error);
void shell_close(Shell *shell); // accepts one that is zeroed or failed to open

void shell_measure(Shell *shell);
bool shell_is_full_screen(const Shell *shell);
bool shell_toggle_full_screen(Shell *shell, Error *error);
