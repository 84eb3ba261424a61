// Marks on the minibrots in view. They are searched for once the view rests, a few cells in each run
// of the task, and move with the view until the next search has some.
#include "app/explorer/explorer_state.h"

#include "render/base/clock.h"

#define RUN_MS 150
#define PICTURE_FIRST_MS 1000 // for which an unfinished picture keeps the processor to itself
#define CLICK_REACH 0.03      // picture heights, as is the next
#define LEAST_GAP 0.07
#define MOST_DOUBLINGS 3 // of zoom, after which old marks mean little

void marks_init(Marks *marks)
{
    view_init(&marks->view);
    view_init(&marks->shown_view);
    for (int i = 0; i < MOST_NEARBY; i++)
        mpfr_inits2(2, marks->shown[i].re, marks->shown[i].im, (mpfr_ptr)NULL);
}

void marks_destroy(Marks *marks)
{
    task_abandon(&marks->task);
    reference_release(marks->reference);
    for (int i = 0; i < MOST_NEARBY; i++)
        mpfr_clears(marks->shown[i].re, marks->shown[i].im, (mpfr_ptr)NULL);
    view_clear(&marks->shown_view);
    view_clear(&marks->view);
}

bool marks_stop(Marks *marks)
{
    bool was_unfinished = marks->is_unfinished;
    task_cancel(&marks->task);
    marks->is_unfinished = false;
    return was_unfinished;
}

void marks_toggle(Explorer *explorer)
{
    Marks *marks = &explorer->marks;
    explorer->status.shows_marks = !explorer->status.shows_marks;
    marks_stop(marks);
    marks->width = marks->shown_count = 0;
    if (explorer->status.shows_marks && explorer->navigation.location.view.is_julia)
        explorer_say(explorer, false, "A Julia set holds no minibrots to mark.");
}

static bool search_cells(void *context, const Progress *progress, Error *error)
{
    Nearby *nearby = context;
    bool ok = true;
    for (double end = clock_ms() + RUN_MS; ok && nearby->cells_done < nearby->cell_count && clock_ms() < end;)
        ok = nearby_step(nearby, progress, error);
    return ok;
}

// Of two that would crowd each other, the lower period stays, or else the one found first.
static bool is_crowded(const Marks *marks, int index)
{
    const MinibrotPlace *places = marks->nearby.places, *place = &places[index];
    for (int i = 0; i < marks->nearby.count; i++)
        if ((places[i].period < place->period || (places[i].period == place->period && i < index)) &&
            hypot(places[i].x - place->x, places[i].y - place->y) < LEAST_GAP * marks->height)
            return true;
    return false;
}

static void show_found(Marks *marks)
{
    marks->shown_count = 0;
    for (int i = 0; i < marks->nearby.count; i++) {
        if (is_crowded(marks, i))
            continue;
        const MinibrotPlace *place = &marks->nearby.places[i];
        Mark *mark = &marks->shown[marks->shown_count++];
        view_copy(&marks->shown_view, &marks->view);
        view_pan(&marks->shown_view, marks->height, place->x, place->y);
        mpfr_swap(mark->re, marks->shown_view.re);
        mpfr_swap(mark->im, marks->shown_view.im);
        mark->period = place->period;
    }
    view_copy(&marks->shown_view, &marks->view);
}

static void finish_run(Explorer *explorer)
{
    Marks *marks = &explorer->marks;
    Error error;
    if (!task_finish(&marks->task, &error)) {
        marks->is_unfinished = false;
        explorer_report_failure(explorer, &error);
        return;
    }
    show_found(marks);
    marks->progress = (double)marks->nearby.cells_done / marks->nearby.cell_count;
    marks->is_unfinished = marks->progress < 1;
    if (!marks->is_unfinished && marks->shown_count == 0)
        explorer_say(explorer, false, "No minibrots to mark in this view.");
}

static void start_search(Explorer *explorer)
{
    Marks *marks = &explorer->marks;
    const Location *location = &explorer->navigation.location;
    view_copy(&marks->view, &location->view);
    marks->width = explorer->gl_window.width;
    marks->height = explorer->gl_window.height;
    marks->reference = scheduler_thread_reference(explorer->canvas->scheduler_thread);
    FindRequest whole = {.view = &marks->view,
                         .height = marks->height,
                         .half_width = marks->width / 2.0,
                         .half_height = marks->height / 2.0,
                         .limit = location->limit,
                         .reference = marks->reference};
    nearby_start(&marks->nearby, &whole, explorer->pointer.x, explorer->pointer.y);
    marks->progress = 0;
    marks->is_unfinished = true;
}

static bool picture_is_ready(const Explorer *explorer)
{
    const Navigation *navigation = &explorer->navigation;
    const CanvasStatus *status = &explorer->canvas->status;
    return navigation->velocity.at_rest && status->is_current &&
           (status->complete ||
            (!navigation->paused && clock_ms() - navigation->moved_ms > PICTURE_FIRST_MS));
}

void marks_tend(Explorer *explorer)
{
    Marks *marks = &explorer->marks;
    const View *view = &explorer->navigation.location.view;
    if (marks->width != explorer->gl_window.width || marks->height != explorer->gl_window.height ||
        !view_equal(view, &marks->view)) {
        marks_stop(marks);
        marks->width = 0;
    }
    if (task_is_done(&marks->task))
        finish_run(explorer);
    if (marks->task.active)
        return;
    if (!marks->is_unfinished) {
        reference_release(marks->reference);
        marks->reference = NULL;
    }
    if (explorer->status.shows_marks && marks->width == 0 && !view->is_julia && picture_is_ready(explorer))
        start_search(explorer);
    if (marks->is_unfinished)
        task_start(&marks->task, "marks", search_cells, &marks->nearby,
                   explorer->options.scheduler.synchronous);
}

static double distance_from_pointer(const Explorer *explorer, const MinibrotPlace *place)
{
    return hypot(place->x - explorer->pointer.x, place->y - explorer->pointer.y) / explorer->gl_window.height;
}

VisibleMarks explorer_marks(const Explorer *explorer)
{
    const Marks *marks = &explorer->marks;
    const View *view = &explorer->navigation.location.view;
    VisibleMarks visible = {.chosen = -1};
    if (marks->shown_count == 0 || !view_same_set(view, &marks->shown_view) ||
        fabs(magnitude_log2(magnitude_divide(view->zoom, marks->shown_view.zoom))) > MOST_DOUBLINGS)
        return visible;
    double least = SEARCH_REACH;
    for (const Mark *mark = marks->shown; mark < marks->shown + marks->shown_count; mark++) {
        MinibrotPlace place = {.period = mark->period};
        view_locate(view, explorer->gl_window.height, mark->re, mark->im, &place.x, &place.y);
        if (!(2 * fabs(place.x) < explorer->gl_window.width &&
              2 * fabs(place.y) < explorer->gl_window.height))
            continue;
        if (distance_from_pointer(explorer, &place) < least) {
            least = distance_from_pointer(explorer, &place);
            visible.chosen = visible.count;
        }
        visible.places[visible.count++] = place;
    }
    return visible;
}

bool marks_click(Explorer *explorer)
{
    VisibleMarks marks = explorer_marks(explorer);
    if (marks.chosen < 0 || distance_from_pointer(explorer, &marks.places[marks.chosen]) > CLICK_REACH)
        return false;
    explorer_find(explorer, explorer->pointer.modifiers & KMOD_SHIFT ? FIND_PART_WAY : FIND_MINIBROT);
    return true;
}
