// Colours the samples in the pixel buffers, and averages passes of them in linear light.
#pragma once

#include "render/colour/colouring.h"
#include "render/display/pixel_buffers.h"
#include "render/display/shader_programs.h"

typedef struct Painter {
    Programs programs;
    GLuint vertex_array, rule, table;
    Colouring baked; // whose table it holds
    Rgb mean_light;  // of the first palette
    bool is_layered;

    GLuint sum, sum_target;
    int sum_width, sum_height;
    int passes; // in the sum; set it to 0 to start again
} Painter;

bool painter_init(Painter *painter, Error *error);
void painter_destroy(Painter *painter); // accepts one that is zeroed or failed to start

bool painter_set_colouring(Painter *painter, const Colouring *colouring, int width, int height, Error *error);

// Adds the front buffer's light to the sum. Leaves the default framebuffer bound.
bool painter_add_pass(Painter *painter, const PixelBuffers *pixels, Error *error);

// Draws the average of the passes, or the front buffer if there are none, into the bound framebuffer. A
// picture of another size is scaled to cover the area. `brightness` multiplies its light.
bool painter_draw(const Painter *painter, const PixelBuffers *pixels, Viewport area, float brightness,
                  Error *error);
