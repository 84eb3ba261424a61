// Turns a band's samples into pixels, one pass of antialiasing at a time.
//
// The first pass holds the pixels' centres. shade_choose then picks the pixels that deserve more, and leaves
// only those pending in the planes for each later pass.
#pragma once

#include "kernels/shade/pixel_formats.h"

#define SHADE_TILE_ROWS 64     // bands start at multiples of this
#define SHADE_ROUGHNESS 0.012f // about three of 255 levels

typedef struct Shading {
    ColourRule rule;
    const Rgb *table;
    PixelFormat format;
    int width, rows;
    int top_row; // of the band in the picture
    int pass, passes;
    bool refines_all; // as motion blur needs
    float dimming;    // the share of the light that a video's fade takes away
    SamplePlanes planes;
    size_t first;     // the band's first sample in the planes
    Rgb *sums;        // with more than one pass
    uint8_t *refined; // the same
    uint8_t *pixels;
    uint32_t *missing; // set to 1 if the engine left a sample pending
} Shading;

KERNEL_INLINE void shade_clear_sample(const Shading *job, size_t index, bool is_wanted)
{
    Sample blank = sample_unescaped(is_wanted ? FRACTION_PENDING : FRACTION_INSIDE);
    sample_store(&job->planes, job->first + index, blank);
}

// Takes in the pass's sample. After the last pass the pixel is written and its sample is pending again.
KERNEL_INLINE void shade_accumulate(const Shading *job, const ColourRule *rule, int x, int y)
{
    size_t index = (size_t)y * (size_t)job->width + (size_t)x;
    uint8_t *row = job->pixels + (size_t)y * (size_t)job->width * job->format.bytes;
    bool is_first = job->pass == 0;
    bool is_last = job->pass == job->passes - 1;
    bool is_sampled = is_first || job->refined[index];

    Sample sample = sample_load(&job->planes, job->first + index);
    shade_clear_sample(job, index, is_sampled || is_last);
    if (is_sampled && sample_is_pending(sample))
        *job->missing = 1;
    if (is_first)
        put_sample(job->format, row, job->width, x, sample);
    if (!pixels_have_colour(job->format))
        return;

    Rgb sum = is_first ? rgb_make(0, 0, 0) : job->sums[index];
    if (is_sampled)
        sum = rgb_add(sum, light_of_sample(rule, job->table, sample, 1));
    if (is_last)
        put_colour(job->format, rule, row, job->width, x, job->top_row + y,
                   rgb_scale(sum, (1 - job->dimming) / (is_sampled ? (float)job->passes : 1.0f)));
    else
        job->sums[index] = sum;
}

// The square root stands in for the eye's response.
KERNEL_INLINE bool shade_bends(float before, float at, float after)
{
    return fabsf(sqrtf(before) + sqrtf(after) - 2 * sqrtf(at)) > SHADE_ROUGHNESS;
}

KERNEL_INLINE bool shade_bends_along(const Rgb *at, ptrdiff_t stride)
{
    Rgb before = at[-stride];
    Rgb after = at[stride];
    return shade_bends(before.r, at->r, after.r) || shade_bends(before.g, at->g, after.g) ||
           shade_bends(before.b, at->b, after.b);
}

// An even gradient's average is its centre, so only pixels where the colour bends gain from more samples. A
// tile's top and bottom rows cannot see all their neighbours and always get them, whatever the band's size.
KERNEL_INLINE void shade_choose(const Shading *job, int x, int y)
{
    ptrdiff_t width = job->width;
    size_t index = (size_t)(y * width + x);
    const Rgb *at = job->sums + index;
    bool at_edge = x == 0 || x == width - 1 || y == job->rows - 1 || (y + 1) % SHADE_TILE_ROWS < 2;
    bool refine = job->refines_all || at_edge || shade_bends_along(at, 1) || shade_bends_along(at, width) ||
                  shade_bends_along(at, width + 1) || shade_bends_along(at, width - 1);
    job->refined[index] = refine;
    shade_clear_sample(job, index, refine);
}
