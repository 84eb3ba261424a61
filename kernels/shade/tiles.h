// The two operations on the window's store of tiles: gathering a picture from it, and seeding a new tile.
#pragma once

#include "kernels/sample.h"

#include <math.h>

enum { TILE_SIZE = 64, TILE_SAMPLES = TILE_SIZE * TILE_SIZE, NO_SLOT = -1, GATHER_MAX_LATTICES = 24 };

// The part of a lattice that a picture can see.
typedef struct GatherLattice {
    float u_x, u_y, u_0; // output (x, y) lies in lattice column u_x * x + u_y * y + u_0,
    float v_x, v_y, v_0; // and likewise in row v, counted from the page table's first tile
    float x_u, x_v;      // a lattice step in pixels
    float y_u, y_v;
    int32_t columns, rows; // of the page table, in tiles
    uint32_t first_page;
} GatherLattice;

typedef struct GatherJob {
    SamplePlanes planes, output;
    const int32_t *pages; // the slot of each tile of each lattice, or NO_SLOT
    uint32_t *sharp;      // counts the pixels that have a sample inside them; may be NULL
    uint64_t limit;       // a higher count reads as undecided, so lowering the limit computes nothing
    int32_t width, height;
    int32_t lattice_count;
    GatherLattice lattices[GATHER_MAX_LATTICES]; // the best first
} GatherJob;

// Writes the nearest finished sample of the best lattice that has one. It is pending only where no tile
// covers the pixel. Returns whether the sample lies inside the pixel.
KERNEL_INLINE bool gather_pixel(const GatherJob *job, int x, int y)
{
    Sample found = sample_unescaped(FRACTION_PENDING);
    bool sharp = false;
    for (int i = 0; i < job->lattice_count; i++) {
        const GatherLattice *lattice = &job->lattices[i];
        float u = lattice->u_x * (float)x + lattice->u_y * (float)y + lattice->u_0 + 0.5f;
        float v = lattice->v_x * (float)x + lattice->v_y * (float)y + lattice->v_0 + 0.5f;
        if (!(u >= 0 && v >= 0 && u < (float)(lattice->columns * TILE_SIZE) &&
              v < (float)(lattice->rows * TILE_SIZE)))
            continue;
        uint32_t column = (uint32_t)u, row = (uint32_t)v;
        int32_t slot = job->pages[lattice->first_page + row / TILE_SIZE * (uint32_t)lattice->columns +
                                  column / TILE_SIZE];
        if (slot == NO_SLOT)
            continue;
        Sample sample = sample_load(&job->planes, (uint64_t)slot * TILE_SAMPLES +
                                                      row % TILE_SIZE * TILE_SIZE + column % TILE_SIZE);
        found.fraction = FRACTION_AT_LIMIT; // what is still being iterated looks like the interior
        if (sample_is_pending(sample))
            continue;
        if (sample.count <= job->limit) {
            found = sample;
            found.distance_x = lattice->x_u * sample.distance_x + lattice->x_v * sample.distance_y;
            found.distance_y = lattice->y_u * sample.distance_x + lattice->y_v * sample.distance_y;
            if (job->output.inside_distance)
                found.inside_distance *=
                    sqrtf(fabsf(lattice->x_u * lattice->y_v - lattice->x_v * lattice->y_u));
        }
        float off_u = u - (float)column - 0.5f, off_v = v - (float)row - 0.5f;
        sharp = fabsf(lattice->x_u * off_u + lattice->x_v * off_v) <= 0.5f &&
                fabsf(lattice->y_u * off_u + lattice->y_v * off_v) <= 0.5f;
        break;
    }
    sample_store(&job->output, (uint64_t)y * (uint64_t)job->width + (uint64_t)x, found);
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

// A sample that no limit will change, with its distance rescaled; or else a pending one. Faded channels
// cannot move to another spacing.
KERNEL_INLINE Sample seed_inherit(const SamplePlanes *from, int32_t slot, int column, int row, float scale)
{
    Sample pending = sample_unescaped(FRACTION_PENDING);
    if (slot == NO_SLOT || (planes_features(from) & FEATURE_FADED))
        return pending;
    Sample sample = sample_load(from, (uint64_t)slot * TILE_SAMPLES + (uint64_t)(row * TILE_SIZE + column));
    sample.distance_x *= scale;
    sample.distance_y *= scale;
    sample.inside_distance *= scale;
    return sample.fraction == FRACTION_AT_LIMIT ? pending : sample;
}

KERNEL_INLINE void seed_sample(const SamplePlanes *from, const SamplePlanes *to, const TileSeed *seed,
                               int index)
{
    const int half = TILE_SIZE / 2;
    int column = index % TILE_SIZE, row = index / TILE_SIZE;
    Sample sample = seed_inherit(from, seed->children[row / half * 2 + column / half], column % half * 2,
                                 row % half * 2, 0.5f);
    if (sample_is_pending(sample) && column % 2 == 0 && row % 2 == 0)
        sample = seed_inherit(from, seed->parent, seed->quadrant % 2 * half + column / 2,
                              seed->quadrant / 2 * half + row / 2, 2.0f);
    if (seed->copy_of != NO_SLOT)
        sample = sample_load(from, (uint64_t)seed->copy_of * TILE_SAMPLES + (uint64_t)index);
    sample_store(to, (uint64_t)seed->slot * TILE_SAMPLES + (uint64_t)index, sample);
}
