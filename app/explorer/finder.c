// Searches near the pointer, and flies to what is found.
#include "app/explorer/explorer_state.h"

#include <inttypes.h>

#define LEAST_MORPH_RADIUS 0.08 // picture heights

void finder_init(Finder *finder)
{
    view_init(&finder->view);
    view_init(&finder->last_point.view);
}

static void drop_result(Finder *finder)
{
    if (finder->found && finder->goal == FIND_MISIUREWICZ)
        view_clear(&finder->point.view);
    else if (finder->found)
        minibrot_clear(&finder->minibrot);
    finder->found = false;
}

void finder_destroy(Finder *finder)
{
    task_abandon(&finder->task);
    drop_result(finder);
    view_clear(&finder->last_point.view);
    view_clear(&finder->view);
}

static bool search(void *context, const Progress *progress, Error *error)
{
    Finder *finder = context;
    const FindRequest *request = &finder->request;
    if (finder->goal == FIND_MISIUREWICZ)
        finder->found = misiurewicz_find(request, &finder->point, progress, error);
    else if (finder->goal == FIND_MORPH)
        finder->found = minibrot_find_on_circle(request, &finder->minibrot, progress, error);
    else
        finder->found = minibrot_find(request, &finder->minibrot, progress, error);
    reference_release(request->reference);
    return finder->found;
}

void explorer_find(Explorer *explorer, FindGoal goal)
{
    Finder *finder = &explorer->finder;
    const Navigation *navigation = &explorer->navigation;
    if (finder->task.active) {
        explorer_say(explorer, false, "Still searching; Esc stops it.");
        return;
    }
    if (goal == FIND_MORPH && finder->morph_x == 0 && finder->morph_y == 0)
        goal = FIND_PART_WAY;
    int height = explorer->gl_window.height;
    bool looks_ahead = goal == FIND_MORPH && navigation->transition.active;
    view_copy(&finder->view, looks_ahead ? &navigation->transition.destination : &navigation->location.view);
    FindRequest request = {.view = &finder->view,
                           .height = height,
                           .x = goal == FIND_MORPH ? finder->morph_x * height : explorer->pointer.x,
                           .y = goal == FIND_MORPH ? finder->morph_y * height : explorer->pointer.y,
                           .half_width = SEARCH_REACH * height,
                           .half_height = SEARCH_REACH * height,
                           .limit = navigation->location.limit,
                           .reference = scheduler_thread_reference(explorer->canvas->scheduler_thread)};
    VisibleMarks marks = explorer_marks(explorer);
    bool takes_mark = marks.chosen >= 0 && (goal == FIND_MINIBROT || goal == FIND_PART_WAY);
    finder->request = takes_mark ? find_request_at(&request, marks.places[marks.chosen]) : request;
    finder->goal = goal;
    task_start(&finder->task, "find", search, finder, explorer->options.scheduler.synchronous);
}

// The user may have wandered off during the search; the flight then starts from where that did.
static void fly_to_result(Explorer *explorer, View *destination)
{
    const View *searched = &explorer->finder.view;
    Location *location = &explorer->navigation.location;
    double x, y;
    view_locate(&location->view, explorer->gl_window.height, destination->re, destination->im, &x, &y);
    if (!(fabs(x) < explorer->gl_window.width && fabs(y) < explorer->gl_window.height)) {
        history_leave(&explorer->navigation.history, location);
        view_copy(&location->view, searched);
        explorer_jump(explorer, location);
    }
    if (matrix_equal(destination->matrix, searched->matrix) && !explorer->navigation.transition.active)
        destination->matrix = location->view.matrix; // keeps any turn made during the search
    navigation_travel(&explorer->navigation, destination, explorer->gl_window.height);
}

static void remember_morph(Finder *finder)
{
    const View *found = &finder->minibrot.view;
    double x, y;
    view_locate(&finder->view, 1, found->re, found->im, &x, &y);
    bool is_central = hypot(x, y) < LEAST_MORPH_RADIUS;
    finder->morph_x = is_central ? LEAST_MORPH_RADIUS : x;
    finder->morph_y = is_central ? 0 : y;
}

static void fly_to_minibrot(Explorer *explorer)
{
    Finder *finder = &explorer->finder;
    Minibrot *minibrot = &finder->minibrot;
    explorer_say(explorer, false, "Found a %s of period %" PRIu64 ".",
                 view_is_quadratic(&finder->view) ? "minibrot" : "mini-set", minibrot->period);
    if (finder->goal == FIND_PART_WAY)
        remember_morph(finder);
    if (finder->goal != FIND_MINIBROT)
        minibrot->view.zoom =
            minibrot_zoom_part_way(minibrot, finder->view.zoom, explorer->preferences.part_way);
    fly_to_result(explorer, &minibrot->view);
    explorer->navigation.arrival_period = minibrot->period;
    // A flight this fast would outrun the automatic limit.
    if (explorer->navigation.limit_source != LIMIT_BY_HAND)
        explorer->navigation.limit = minibrot->limit;
}

static void fly_to_point(Explorer *explorer)
{
    Misiurewicz *point = &explorer->finder.point, *last = &explorer->finder.last_point;
    explorer_say(explorer, false,
                 "Found a Misiurewicz point of preperiod %" PRIu64 " and period %" PRIu64
                 ". Hold + to zoom into it.",
                 point->preperiod, point->period);
    fly_to_result(explorer, &point->view);
    view_copy(&last->view, &point->view);
    last->preperiod = point->preperiod;
    last->period = point->period;
}

void finder_poll(Explorer *explorer)
{
    Finder *finder = &explorer->finder;
    Error error;
    if (task_is_done(&finder->task)) {
        if (task_finish(&finder->task, &error))
            (finder->goal == FIND_MISIUREWICZ ? fly_to_point : fly_to_minibrot)(explorer);
        else
            explorer_report_failure(explorer, &error);
        drop_result(finder);
    }
}

void finder_describe_centre(const Explorer *explorer, ExplorerStatus *status)
{
    const Location *location = &explorer->navigation.location;
    const Misiurewicz *last = &explorer->finder.last_point;
    status->is_misiurewicz = last->period != 0 && view_same_set(&location->view, &last->view) &&
                             mpfr_equal_p(location->view.re, last->view.re) &&
                             mpfr_equal_p(location->view.im, last->view.im);
    status->preperiod = last->preperiod;
    status->period = status->is_misiurewicz ? last->period : location->period;
}
