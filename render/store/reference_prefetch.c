#include "render/store/reference_prefetch.h"

#include "render/base/clock.h"

// How far a reference may lie from the centre, in units of the picture's longer side. Each doubling of that
// costs the samples a bit of precision.
#define REPLACE_DISTANCE 0.75
#define FARTHEST_AT_REST 1.5
#define FARTHEST_IN_FLIGHT 16.0

#define LEAST_INTERVAL_MS 100
#define ROUNDING_MARGIN 0.01 // doublings
#define LEAST_DOUBLINGS_AHEAD 24
enum { SCENE_DOUBLINGS = 3, LIMIT_HEADROOM = 4 };

void reference_prefetch_init(ReferencePrefetch *prefetch, bool synchronous)
{
    *prefetch = (ReferencePrefetch){.synchronous = synchronous};
    view_init(&prefetch->centre);
    view_init(&prefetch->next_view);
}

void reference_prefetch_destroy(ReferencePrefetch *prefetch)
{
    reference_prefetch_forget(prefetch);
    view_clear(&prefetch->centre);
    view_clear(&prefetch->next_view);
}

void reference_prefetch_cancel(ReferencePrefetch *prefetch)
{
    task_abandon(&prefetch->task);
    reference_release(prefetch->next);
    reference_release(prefetch->earlier);
    prefetch->next = prefetch->earlier = NULL;
}

void reference_prefetch_forget(ReferencePrefetch *prefetch)
{
    reference_prefetch_cancel(prefetch);
    reference_release(prefetch->current);
    prefetch->current = NULL;
}

void reference_prefetch_adopt(ReferencePrefetch *prefetch, Reference *reference, const View *view)
{
    if (reference != prefetch->current) {
        view_copy(&prefetch->centre, view);
        prefetch->made_count++;
        prefetch->adopted_ms = clock_ms();
    }
    reference_release(prefetch->current);
    prefetch->current = reference;
}

// From the picture's centre to the view's, once the motion has magnified the picture so much.
static double distance_to(const View *view, const RenderRequest *request, double magnification)
{
    double x, y;
    view_locate(request->scene.view, request->scene.height, view->re, view->im, &x, &y);
    x = request->velocity.focus_x + (x - request->velocity.focus_x) * magnification;
    y = request->velocity.focus_y + (y - request->velocity.focus_y) * magnification;
    double distance = hypot(x, y) / SDL_max(request->scene.width, request->scene.height);
    return isnan(distance) ? INFINITY : distance;
}

static bool serves_view(const ReferencePrefetch *prefetch, const RenderRequest *request, uint64_t limit)
{
    Scene scene = scene_with(&request->scene, request->scene.view, limit);
    return prefetch->current && reference_serves(prefetch->current, &scene);
}

// Whether the reference serves a picture about its own centre, at the zoom 2^depth.
static bool serves_depth(const ReferencePrefetch *prefetch, const RenderRequest *request, uint64_t limit,
                         double depth, View *storage)
{
    storage->zoom = magnitude_from_log2(depth);
    Scene scene = scene_with(&request->scene, storage, limit);
    return reference_serves(prefetch->current, &scene);
}

bool reference_prefetch_scene(const ReferencePrefetch *prefetch, const RenderRequest *request,
                              const TilePlan *plan, uint64_t limit, View *storage, Scene *scene)
{
    *scene = scene_with(&request->scene, storage, limit);
    if (request->velocity.at_rest && serves_view(prefetch, request, limit)) {
        view_copy(storage, request->scene.view);
        return true;
    }
    double farthest = plan->exact == NO_LATTICE ? FARTHEST_IN_FLIGHT : FARTHEST_AT_REST;
    if (!prefetch->current || distance_to(&prefetch->centre, request, 1) > farthest)
        return false;
    view_copy(storage, &prefetch->centre);
    storage->matrix = plan->matrix;
    double needed =
        magnitude_log2(request->scene.view->zoom) - log2(plan->finest); // to resolve the finest samples
    int deepest = SCENE_DOUBLINGS * (int)ceil(needed / SCENE_DOUBLINGS);
    for (int depth = deepest; depth >= request->scene.view->zoom.exponent - 1; depth--)
        if (serves_depth(prefetch, request, limit, depth, storage))
            return true;
    return false;
}

// The doublings that pass while a reference is made, with time to spare.
static double doublings_of_lead(const ReferencePrefetch *prefetch, const ViewVelocity *velocity)
{
    return fmax(0, fmin(velocity->zoom_rate * (0.5 + 2 * prefetch->last_seconds), velocity->zoom_left));
}

static bool needs_another(ReferencePrefetch *prefetch, const RenderRequest *request, uint64_t limit)
{
    if (!prefetch->current || request->velocity.at_rest)
        return !serves_view(prefetch, request, limit);
    double lead = doublings_of_lead(prefetch, &request->velocity);
    bool is_new = clock_ms() - prefetch->adopted_ms < LEAST_INTERVAL_MS;
    if (is_new ? distance_to(&prefetch->centre, request, 1) > FARTHEST_AT_REST
               : distance_to(&prefetch->centre, request, exp2(fmin(lead, 4))) > REPLACE_DISTANCE)
        return true;
    view_copy(&prefetch->next_view, &prefetch->centre);
    return !serves_depth(prefetch, request, limit,
                         magnitude_log2(request->scene.view->zoom) + lead - ROUNDING_MARGIN,
                         &prefetch->next_view);
}

static bool make_reference(void *context, const Progress *progress, Error *error)
{
    ReferencePrefetch *prefetch = context;
    prefetch->next = reference_create_from(prefetch->earlier, &prefetch->next_scene, progress, error);
    return prefetch->next != NULL;
}

static void start_next(ReferencePrefetch *prefetch, const RenderRequest *request, uint64_t limit)
{
    const ViewVelocity *velocity = &request->velocity;
    View *view = &prefetch->next_view;
    view_copy(view, request->scene.view);
    if (velocity->zoom_rate > 0) {
        double ahead = fmax(LEAST_DOUBLINGS_AHEAD, 4 * doublings_of_lead(prefetch, velocity));
        view_pan(view, request->scene.height, velocity->focus_x, velocity->focus_y);
        view->zoom = magnitude_multiply(view->zoom, magnitude_from_log2(fmin(ahead, velocity->zoom_left)));
    }
    if (request->scene.limit == 0 && !velocity->at_rest)
        limit = limit > SCENE_MAX_LIMIT / LIMIT_HEADROOM ? SCENE_MAX_LIMIT : limit * LIMIT_HEADROOM;
    prefetch->next_scene = scene_with(&request->scene, view, limit);
    if (prefetch->current && velocity->at_rest &&
        reference_can_extend(prefetch->current, &prefetch->next_scene)) {
        view_copy(view, &prefetch->centre);
        prefetch->earlier = reference_retain(prefetch->current);
    }
    task_start(&prefetch->task, "reference", make_reference, prefetch, prefetch->synchronous);
}

static bool adopt_next(ReferencePrefetch *prefetch, Error *error)
{
    prefetch->last_seconds = (clock_ms() - prefetch->task.started_ms) / 1e3;
    bool ok = task_finish(&prefetch->task, error);
    reference_release(prefetch->earlier);
    prefetch->earlier = NULL;
    if (!ok)
        return false;
    reference_prefetch_adopt(prefetch, prefetch->next, &prefetch->next_view);
    prefetch->next = NULL;
    return true;
}

bool reference_prefetch_tend(ReferencePrefetch *prefetch, const RenderRequest *request, uint64_t limit,
                             Error *error)
{
    if (task_is_done(&prefetch->task) && !adopt_next(prefetch, error))
        return false;
    // The next reference is worthless once the view has left it behind, and wasteful once the view has risen
    // far above.
    if (prefetch->task.active) {
        double too_deep =
            magnitude_log2(prefetch->next_view.zoom) - magnitude_log2(request->scene.view->zoom);
        if (distance_to(&prefetch->next_view, request, 1) > FARTHEST_IN_FLIGHT ||
            (request->velocity.zoom_rate < 0 && too_deep > LEAST_DOUBLINGS_AHEAD))
            reference_prefetch_cancel(prefetch);
    }
    if (!prefetch->task.active && needs_another(prefetch, request, limit))
        start_next(prefetch, request, limit);
    return true;
}
