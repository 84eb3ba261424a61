// Reads a canvas's picture back, without the panels and without making the frame wait.
#pragma once

#include "render/display/canvas.h"

// Zero it before its first use. It keeps its memory for the next picture of the same size.
typedef struct Capture {
    GLuint target, colours, buffer;
    GLsync fence;
    int width, height;
    bool is_mapped;
} Capture;

// Draws the canvas at this size and begins to read it. Leaves the default framebuffer bound.
bool capture_start(Capture *capture, const Canvas *canvas, int width, int height, Error *error);

bool capture_has_arrived(const Capture *capture); // capture_map would return at once

// RGBA bytes, bottom row first, which any thread may read until capture_unmap.
const uint8_t *capture_map(Capture *capture, Error *error);
void capture_unmap(Capture *capture);

void capture_destroy(Capture *capture);

// Waits for a small, smoothed copy of the picture's middle: RGB bytes, top row first.
bool capture_thumbnail(const Canvas *canvas, int width, int height, uint8_t *rgb, Error *error);
