#include "render/reference/reference_contents.h"

#include "render/base/clock.h"
#include "render/base/nvtx.h"
#include "render/reference/no_rebase_radius.h"
#include "render/reference/orbit_cache.h"

#include <float.h>
#include <stdlib.h>

enum {
    DEEPER_BITS = 20, // of the guard bits, those that zooming in may use up
    // The engine can do without a reference where pairs of floats resolve the scene, so there it is not
    // worth following an orbit that never settles for longer than this.
    SHALLOW_LENGTH = 1 << 22,
    LEAST_CACHED_WORK = 1 << 25, // a shorter orbit is made sooner than a long file is read
};

static Magnitude scene_radius(const Scene *scene)
{
    return view_pixel_size(scene->view, 2);
}

// A power of two, so that pictures of a like shape share an orbit.
static Magnitude rounded_extent(const Scene *scene)
{
    return magnitude_from_log2(ceil(magnitude_log2(scene_extent(scene)) + 2.5));
}

static uint64_t orbit_limit(const Scene *scene)
{
    return scene_is_shallow(scene, PAIR_BITS) ? SDL_min(scene->limit, SHALLOW_LENGTH) : scene->limit;
}

// Goes on from the cache's orbit or from `earlier`, an orbit of `from`, whichever has gone further.
static bool add_orbit(Orbits *orbits, const OrbitRequest *request, Orbit *orbit, const Orbits *from,
                      const Orbit *earlier, const Progress *progress, Error *error)
{
    double most_work =
        (double)request->limit * (double)step_work(bits_for_spread(wide_from_magnitude(request->radius)));
    bool uses_cache = reference_settings()->uses_cache && most_work > LEAST_CACHED_WORK;
    OrbitFile file = {0};
    if (uses_cache && orbit_cache_find(request, &file) &&
        (!earlier || file.orbit.at.iterations > earlier->at.iterations)) {
        orbit_shorten(&file.orbit, &file.orbits, request->limit);
        from = &file.orbits;
        earlier = &file.orbit;
    }
    bool ok = earlier ? orbit_copy(orbits, orbit, from, earlier, error)
                      : orbit_start(orbits, request, orbit, error);
    orbit_file_close(&file);
    uint64_t known = orbit->at.iterations;
    if (!ok || !orbit_extend(orbits, request, orbit, progress, error))
        return false;
    if (uses_cache && orbit->at.iterations > known && orbit->ms >= ORBIT_CACHE_LEAST_MS)
        orbit_cache_keep(request, orbits, orbit, ORBIT_CACHE_BYTES);
    return orbits_add_padding(orbits, error);
}

static bool compute_orbits(Reference *reference, const Scene *scene, const Reference *earlier,
                           const Progress *progress, Error *error)
{
    const View *view = &reference->view;
    Orbits *orbits = &reference->orbits;
    *orbits = orbits_make(scene->limit);
    orbits->goes_to_card = true;
    OrbitRequest request = {.c = {view->re, view->im},
                            .radius = reference->radius,
                            .extent = reference->extent,
                            .has_repeats = !view->is_julia,
                            .limit = orbit_limit(scene)};
    OrbitRequest critical = request;
    if (view->is_julia) {
        // Samples join the critical orbit as near to it as a pixel's size squared, so it is computed as if c
        // were uncertain by less than that.
        critical.c[0] = request.c[0] = view->julia_re;
        critical.c[1] = request.c[1] = view->julia_im;
        critical.radius = critical.extent =
            magnitude_scale(magnitude_multiply(request.radius, request.radius), 0x1p-48);
        request.start[0] = view->re;
        request.start[1] = view->im;
    }
    const Orbits *from = earlier ? &earlier->orbits : NULL;
    if (!add_orbit(orbits, &critical, &reference->critical, from, earlier ? &earlier->critical : NULL,
                   progress, error))
        return false;
    if (view->is_julia)
        return add_orbit(orbits, &request, &reference->centre, from, earlier ? &earlier->centre : NULL,
                         progress, error);
    reference->centre = reference->critical;
    reference->centre.checkpoint = NULL;
    return true;
}

static bool build_tables(Reference *reference, const Progress *progress, Error *error)
{
    Orbits *orbits = &reference->orbits;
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

static bool compute_family(Reference *reference, const Scene *scene, const Progress *progress, Error *error)
{
    reference->family = calloc(1, sizeof *reference->family);
    if (!reference->family)
        return error_no_memory(error, "the reference orbit");
    return family_reference_compute(reference->family, &reference->view, reference->radius,
                                    orbit_limit(scene), progress, error);
}

static bool reaches_limit(const Reference *reference)
{
    return reference->family ? family_reference_reaches_limit(reference->family)
                             : reference->critical.cut == CUT_LIMIT || reference->centre.cut == CUT_LIMIT;
}

static bool compute(Reference *reference, const Scene *scene, const Reference *earlier,
                    const Progress *progress, Error *error)
{
    double began = clock_ms();
    nvtx_begin("reference orbit");
    bool ok = view_is_quadratic(scene->view) ? compute_orbits(reference, scene, earlier, progress, error)
                                             : compute_family(reference, scene, progress, error);
    nvtx_end();
    if (!ok)
        return false;
    if (reaches_limit(reference)) {
        reference->limit = scene->limit;
        reference->cut_short = orbit_limit(scene) < scene->limit;
    }
    reference->orbit_ms = clock_ms() - began;
    nvtx_begin("skip table");
    ok = reference->family
             ? family_reference_build_table(reference->family, reference->escape_radius, progress, error)
             : build_tables(reference, progress, error);
    nvtx_end();
    reference->table_ms = clock_ms() - began - reference->orbit_ms;
    return ok;
}

static bool can_go_on(const Orbit *orbit)
{
    return orbit->cut != CUT_LIMIT || orbit->checkpoint;
}

bool reference_can_extend(const Reference *reference, const Scene *scene)
{
    Scene lower = *scene;
    lower.limit = 1;
    return reference->orbits.count > 0 && !reference->cut_short && reference_serves(reference, &lower) &&
           can_go_on(&reference->critical) && (!reference->view.is_julia || can_go_on(&reference->centre));
}

int32_t reference_shared_points(const Reference *later, const Reference *earlier)
{
    bool extends = earlier->orbits.count > 0 && later->orbits.count >= earlier->orbits.count &&
                   !earlier->cut_short && view_equal(&later->view, &earlier->view) &&
                   magnitude_log2(later->radius) == magnitude_log2(earlier->radius) &&
                   magnitude_log2(later->extent) == magnitude_log2(earlier->extent);
    // A Julia view's second orbit moves when the first grows.
    return !extends ? -1
                    : (earlier->critical.cut == CUT_LIMIT ? earlier->critical : earlier->centre).end.index;
}

Reference *reference_create(const Scene *scene, const Progress *progress, Error *error)
{
    return reference_create_from(NULL, scene, progress, error);
}

Reference *reference_create_from(const Reference *earlier, const Scene *scene, const Progress *progress,
                                 Error *error)
{
    if (earlier && !reference_can_extend(earlier, scene))
        earlier = NULL;
    Reference *reference = calloc(1, sizeof *reference);
    if (!reference) {
        error_no_memory(error, "the reference orbit");
        return NULL;
    }
    SDL_AtomicSet(&reference->users, 1);
    view_init(&reference->view);
    view_copy(&reference->view, earlier ? &earlier->view : scene->view);
    reference->radius = earlier ? earlier->radius : scene_radius(scene);
    reference->extent = earlier ? earlier->extent : rounded_extent(scene);
    reference->limit = SCENE_MAX_LIMIT;
    reference->escape_radius = scene->escape_radius;
    if (!scene_is_shallow(scene, FLT_MANT_DIG) && !compute(reference, scene, earlier, progress, error)) {
        reference_release(reference);
        return NULL;
    }
    return reference;
}

Reference *reference_from_cache(const Scene *scene)
{
    const View *view = scene->view;
    OrbitRequest request = {.c = {view->re, view->im},
                            .radius = scene_radius(scene),
                            .extent = rounded_extent(scene),
                            .has_repeats = true};
    OrbitFile file = {0};
    if (!reference_settings()->uses_cache || view->is_julia || !view_is_quadratic(view) ||
        !orbit_cache_find(&request, &file))
        return NULL;
    Scene cached = scene_with(scene, view, SDL_min(file.orbit.at.iterations, SCENE_MAX_LIMIT));
    orbit_file_close(&file);
    Error ignored;
    return reference_create(&cached, NULL, &ignored);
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
    orbit_clear(&reference->critical);
    orbit_clear(&reference->centre);
    orbits_free(&reference->orbits);
    family_reference_free(reference->family);
    free(reference->table.skips);
    free(reference->no_rebase_radii);
    skip_polynomials_free(reference->polynomials);
    free(reference);
}

static double pixels_from_centre(const Reference *reference, const Scene *scene)
{
    double x = 0;
    double y = 0;
    view_locate(scene->view, scene->height, reference->view.re, reference->view.im, &x, &y);
    return hypot(x, y);
}

const SkipPolynomials *reference_polynomials(Reference *reference, Error *error)
{
    if (!SDL_AtomicGetPtr(&reference->polynomials)) {
        SkipPolynomials *made =
            skip_polynomials_make(&reference->orbits, &reference->table, &reference->critical_stages, error);
        if (!SDL_AtomicCASPtr(&reference->polynomials, NULL, made))
            skip_polynomials_free(made);
    }
    return SDL_AtomicGetPtr(&reference->polynomials);
}

Magnitude reference_reach(const Reference *reference, const View *view)
{
    if (!reference->family)
        return reference->centre.reach;
    Matrix change = matrix_multiply(matrix_inverse(view->matrix), reference->view.matrix);
    double share = reference->family->orbits[reference->family->centre].reach;
    return magnitude_scale(reference->radius, share * matrix_norm(change));
}

bool reference_serves(const Reference *reference, const Scene *scene)
{
    if (scene_is_shallow(scene, FLT_MANT_DIG))
        return true;
    Magnitude radius = scene_radius(scene);
    return (reference->orbits.count > 0 || reference->family) &&
           view_same_set(&reference->view, scene->view) && reference->escape_radius == scene->escape_radius &&
           scene->limit <= reference->limit &&
           (!reference->cut_short || scene_is_shallow(scene, PAIR_BITS)) &&
           radius.exponent >= reference->radius.exponent - DEEPER_BITS &&
           magnitude_less(reference_reach(reference, scene->view), magnitude_scale(radius, 2)) &&
           pixels_from_centre(reference, scene) <= 0.625 * hypot(scene->width, scene->height);
}

static ReferenceFacts family_facts(const Reference *reference)
{
    const FamilyReference *family = reference->family;
    uint64_t points = (uint64_t)(family->points.count / family->formula.width);
    uint64_t bytes = (uint64_t)family->points.count * (sizeof(Complex) + sizeof(EntryExtra)) +
                     (uint64_t)family->table.count * sizeof(LinearSkip);
    return (ReferenceFacts){points,
                            points,
                            family->centre == 0 ? family->orbits[0].period : 0,
                            bytes,
                            reference->orbit_ms,
                            reference->table_ms};
}

ReferenceFacts reference_facts(const Reference *reference)
{
    if (reference->family)
        return family_facts(reference);
    const Orbits *orbits = &reference->orbits;
    uint64_t bytes = (uint64_t)orbits->count * (sizeof *orbits->points + sizeof *reference->no_rebase_radii) +
                     (uint64_t)orbits->tiny_count * sizeof *orbits->tiny_points +
                     (uint64_t)orbits->repeat_count * sizeof *orbits->repeats +
                     (uint64_t)reference->table.count * sizeof *reference->table.skips;
    uint64_t length = (uint64_t)orbits->count;
    for (int32_t i = 0; i < orbits->repeat_count; i++)
        length += orbits->repeats[i].terms.length - REPEAT_ENTRIES;
    return (ReferenceFacts){
        length, (uint64_t)orbits->count, reference->view.is_julia ? 0 : reference->centre.period,
        bytes,  reference->orbit_ms,     reference->table_ms};
}
