// The two operations on the window's store of tiles: gathering a picture from it, and seeding a new tile.
#pragma once

#include "kernels/sample.h"

#include <math.h>

enum { TILE_SIZE = 64, TILE_SAMPLES = TILE_SIZE * TILE_SIZE, NO_SLOT = -1, GATHER_MAX_LATTICES = 24 };

// These kernels must fit beside the iteration's, so they hold only these features of a sample in registers.
#define HELD_FEATURES (FEATURE_WIDE_COUNT | FEATURE_DISTANCE)
#define NO_SAMPLE UINT64_MAX

// Copies the other channels of the sample `from_index` to planes that have any, or clears them for NO_SAMPLE.
// `scale` converts a distance.
KERNEL_INLINE void copy_other_channels(const SamplePlanes *from, uint64_t from_index, const SamplePlanes *to,
                                       uint64_t index, float scale)
{
    NOT_UNROLLED
    for (int channel = CHANNEL_angle; channel < CHANNEL_COUNT; channel++) {
        const float *source = (const float *)from->of_channel[channel];
        float *target = (float *)to->of_channel[channel];
        if (target)
            target[index] = source && from_index != NO_SAMPLE
                                ? source[from_index] * (channel == CHANNEL_inside_distance ? scale : 1)
                                : 0;
    }
}

// The part of a lattice that a picture can see.
typedef struct GatherLattice {
    float u_x, u_y, u_0; // output (x, y) lies in lattice column u_x * x + u_y * y + u_0,
    float v_x, v_y, v_0; // and likewise in row v, counted from the page table's first tile
    float x_u, x_v;      // a lattice step in pixels
    float y_u, y_v;
    int32_t columns, rows; // of the page table, in tiles
    // Averages and traps gain detail with each level. So that it comes gradually, they are mixed with those
    // of the level above, which lies at this place in the job's list. The share is 0 if there is none.
    int32_t coarser;
    float coarser_share;
    uint32_t first_page;
} GatherLattice;

typedef struct GatherJob {
    SamplePlanes planes, output;
    const int32_t *pages; // the slot of each tile of each lattice, or NO_SLOT
    uint32_t *sharp;      // counts the pixels that have a sample inside them; may be NULL
    uint64_t limit;       // a higher count reads as undecided, so lowering the limit computes nothing
    int32_t width, height;
    int32_t lattice_count;
    bool has_other_channels;                     // than those of HELD_FEATURES, in the output
    GatherLattice lattices[GATHER_MAX_LATTICES]; // the best first
} GatherJob;

// A lattice's sample nearest to a pixel, or NO_SAMPLE, and how many steps from it the pixel lies.
typedef struct Nearest {
    uint64_t index;
    float off_u, off_v;
} Nearest;

KERNEL_INLINE Nearest nearest_sample(const GatherJob *job, const GatherLattice *lattice, int x, int y)
{
    Nearest nearest = {NO_SAMPLE, 0, 0};
    float u = lattice->u_x * (float)x + lattice->u_y * (float)y + lattice->u_0 + 0.5f;
    float v = lattice->v_x * (float)x + lattice->v_y * (float)y + lattice->v_0 + 0.5f;
    if (!(u >= 0 && v >= 0 && u < (float)(lattice->columns * TILE_SIZE) &&
          v < (float)(lattice->rows * TILE_SIZE)))
        return nearest;
    uint32_t column = (uint32_t)u, row = (uint32_t)v;
    int32_t slot =
        job->pages[lattice->first_page + row / TILE_SIZE * (uint32_t)lattice->columns + column / TILE_SIZE];
    if (slot != NO_SLOT)
        nearest.index = (uint64_t)slot * TILE_SAMPLES + row % TILE_SIZE * TILE_SIZE + column % TILE_SIZE;
    nearest.off_u = u - (float)column - 0.5f;
    nearest.off_v = v - (float)row - 0.5f;
    return nearest;
}

// Moves a pixel's averages and traps from those of the sample `fine` toward those of `coarse`. An average
// takes the change in its second channel.
KERNEL_INLINE void mix_levels(const GatherJob *job, uint64_t fine, uint64_t coarse, uint64_t pixel,
                              float share)
{
    NOT_UNROLLED
    for (int channel = CHANNEL_stripes; channel <= CHANNEL_trap_circle;
         channel += channel < CHANNEL_trap_point ? 2 : 1) {
        int last = channel < CHANNEL_trap_point ? channel + 1 : channel;
        const float *values = (const float *)job->planes.of_channel[channel];
        const float *lasts = (const float *)job->planes.of_channel[last];
        float *target = (float *)job->output.of_channel[last];
        if (!values || !target || !(values[fine] > 0 && values[coarse] > 0))
            continue;
        float change = values[coarse] - values[fine] + (last > channel ? lasts[coarse] - lasts[fine] : 0);
        target[pixel] = lasts[fine] + share * change;
    }
}

// Writes the nearest finished sample of the best lattice that has one. It is pending only where no tile
// covers the pixel. Returns whether the sample lies inside the pixel.
KERNEL_INLINE bool gather_pixel(const GatherJob *job, int x, int y)
{
    Sample found = sample_unescaped(FRACTION_PENDING);
    uint64_t found_index = NO_SAMPLE;
    const GatherLattice *lattice = job->lattices;
    bool sharp = false;
    for (; lattice < job->lattices + job->lattice_count; lattice++) {
        Nearest nearest = nearest_sample(job, lattice, x, y);
        if (nearest.index == NO_SAMPLE)
            continue;
        Sample sample = sample_load_some(&job->planes, HELD_FEATURES, nearest.index);
        found.fraction = FRACTION_AT_LIMIT; // what is still being iterated looks like the interior
        if (sample_is_pending(sample))
            continue;
        if (sample.count <= job->limit) {
            found = sample;
            found.distance_x = lattice->x_u * sample.distance_x + lattice->x_v * sample.distance_y;
            found.distance_y = lattice->y_u * sample.distance_x + lattice->y_v * sample.distance_y;
            found_index = nearest.index;
        }
        sharp = fabsf(lattice->x_u * nearest.off_u + lattice->x_v * nearest.off_v) <= 0.5f &&
                fabsf(lattice->y_u * nearest.off_u + lattice->y_v * nearest.off_v) <= 0.5f;
        break;
    }
    uint64_t pixel = (uint64_t)y * (uint64_t)job->width + (uint64_t)x;
    if (job->has_other_channels) {
        bool is_found = found_index != NO_SAMPLE;
        float area = is_found ? fabsf(lattice->x_u * lattice->y_v - lattice->x_v * lattice->y_u) : 1;
        copy_other_channels(&job->planes, found_index, &job->output, pixel, sqrtf(area));
        uint64_t coarse = is_found && lattice->coarser_share > 0
                              ? nearest_sample(job, &job->lattices[lattice->coarser], x, y).index
                              : NO_SAMPLE;
        if (coarse != NO_SAMPLE)
            mix_levels(job, found_index, coarse, pixel, lattice->coarser_share);
    }
    sample_store_some(&job->output, HELD_FEATURES, pixel, found);
    return sharp;
}

// Where a tile's first samples come from. Each source is a slot, or NO_SLOT.
typedef struct TileSeed {
    int32_t slot;
    int32_t copy_of;     // the same lattice points, taken whole
    int32_t parent;      // at twice the spacing
    int32_t quadrant;    // of the parent: 0 to 3, in reading order
    int32_t children[4]; // at half the spacing, in reading order
} TileSeed;

typedef struct SeedJob {
    SamplePlanes from, to;
    const TileSeed *seeds;
    uint32_t count;
} SeedJob;

// The index of a tile's sample if no limit will change that, or else NO_SAMPLE.
KERNEL_INLINE uint64_t seed_source(const SamplePlanes *from, int32_t slot, int column, int row)
{
    // Faded channels cannot move to another spacing.
    if (slot == NO_SLOT || (planes_features(from) & FEATURE_FADED))
        return NO_SAMPLE;
    uint64_t index = (uint64_t)slot * TILE_SAMPLES + (uint64_t)(row * TILE_SIZE + column);
    Sample sample = sample_load_some(from, FEATURE_WIDE_COUNT, index);
    return sample.fraction == FRACTION_AT_LIMIT || sample_is_pending(sample) ? NO_SAMPLE : index;
}

KERNEL_INLINE void seed_sample(const SamplePlanes *from, const SamplePlanes *to, const TileSeed *seed,
                               int index)
{
    const int half = TILE_SIZE / 2;
    int column = index % TILE_SIZE, row = index / TILE_SIZE;
    uint64_t source =
        seed_source(from, seed->children[row / half * 2 + column / half], column % half * 2, row % half * 2);
    float scale = 0.5f;
    if (source == NO_SAMPLE && column % 2 == 0 && row % 2 == 0) {
        source = seed_source(from, seed->parent, seed->quadrant % 2 * half + column / 2,
                             seed->quadrant / 2 * half + row / 2);
        scale = 2;
    }
    if (seed->copy_of != NO_SLOT) {
        source = (uint64_t)seed->copy_of * TILE_SAMPLES + (uint64_t)index;
        scale = 1;
    }
    Sample sample = source == NO_SAMPLE ? sample_unescaped(FRACTION_PENDING)
                                        : sample_load_some(from, HELD_FEATURES, source);
    sample.distance_x *= scale;
    sample.distance_y *= scale;
    uint64_t target = (uint64_t)seed->slot * TILE_SAMPLES + (uint64_t)index;
    if (planes_features(to) & ~HELD_FEATURES)
        copy_other_channels(from, source, to, target, scale);
    sample_store_some(to, HELD_FEATURES, target, sample);
}
