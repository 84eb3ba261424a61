// CUDA's side of the pixel buffers: registering and mapping them, or staging a copy where that fails.
// Only builds with CUDA have these.
#pragma once

#include "render/display/pixel_buffers.h"

// The card that the OpenGL context runs on, or DEVICE_CPU if it is none of CUDA's.
int interop_display_card(void);

// Registers the buffers. If that fails, it says so once and turns to ROUTE_PINNED.
bool interop_attach(PixelBuffers *pixels, size_t words, Error *error);
void interop_release(PixelBuffers *pixels);

// Device memory whose first `words` are in the buffer once it is closed.
uint32_t *interop_open_buffer(PixelBuffers *pixels, int index, Error *error);
bool interop_close_buffer(PixelBuffers *pixels, int index, size_t words, Error *error);
