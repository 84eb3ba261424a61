#include "render/export/video/exponential_map.h"

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942
#define BAND_OCTAVES 1.5   // at most, as one scene resolves the whole band at its finest step
#define BAND_SAMPLES 8e6   // at most
#define SPACING_PIXELS 0.5 // between the samples used, at one sample a pixel
#define MARGIN_ROWS 2      // for the filter's least reach, and rounding
#define OCTAVES_HELD 4.0   // of the fine map, with the coarse one and the bands that are partly in view

static double corner_radius(const MapExtent *extent, double pole_x, double pole_y)
{
    return fmax(hypot(extent->width / 2.0 + fabs(pole_x), extent->height / 2.0 + fabs(pole_y)),
                ASSEMBLE_LEAST_RADIUS);
}

static double farthest_corner(const MapExtent *extent, const MapFrame *frame)
{
    return corner_radius(extent, fabs(frame->middle.pole_x) + fabs(frame->smear.pole_x) / 2,
                         fabs(frame->middle.pole_y) + fabs(frame->smear.pole_y) / 2);
}

static double widest_depth(const MapFrame *frame)
{
    return frame->middle.depth - fabs(frame->smear.depth) / 2;
}

static double deepest_depth(const MapFrame *frame)
{
    return frame->middle.depth + fabs(frame->smear.depth) / 2;
}

MapExtent map_extent_empty(int width, int height)
{
    return (MapExtent){width, height, HUGE_VAL, -HUGE_VAL, 0};
}

void map_extent_add(MapExtent *extent, const MapFrame *frame)
{
    extent->widest = fmin(extent->widest, widest_depth(frame));
    extent->deepest = fmax(extent->deepest, deepest_depth(frame));
    extent->farthest = fmax(extent->farthest, farthest_corner(extent, frame));
}

// The radius within which the coarse map alone is used, times 2 to a power.
static double handover_radius(const MapGeometry *geometry, double octaves)
{
    return fmax(geometry->spacing / geometry->maps[MAP_COARSE].twist * exp2(octaves), ASSEMBLE_LEAST_RADIUS);
}

static double outer_edge(const MapGeometry *geometry, int map, double corner)
{
    return map == MAP_FINE ? corner : handover_radius(geometry, ASSEMBLE_HANDOVER);
}

// How far the filter of a pixel at this radius reaches: outward for a side of 1, and inward for -1.
static double filter_reach(const MapLattice *lattice, double radius, int side)
{
    return radius * exp(side * (ASSEMBLE_FILTER_PIXELS / radius + MARGIN_ROWS * lattice->twist));
}

MapGeometry map_plan(const MapExtent *extent, int samples, bool is_even)
{
    double density = sqrt(samples);
    MapGeometry geometry = {.extent = *extent, .spacing = SPACING_PIXELS / (is_even ? 1 : density)};
    int columns = PATCH_SIZE * (int)ceil(2 * PI * corner_radius(extent, 0, 0) * density / PATCH_SIZE);
    for (int map = 0; map < MAP_COUNT; map++) {
        MapLattice *lattice = &geometry.maps[map];
        lattice->columns = map == MAP_FINE ? columns : columns >> ASSEMBLE_COARSE_LEVEL;
        lattice->twist = 2 * PI / lattice->columns;
        int rows = (int)fmin(BAND_OCTAVES * LN_2 / lattice->twist, BAND_SAMPLES / lattice->columns);
        lattice->band_rows = rows < PATCH_SIZE ? rows : rows / PATCH_SIZE * PATCH_SIZE;
        lattice->outer_radius = filter_reach(lattice, outer_edge(&geometry, map, extent->farthest), 1);
    }
    return geometry;
}

double map_samples_held(const MapGeometry *geometry)
{
    const MapLattice *fine = &geometry->maps[MAP_FINE];
    return OCTAVES_HELD * LN_2 / fine->twist * fine->columns;
}

// The row that lies `radius` pixels from the pole.
static double row_at(const MapGeometry *geometry, int map, double depth, double radius)
{
    const MapLattice *lattice = &geometry->maps[map];
    return (log(lattice->outer_radius / radius) + (depth - geometry->extent.widest) * LN_2) / lattice->twist;
}

static double first_row(const MapGeometry *geometry, int map, const MapFrame *frame)
{
    double edge = outer_edge(geometry, map, farthest_corner(&geometry->extent, frame));
    return fmax(row_at(geometry, map, widest_depth(frame), filter_reach(&geometry->maps[map], edge, 1)), 0);
}

BandRange map_frame_bands(const MapGeometry *geometry, int map, const MapFrame *frame)
{
    const MapLattice *lattice = &geometry->maps[map];
    double edge = map == MAP_FINE ? handover_radius(geometry, 0) : ASSEMBLE_LEAST_RADIUS;
    double first = first_row(geometry, map, frame);
    double last = fmax(row_at(geometry, map, deepest_depth(frame), filter_reach(lattice, edge, -1)), first);
    return (BandRange){(int)(first / lattice->band_rows), (int)(last / lattice->band_rows)};
}

void map_place_frame(const MapGeometry *geometry, const MapFrame *frame, Assembly *job)
{
    for (int map = 0; map < MAP_COUNT; map++) {
        MapRows *rows = &job->maps[map];
        double origin = floor(first_row(geometry, map, frame) / ASSEMBLE_MAX_STRIDE) * ASSEMBLE_MAX_STRIDE;
        rows->columns = geometry->maps[map].columns;
        rows->twist = (float)geometry->maps[map].twist;
        rows->ring_offset = (int)fmod(origin, rows->ring_rows);
        rows->unit_row = (float)(row_at(geometry, map, frame->middle.depth, 1) - origin);
    }
    double angle = remainder(frame->middle.degrees, 360) * PI / 180;
    job->width = geometry->extent.width;
    job->height = geometry->extent.height;
    job->pole_x = (float)(job->width / 2.0 + frame->middle.pole_x);
    job->pole_y = (float)(job->height / 2.0 + frame->middle.pole_y);
    job->angle = (float)angle;
    job->cosine = (float)cos(angle);
    job->sine = (float)sin(angle);
    job->smear = (Smear){(float)frame->smear.pole_x, (float)frame->smear.pole_y,
                         (float)(frame->smear.degrees * PI / 180), (float)(frame->smear.depth * LN_2)};
    job->spacing = (float)geometry->spacing;
}

BandPicture map_band_picture(const MapGeometry *geometry, int map, int band)
{
    const MapLattice *lattice = &geometry->maps[map];
    double corner = corner_radius(&geometry->extent, 0, 0);
    double band_octaves = lattice->band_rows * lattice->twist / LN_2;
    double outer_log2 =
        log2(lattice->outer_radius) - geometry->extent.widest - band * band_octaves; // at depth 0
    double depth =
        fmin(log2(outer_edge(geometry, map, corner)) + band_octaves - outer_log2, geometry->extent.deepest);
    BandPicture picture = {.radius = exp2(outer_log2 + depth)};
    picture.scale = (int)fmax(ceil(picture.radius / corner), 1);
    picture.depth = depth - log2(picture.scale);
    return picture;
}

int map_band_patches(const MapGeometry *geometry, int map, int band, Patch *patches)
{
    const MapLattice *lattice = &geometry->maps[map];
    double outer_radius = map_band_picture(geometry, map, band).radius;
    int count = 0;
    for (int row = 0; row < lattice->band_rows; row += PATCH_SIZE) {
        double radius = outer_radius * exp(-lattice->twist * row);
        for (int column = 0; column < lattice->columns; column += PATCH_SIZE)
            patches[count++] = (Patch){.x = radius * cos(lattice->twist * column),
                                       .y = radius * sin(lattice->twist * column),
                                       .twist = lattice->twist,
                                       .width = SDL_min(PATCH_SIZE, lattice->columns - column),
                                       .height = SDL_min(PATCH_SIZE, lattice->band_rows - row),
                                       .first = (uint32_t)(row * lattice->columns + column),
                                       .pitch = (uint32_t)lattice->columns};
    }
    return count;
}
