// OpenGL, and what every user of it needs. All of render/display works in the current context.
#pragma once

#include "render/base/error.h"

#define GLEW_NO_GLU
#include <GL/glew.h>

// A rectangle of a framebuffer, in pixels from its bottom left.
typedef struct Viewport {
    int x, y, width, height;
} Viewport;

// Loads the functions, and sends the driver's debug messages to the log.
bool gl_start(Error *error);

// Fails if any call has since the last check.
bool gl_check(const char *doing, Error *error);

// For calls that every frame repeats. One that OpenGL refused has changed nothing, so that is only a notice,
// and this fails only if memory ran out.
bool gl_check_memory(const char *doing, Error *error);

unsigned gl_error_count(void); // of the checks that have found an error

// Fills a rectangle of the bound framebuffer with a shade of grey from 0 to 1.
void gl_fill(Viewport area, float grey);

// Draws a light line with a dark edge around a rectangle.
void gl_frame(Viewport area, int thickness);
