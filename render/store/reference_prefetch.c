#include "render/store/reference_prefetch.h"

#include "render/base/clock.h"

// How far a reference may lie from the centre, in units of the picture's longer side. Each doubling of that
// costs the samples a bit of precision.
#define REORDER_DISTANCE 0.75
#define FARTHEST_AT_REST 1.5
#define FARTHEST_IN_FLIGHT 16.0

#define LEAST_ORDER_INTERVAL_MS 100
#define ROUNDING_MARGIN 0.01 // doublings
#define LEAST_DOUBLINGS_AHEAD 24
enum { SCENE_DOUBLINGS = 3, LIMIT_HEADROOM = 4 };

void references_init(References *references, bool synchronous)
{
    *references = (References){.synchronous = synchronous};
    view_init(&references->centre);
    view_init(&references->order_view);
}

void references_destroy(References *references)
{
    references_forget(references);
    view_clear(&references->centre);
    view_clear(&references->order_view);
}

void references_cancel(References *references)
{
    task_abandon(&references->task);
    reference_release(references->delivery);
    references->delivery = NULL;
}

void references_forget(References *references)
{
    references_cancel(references);
    reference_release(references->current);
    references->current = NULL;
}

void references_adopt(References *references, Reference *reference, const View *view)
{
    if (reference != references->current) {
        view_copy(&references->centre, view);
        references->made_count++;
        references->adopted_ms = clock_ms();
    }
    reference_release(references->current);
    references->current = reference;
}

// From the picture's centre to the view's, once the course has magnified the picture so much.
static double distance_to(const View *view, const Aim *aim, double magnification)
{
    double x, y;
    view_locate(aim->view, aim->picture.height, view->re, view->im, &x, &y);
    x = aim->course.focus_x + (x - aim->course.focus_x) * magnification;
    y = aim->course.focus_y + (y - aim->course.focus_y) * magnification;
    double distance = hypot(x, y) / SDL_max(aim->picture.width, aim->picture.height);
    return isnan(distance) ? INFINITY : distance;
}

static bool serves_view(const References *references, const Aim *aim, uint64_t limit)
{
    Scene scene = picture_scene(&aim->picture, aim->view, limit);
    return references->current && reference_serves(references->current, &scene);
}

// Whether the reference serves a picture about its own centre, at the zoom 2^depth.
static bool serves_depth(const References *references, const Aim *aim, uint64_t limit, double depth,
                         View *storage)
{
    storage->zoom = magnitude_from_log2(depth);
    Scene scene = picture_scene(&aim->picture, storage, limit);
    return reference_serves(references->current, &scene);
}

bool references_scene(const References *references, const Aim *aim, const Plan *plan, uint64_t limit,
                      View *storage, Scene *scene)
{
    *scene = picture_scene(&aim->picture, storage, limit);
    if (aim->course.at_rest && serves_view(references, aim, limit)) {
        view_copy(storage, aim->view);
        return true;
    }
    double farthest = plan->exact == NO_LAYER ? FARTHEST_IN_FLIGHT : FARTHEST_AT_REST;
    if (!references->current || distance_to(&references->centre, aim, 1) > farthest)
        return false;
    view_copy(storage, &references->centre);
    storage->matrix = plan->matrix;
    double needed = magnitude_log2(aim->view->zoom) - log2(plan->finest); // to resolve the finest samples
    int deepest = SCENE_DOUBLINGS * (int)ceil(needed / SCENE_DOUBLINGS);
    for (int depth = deepest; depth >= aim->view->zoom.exponent - 1; depth--)
        if (serves_depth(references, aim, limit, depth, storage))
            return true;
    return false;
}

// The doublings that pass while a reference is made, with time to spare.
static double doublings_of_lead(const References *references, const Course *course)
{
    return fmax(0, fmin(course->zoom_rate * (0.5 + 2 * references->last_seconds), course->zoom_left));
}

static bool needs_another(References *references, const Aim *aim, uint64_t limit)
{
    if (!references->current || aim->course.at_rest)
        return !serves_view(references, aim, limit);
    double lead = doublings_of_lead(references, &aim->course);
    bool is_new = clock_ms() - references->adopted_ms < LEAST_ORDER_INTERVAL_MS;
    if (is_new ? distance_to(&references->centre, aim, 1) > FARTHEST_AT_REST
               : distance_to(&references->centre, aim, exp2(fmin(lead, 4))) > REORDER_DISTANCE)
        return true;
    view_copy(&references->order_view, &references->centre);
    return !serves_depth(references, aim, limit, magnitude_log2(aim->view->zoom) + lead - ROUNDING_MARGIN,
                         &references->order_view);
}

static bool make_reference(void *context, const Progress *progress, Error *error)
{
    References *references = context;
    references->delivery = reference_create(&references->order, progress, error);
    return references->delivery != NULL;
}

static void place_order(References *references, const Aim *aim, uint64_t limit)
{
    const Course *course = &aim->course;
    View *view = &references->order_view;
    view_copy(view, aim->view);
    if (course->zoom_rate > 0) {
        double ahead = fmax(LEAST_DOUBLINGS_AHEAD, 4 * doublings_of_lead(references, course));
        view_pan(view, aim->picture.height, course->focus_x, course->focus_y);
        view->zoom = magnitude_multiply(view->zoom, magnitude_from_log2(fmin(ahead, course->zoom_left)));
    }
    if (aim->picture.limit == 0 && !course->at_rest)
        limit = limit > SCENE_MAX_LIMIT / LIMIT_HEADROOM ? SCENE_MAX_LIMIT : limit * LIMIT_HEADROOM;
    references->order = picture_scene(&aim->picture, view, limit);
    task_start(&references->task, "reference", make_reference, references, references->synchronous);
}

static bool take_delivery(References *references, Error *error)
{
    references->last_seconds = (clock_ms() - references->task.started_ms) / 1e3;
    if (!task_finish(&references->task, error))
        return false;
    references_adopt(references, references->delivery, &references->order_view);
    references->delivery = NULL;
    return true;
}

bool references_tend(References *references, const Aim *aim, uint64_t limit, Error *error)
{
    if (task_is_done(&references->task) && !take_delivery(references, error))
        return false;
    // An order is worthless once the view has left it behind, and wasteful once the view has risen far above.
    if (references->task.active) {
        double too_deep = magnitude_log2(references->order_view.zoom) - magnitude_log2(aim->view->zoom);
        if (distance_to(&references->order_view, aim, 1) > FARTHEST_IN_FLIGHT ||
            (aim->course.zoom_rate < 0 && too_deep > LEAST_DOUBLINGS_AHEAD))
            references_cancel(references);
    }
    if (!references->task.active && needs_another(references, aim, limit))
        place_order(references, aim, limit);
    return true;
}
