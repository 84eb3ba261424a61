// What a set of samples is computed for.
#pragma once

#include "kernels/channels.h"
#include "render/view/view.h"

#define SCENE_MAX_LIMIT (UINT64_C(1) << 62)
#define SCENE_MAX_SIDE 1000000
#define SCENE_MIN_ESCAPE_RADIUS 2.0
#define SCENE_MAX_ESCAPE_RADIUS 1e9 // its fourth power fits a float
#define SCENE_DEFAULT_ESCAPE_RADIUS 256.0

// Borrows its view: functions that take a scene copy what they need of it.
typedef struct Scene {
    const View *view;
    // The picture whose pixels the samples must resolve. Points outside it are computed too, with an error
    // that grows in proportion to their distance from the centre.
    int width, height;
    uint64_t limit; // 1 to SCENE_MAX_LIMIT
    double escape_radius;
    StatisticsSettings statistics; // a survey takes these features; a worker takes those of its planes
    bool surveys_distance;
} Scene;

// Makes a scene that outlives `from`, with its view in `storage`.
static inline Scene scene_copy(const Scene *from, View *storage)
{
    Scene scene = *from;
    view_copy(storage, from->view);
    scene.view = storage;
    return scene;
}

// The same picture, of another view and at another limit.
static inline Scene scene_with(const Scene *from, const View *view, uint64_t limit)
{
    Scene scene = *from;
    scene.view = view;
    scene.limit = limit;
    return scene;
}

bool scene_equal(const Scene *a, const Scene *b);

// The sizes in the plane of a pixel's shortest side, and of the farthest corner's distance from the centre.
Magnitude scene_pixel_size(const Scene *scene);
Magnitude scene_extent(const Scene *scene);

// Whether numbers of this many bits and of this size resolve `pixel`, with enough to spare for the
// rounding errors of iteration.
bool bits_resolve(int bits, double size, Magnitude pixel);

// The log2 of the most by which the orbits of 0 magnify an error in a Julia set's constant, before they
// escape or settle. Infinite if they are slow to do either.
double critical_orbit_growth(const View *view);

// Whether the scene can be iterated without a reference, in numbers of this many bits.
bool scene_is_shallow(const Scene *scene, int bits);
