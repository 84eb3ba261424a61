// Makes a video's frame from the samples of an exponential map.
//
// Column i and row j of the map lie at the angle i * twist from the pole, clockwise from the right, and at a
// radius in proportion to exp(-j * twist). A pixel is the average colour of the samples under a tent filter.
// Toward the pole they crowd without bound, so only every second, fourth... row and column is used. Those
// stay fixed in the plane and the rest fade in as the zoom spreads them, which is why nothing flickers.
#pragma once

#include "kernels/shade/pixel_formats.h"

#define ASSEMBLE_FILTER_PIXELS 0.8f // the tent's radius
#define ASSEMBLE_LEAST_RADIUS 1.0f  // pixels nearer the pole are sampled at this distance
#define ASSEMBLE_MAX_STRIDE 8192

typedef struct Assembly {
    ColourRule rule;
    const Rgb *table;

    const uint8_t *ring; // the rows of the map that are in use; row j is at (ring_offset + j) % ring_rows
    PixelFormat sample_format;
    int columns, ring_rows, ring_offset;
    float twist;
    // The row one pixel from the pole. Rows count from a multiple of ASSEMBLE_MAX_STRIDE, and are positive.
    float unit_row;
    float pole_x, pole_y; // from the frame's top left corner
    float spacing;        // the samples in use are between this and half this many pixels apart

    uint8_t *pixels;
    PixelFormat format;
    int width, height;
} Assembly;

// The samples around a pixel, in units of the stride.
typedef struct Footprint {
    int stride;
    float column, row, reach;
    float fade; // the weight of the samples that twice the stride would skip
    float step; // of the map's lattice, in pixels
} Footprint;

KERNEL_INLINE Footprint assemble_footprint(const Assembly *job, int x, int y)
{
    float across = (float)x + 0.5f - job->pole_x;
    float down = (float)y + 0.5f - job->pole_y;
    float radius = fmaxf(sqrtf(across * across + down * down), ASSEMBLE_LEAST_RADIUS);
    Footprint print;
    print.step = radius * job->twist;
    float level = colour_clamp(log2f(job->spacing / print.step), 0, log2f(ASSEMBLE_MAX_STRIDE / 2.0f));
    print.stride = 1 << (int)level;
    print.fade = 1 - (level - floorf(level));
    print.column = (atan2f(down, across) / job->twist + (float)job->columns) / (float)print.stride;
    print.row = (job->unit_row - logf(radius) / job->twist) / (float)print.stride;
    print.reach = fmaxf(ASSEMBLE_FILTER_PIXELS / (print.step * (float)print.stride), 1);
    return print;
}

KERNEL_INLINE void assemble_pixel(const Assembly *job, const ColourRule *rule, int x, int y)
{
    Footprint print = assemble_footprint(job, x, y);
    size_t row_bytes = (size_t)job->columns * job->sample_format.bytes;
    int first_column = (int)ceilf(print.column - print.reach);
    Rgb sum = rgb_make(0, 0, 0);
    float total = 0;
    for (int j = (int)ceilf(print.row - print.reach); (float)j < print.row + print.reach; j++) {
        const uint8_t *row =
            job->ring + (size_t)((job->ring_offset + j * print.stride) % job->ring_rows) * row_bytes;
        float row_weight = print.reach - fabsf((float)j - print.row);
        for (int i = first_column; (float)i < print.column + print.reach; i++) {
            float weight = row_weight * (print.reach - fabsf((float)i - print.column));
            weight *= (i | j) & 1 ? print.fade : 1;
            int column = i * print.stride;
            Sample sample =
                get_sample(job->sample_format, row, column - (column < job->columns ? 0 : job->columns));
            sum = rgb_add(sum, rgb_scale(light_of_sample(rule, job->table, sample, print.step), weight));
            total += weight;
        }
    }
    uint8_t *out = job->pixels + (size_t)y * (size_t)job->width * job->format.bytes;
    put_colour(job->format, rule, out, job->width, x, y, rgb_scale(sum, 1 / total));
}
