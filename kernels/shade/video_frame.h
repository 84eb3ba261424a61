// Makes a video's frame from the samples of an exponential map.
//
// Column i and row j of a map lie at the angle i * twist from the pole, clockwise from the right, and at a
// radius in proportion to exp(-j * twist). A pixel is the average colour of the samples under a tent filter.
// Toward the pole they crowd without bound, so only every second, fourth... row and column is used. Those
// stay fixed in the plane and the rest fade in as the zoom spreads them, which is why nothing flickers.
//
// Where every fourth would do, a second map with a quarter of the columns takes over. So the fine one is kept
// for only two or three doublings of the radius.
#pragma once

#include "kernels/shade/pixel_formats.h"

#define ASSEMBLE_FILTER_PIXELS 0.8f // the tent's radius
#define ASSEMBLE_LEAST_RADIUS 1.0f  // pixels nearer the pole are sampled at this distance
#define ASSEMBLE_MAX_STRIDE 8192
#define ASSEMBLE_COARSE_LEVEL 2   // the coarse map's samples are 2 to this power times as far apart
#define ASSEMBLE_HANDOVER 0.25f   // the doublings of the radius in which both maps are used
#define ASSEMBLE_LEAST_SMEAR 0.5f // in pixels; less motion blur than this is left out
#define ASSEMBLE_LEAST_MOMENTS 8  // at which a blurred pixel is sampled
#define ASSEMBLE_MOST_MOMENTS 32
#define ASSEMBLE_TURN 6.2831853f

enum { MAP_FINE, MAP_COARSE, MAP_COUNT };

typedef struct MapRows {
    const uint8_t *ring; // the rows that are in use; row j is at (ring_offset + j) % ring_rows
    int columns, ring_rows, ring_offset;
    float twist;
    // The row one pixel from the pole. Rows count from a multiple of ASSEMBLE_MAX_STRIDE, and are positive.
    float unit_row;
} MapRows;

// What changes while the shutter is open.
typedef struct Smear {
    float pole_x, pole_y, angle;
    float depth; // the zoom's natural logarithm
} Smear;

typedef struct Assembly {
    ColourRule rule;
    const Rgb *table;

    MapRows maps[MAP_COUNT];
    PixelFormat sample_format;
    float pole_x, pole_y; // from the frame's top left corner
    float angle;          // in radians, by which the frame shows the maps turned counter-clockwise
    float cosine, sine;
    Smear smear;
    float spacing; // the samples in use are between this and half this many pixels apart
    float dimming;

    uint8_t *pixels;
    PixelFormat format;
    int width, height;
} Assembly;

// A point of the frame, as the maps see it.
typedef struct MapPoint {
    float radius, angle; // in pixels, and from -pi to pi
    float depth;         // to be added to the frame's
    float coarse_share;
} MapPoint;

// The samples around a point, in units of the stride.
typedef struct Footprint {
    int stride;
    float column, row, reach;
    float fade; // the weight of the samples that twice the stride would skip
    float step; // of the map's lattice, in pixels
} Footprint;

// `moment` runs from -1/2 to 1/2 while the shutter is open.
KERNEL_INLINE MapPoint assemble_point(const Assembly *job, float x, float y, float moment)
{
    float across = x - job->pole_x - moment * job->smear.pole_x;
    float down = y - job->pole_y - moment * job->smear.pole_y;
    float turns = (atan2f(down, across) + job->angle + moment * job->smear.angle) / ASSEMBLE_TURN;
    MapPoint point;
    point.radius = fmaxf(sqrtf(across * across + down * down), ASSEMBLE_LEAST_RADIUS);
    point.angle = (turns - floorf(turns + 0.5f)) * ASSEMBLE_TURN;
    point.depth = moment * job->smear.depth;
    float coarse_level = log2f(job->spacing / (point.radius * job->maps[MAP_COARSE].twist));
    point.coarse_share = colour_clamp(1 + coarse_level / ASSEMBLE_HANDOVER, 0, 1);
    return point;
}

// A filter of 0 pixels takes the four nearest samples.
KERNEL_INLINE Footprint assemble_footprint(const Assembly *job, const MapRows *map, MapPoint point,
                                           float filter_pixels)
{
    Footprint print;
    print.step = point.radius * map->twist;
    float level = colour_clamp(log2f(job->spacing / print.step), 0, log2f(ASSEMBLE_MAX_STRIDE / 2.0f));
    print.stride = 1 << (int)level;
    print.fade = filter_pixels > 0 ? 1 - (level - floorf(level)) : 1;
    print.column = (point.angle / map->twist + (float)map->columns) / (float)print.stride;
    print.row = (map->unit_row + (point.depth - logf(point.radius)) / map->twist) / (float)print.stride;
    print.reach = fmaxf(filter_pixels / (print.step * (float)print.stride), 1);
    return print;
}

KERNEL_INLINE Rgb assemble_filter(const Assembly *job, const ColourRule *rule, const MapRows *map,
                                  Footprint print)
{
    size_t row_bytes = (size_t)map->columns * job->sample_format.bytes;
    int first_column = (int)ceilf(print.column - print.reach);
    Rgb sum = rgb_make(0, 0, 0);
    float total = 0;
    for (int j = (int)ceilf(print.row - print.reach); (float)j < print.row + print.reach; j++) {
        const uint8_t *row =
            map->ring + (size_t)((map->ring_offset + j * print.stride) % map->ring_rows) * row_bytes;
        float row_weight = print.reach - fabsf((float)j - print.row);
        for (int i = first_column; (float)i < print.column + print.reach; i++) {
            float weight = row_weight * (print.reach - fabsf((float)i - print.column));
            weight *= (i | j) & 1 ? print.fade : 1;
            int column = i * print.stride;
            Sample sample =
                get_sample(job->sample_format, row, column - (column < map->columns ? 0 : map->columns));
            float distance_x = sample.distance_x * job->cosine + sample.distance_y * job->sine;
            sample.distance_y = sample.distance_y * job->cosine - sample.distance_x * job->sine;
            sample.distance_x = distance_x;
            sum = rgb_add(sum, rgb_scale(light_of_sample(rule, job->table, sample, print.step), weight));
            total += weight;
        }
    }
    return rgb_scale(sum, 1 / total);
}

// How many times a pixel is sampled while the shutter is open.
KERNEL_INLINE int assemble_moments(const Assembly *job, int x, int y)
{
    const Smear *smear = &job->smear;
    float across = (float)x + 0.5f - job->pole_x;
    float down = (float)y + 0.5f - job->pole_y;
    float moved_x = smear->pole_x + across * smear->depth + down * smear->angle;
    float moved_y = smear->pole_y + down * smear->depth - across * smear->angle;
    float pixels = sqrtf(moved_x * moved_x + moved_y * moved_y);
    return pixels < ASSEMBLE_LEAST_SMEAR ? 1
                                         : (int)fminf(ASSEMBLE_LEAST_MOMENTS + pixels, ASSEMBLE_MOST_MOMENTS);
}

KERNEL_INLINE float assemble_offset(uint32_t bits) // from -1/2 to 1/2
{
    return (float)(bits >> 8) / 16777216.0f - 0.5f;
}

// A blurred pixel's moments are spread over the pixel too, by the R2 sequence, and each pixel has its own.
KERNEL_INLINE MapPoint assemble_moment(const Assembly *job, int x, int y, int moment, int moments)
{
    float spread = moments > 1 ? 1.0f : 0.0f;
    float shift = assemble_offset((uint32_t)x * 0x91e10da5u + (uint32_t)y * 0xc13fa9a9u);
    return assemble_point(job, (float)x + 0.5f + spread * assemble_offset((uint32_t)moment * 0xc13fa9a9u),
                          (float)y + 0.5f + spread * assemble_offset((uint32_t)moment * 0x91e10da5u),
                          spread * (((float)moment + 0.5f + shift) / (float)moments - 0.5f));
}

KERNEL_INLINE void assemble_pixel(const Assembly *job, const ColourRule *rule, int x, int y)
{
    int moments = assemble_moments(job, x, y);
    Rgb sum = rgb_make(0, 0, 0);
    for (int moment = 0; moment < moments; moment++) {
        MapPoint point = assemble_moment(job, x, y, moment, moments);
        int last = point.coarse_share > 0 ? MAP_COARSE : MAP_FINE;
        for (int index = point.coarse_share < 1 ? MAP_FINE : MAP_COARSE; index <= last; index++) {
            const MapRows *map = &job->maps[index];
            Footprint print = assemble_footprint(job, map, point, moments > 1 ? 0 : ASSEMBLE_FILTER_PIXELS);
            float share = index == MAP_COARSE ? point.coarse_share : 1 - point.coarse_share;
            sum = rgb_add(sum, rgb_scale(assemble_filter(job, rule, map, print), share));
        }
    }
    uint8_t *out = job->pixels + (size_t)y * (size_t)job->width * job->format.bytes;
    put_colour(job->format, rule, out, job->width, x, y, rgb_scale(sum, (1 - job->dimming) / (float)moments));
}
