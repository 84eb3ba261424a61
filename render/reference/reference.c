#include "render/reference/reference_contents.h"

#include "render/base/clock.h"
#include "render/base/nvtx.h"
#include "render/base/platform.h"
#include "render/reference/no_rebase_radius.h"

#include <float.h>
#include <stdlib.h>

enum {
    DEEPER_BITS = 20, // of the guard bits, those that zooming in may use up
    // The engine can do without a reference where pairs of floats resolve the scene, so there it is not
    // worth following an orbit that never settles for longer than this.
    SHALLOW_LENGTH = 1 << 22,
};

static Magnitude scene_radius(const Scene *scene)
{
    return magnitude_scale(scene_pixel_size(scene), scene->height / 2.0);
}

static uint64_t orbit_limit(const Scene *scene)
{
    return scene_is_shallow(scene, PAIR_BITS) ? SDL_min(scene->limit, SHALLOW_LENGTH) : scene->limit;
}

static bool compute_orbits(Reference *reference, const Scene *scene, const Progress *progress, Error *error)
{
    const View *view = &reference->view;
    uint64_t memory = platform_physical_memory();
    OrbitRequest request = {.c = {view->re, view->im},
                            .radius = reference->radius,
                            .extent = magnitude_scale(scene_extent(scene), 8),
                            .limit = orbit_limit(scene),
                            .most_bytes = memory ? memory / 4 * 3 : UINT64_MAX};
    if (!view->is_julia) {
        bool ok = orbit_append(&reference->orbits, &request, &reference->critical, progress, error);
        reference->centre = reference->critical;
        return ok;
    }
    // Samples join the critical orbit as near to it as a pixel's size squared, so it is computed as if c
    // were uncertain by less than that.
    OrbitRequest critical = request;
    critical.c[0] = request.c[0] = view->julia_re;
    critical.c[1] = request.c[1] = view->julia_im;
    critical.radius = critical.extent =
        magnitude_scale(magnitude_multiply(request.radius, request.radius), 0x1p-48);
    request.start[0] = view->re;
    request.start[1] = view->im;
    return orbit_append(&reference->orbits, &critical, &reference->critical, progress, error) &&
           orbit_append(&reference->orbits, &request, &reference->centre, progress, error);
}

static bool build_tables(Reference *reference, const Progress *progress, Error *error)
{
    const Orbits *orbits = &reference->orbits;
    SkipStages *stages = &reference->critical_stages;
    reference->no_rebase_radii = malloc((size_t)orbits->count * sizeof *reference->no_rebase_radii);
    if (!reference->no_rebase_radii)
        return error_no_memory(error, "the reference orbit");
    no_rebase_radii_fill(orbits, &reference->critical, reference->no_rebase_radii);
    if (!skip_table_append(&reference->table, orbits, &reference->critical, reference->escape_radius, -1,
                           stages, progress, error))
        return false;
    reference->centre_stages = *stages;
    if (!reference->view.is_julia)
        return true;
    no_rebase_radii_fill(orbits, &reference->centre, reference->no_rebase_radii);
    return skip_table_append(&reference->table, orbits, &reference->centre, reference->escape_radius,
                             stages->first[stages->count - 1], &reference->centre_stages, progress, error);
}

static bool compute(Reference *reference, const Scene *scene, const Progress *progress, Error *error)
{
    double began = clock_ms();
    nvtx_begin("reference orbit");
    bool ok = compute_orbits(reference, scene, progress, error);
    nvtx_end();
    if (!ok)
        return false;
    if (reference->critical.cut == CUT_LIMIT || reference->centre.cut == CUT_LIMIT) {
        reference->limit = scene->limit;
        reference->cut_short = orbit_limit(scene) < scene->limit;
    }
    reference->orbit_ms = clock_ms() - began;
    nvtx_begin("skip table");
    ok = build_tables(reference, progress, error);
    nvtx_end();
    reference->table_ms = clock_ms() - began - reference->orbit_ms;
    return ok;
}

Reference *reference_create(const Scene *scene, const Progress *progress, Error *error)
{
    Reference *reference = calloc(1, sizeof *reference);
    if (!reference) {
        error_no_memory(error, "the reference orbit");
        return NULL;
    }
    SDL_AtomicSet(&reference->users, 1);
    view_init(&reference->view);
    view_copy(&reference->view, scene->view);
    reference->radius = scene_radius(scene);
    reference->limit = SCENE_MAX_LIMIT;
    reference->escape_radius = scene->escape_radius;
    if (!scene_is_shallow(scene, FLT_MANT_DIG) && !compute(reference, scene, progress, error)) {
        reference_release(reference);
        return NULL;
    }
    return reference;
}

Reference *reference_retain(Reference *reference)
{
    SDL_AtomicIncRef(&reference->users);
    return reference;
}

void reference_release(Reference *reference)
{
    if (!reference || !SDL_AtomicDecRef(&reference->users))
        return;
    view_clear(&reference->view);
    orbits_free(&reference->orbits);
    free(reference->table.skips);
    free(reference->no_rebase_radii);
    free(reference);
}

static double pixels_from_centre(const Reference *reference, const Scene *scene)
{
    double x = 0;
    double y = 0;
    view_locate(scene->view, scene->height, reference->view.re, reference->view.im, &x, &y);
    return hypot(x, y);
}

bool reference_serves(const Reference *reference, const Scene *scene)
{
    if (scene_is_shallow(scene, FLT_MANT_DIG))
        return true;
    Magnitude radius = scene_radius(scene);
    return reference->orbits.count > 0 && view_same_set(&reference->view, scene->view) &&
           reference->escape_radius == scene->escape_radius && scene->limit <= reference->limit &&
           (!reference->cut_short || scene_is_shallow(scene, PAIR_BITS)) &&
           radius.exponent >= reference->radius.exponent - DEEPER_BITS &&
           magnitude_less(reference->centre.reach, magnitude_scale(radius, 2)) &&
           pixels_from_centre(reference, scene) <= 0.625 * hypot(scene->width, scene->height);
}

ReferenceFacts reference_facts(const Reference *reference)
{
    const Orbits *orbits = &reference->orbits;
    uint64_t bytes = (uint64_t)orbits->count * (sizeof *orbits->points + sizeof *reference->no_rebase_radii) +
                     (uint64_t)orbits->tiny_count * sizeof *orbits->tiny_points +
                     (uint64_t)reference->table.count * sizeof *reference->table.skips;
    return (ReferenceFacts){(uint64_t)orbits->count, reference->view.is_julia ? 0 : reference->centre.period,
                            bytes, reference->orbit_ms, reference->table_ms};
}
