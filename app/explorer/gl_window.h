// The SDL window and its OpenGL context.
#pragma once

#include "render/base/error.h"

#include <SDL_video.h>

typedef struct GlWindow {
    SDL_Window *window;
    SDL_GLContext context;
    // What the window was given, which may not be what it asked for:
    int width, height;       // in pixels, at least 1
    double scale_x, scale_y; // pixels for each unit of the mouse's coordinates
    double frame_ms;         // the display's period
} GlWindow;

// A width of 0 asks for most of the screen.
bool gl_window_open(GlWindow *gl_window, int width, int height, bool debug, Error *error);
void gl_window_close(GlWindow *gl_window); // accepts one that is zeroed or failed to open

void gl_window_measure(GlWindow *gl_window);
bool gl_window_is_full_screen(const GlWindow *gl_window);
bool gl_window_toggle_full_screen(GlWindow *gl_window, Error *error);
