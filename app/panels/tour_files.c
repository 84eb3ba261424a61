// The Tour panel's disk work, which the I/O queue does.
#include "app/panels/panels_state.h"

#include "render/base/log.h"
#include "render/formats/field.h"

#include <stdlib.h>

typedef struct TourTask {
    IoTask task;
    Tour tour;
    Tour next; // the one that takes its place, if any
    char path[PATH_CAPACITY];
    char title[LIBRARY_NAME_SIZE];
    void (*receive)(Panels *panels, struct TourTask *task); // on success; may be NULL
} TourTask;

static void finish(IoTask *task, void *context)
{
    TourTask *self = (TourTask *)task;
    Panels *panels = context;
    if (task->error.kind != ERROR_NONE)
        explorer_say(panels->explorer, true, "%s", task->error.text);
    else if (self->receive)
        self->receive(panels, self);
    tour_clear(&self->tour);
    tour_clear(&self->next);
    panels_wake_in(panels, 0);
}

// What a task starts with. Only `run` is needed, and the rest is copied.
typedef struct TourWork {
    bool (*run)(IoTask *task, Error *error);
    void (*receive)(Panels *panels, TourTask *task);
    const Tour *tour, *next;
    const char *path, *title;
} TourWork;

static void post(Panels *panels, TourWork work)
{
    IoQueue *queue = panels->persistence.io_queue;
    Error error;
    TourTask *task = calloc(1, sizeof *task);
    if (!task || (work.tour && !tour_copy(&task->tour, work.tour, &error)) ||
        (work.next && !tour_copy(&task->next, work.next, &error))) {
        explorer_say(panels->explorer, true, "there is not enough memory for the tour");
        if (task) {
            tour_clear(&task->tour);
            tour_clear(&task->next);
        }
        free(task);
        return;
    }
    task->task = (IoTask){.run = work.run, .finish = finish};
    task->receive = work.receive;
    SDL_strlcpy(task->path, work.path ? work.path : "", sizeof task->path);
    SDL_strlcpy(task->title, work.title ? work.title : "", sizeof task->title);
    io_queue_post(queue, &task->task);
}

static bool load_last(IoTask *task, Error *error)
{
    (void)error;
    last_tour_load(&((TourTask *)task)->tour);
    return true;
}

static void take_last(Panels *panels, TourTask *task)
{
    if (panels->tour.is_touched || task->tour.count == 0)
        return;
    tour_replace(panels, &task->tour, "");
    panels->tour.is_unstored = false;
}

void tour_restore(Panels *panels)
{
    post(panels, (TourWork){.run = load_last, .receive = take_last});
}

// It happens unasked, so a failure is a notice, which is said once.
static bool save_last(IoTask *task, Error *error)
{
    if (!last_tour_save(&((TourTask *)task)->tour, error))
        log_notice("the tour will not be restored: %s", error->text);
    return true;
}

void tour_store(Panels *panels)
{
    if (panels->tour.is_unstored)
        post(panels, (TourWork){.run = save_last, .tour = &panels->tour.tour});
    panels->tour.is_unstored = false;
}

static bool load(IoTask *task, Error *error)
{
    TourTask *self = (TourTask *)task;
    return tour_load(&self->tour, self->path, error);
}

static bool tours_match(const Tour *a, const Tour *b)
{
    Error ignored; // what cannot be compared counts as different
    char *first = tour_to_text(a, NULL, &ignored);
    char *second = first ? tour_to_text(b, NULL, &ignored) : NULL;
    bool match = second && SDL_strcmp(first, second) == 0;
    free(first);
    free(second);
    return match;
}

static bool file_holds(const char *path, const Tour *tour)
{
    Error ignored;
    Tour saved = {0};
    bool holds = tour_load(&saved, path, &ignored) && tours_match(&saved, tour);
    tour_clear(&saved);
    return holds;
}

// The path comes in as that of a file which may hold the tour already, and goes out as the copy's, or "".
static bool keep(IoTask *task, Error *error)
{
    TourTask *self = (TourTask *)task;
    // A restored tour has no path, but may be the very one that is being opened.
    bool is_saved =
        self->path[0] ? file_holds(self->path, &self->tour) : tours_match(&self->next, &self->tour);
    if (!is_saved)
        return replaced_tour_save(&self->tour, self->path, error) ||
               error_prefix(error, "only Undo has the tour that was here");
    self->path[0] = '\0';
    return true;
}

static void note_kept(Panels *panels, TourTask *task)
{
    if (task->path[0])
        explorer_say(panels->explorer, false, "The earlier tour is kept as %s", task->path);
}

static void keep_if_unsaved(Panels *panels, const Tour *next)
{
    const TourPage *page = &panels->tour;
    if (page->tour.count > 0)
        post(panels,
             (TourWork){
                 .run = keep, .receive = note_kept, .tour = &page->tour, .next = next, .path = page->path});
}

void tour_new(Panels *panels)
{
    keep_if_unsaved(panels, NULL);
    tour_replace(panels, &(Tour){0}, "");
}

static void take_opened(Panels *panels, TourTask *task)
{
    keep_if_unsaved(panels, &task->tour);
    panels->tour.chosen = 0;
    tour_replace(panels, &task->tour, task->path);
    tour_show_time(panels, 0);
    if (panels->page != PAGE_TOUR)
        panels_show(panels, PAGE_TOUR, false);
}

void tour_open(Panels *panels, const char *path)
{
    post(panels, (TourWork){.run = load, .receive = take_opened, .path = path});
}

static bool wait_for_turn(IoTask *task, Error *error)
{
    (void)task;
    (void)error;
    return true;
}

// It queues behind the restoring of the last window's tour, so that an unsaved one is kept.
void panels_show_tour(Panels *panels, const Tour *tour, const char *path)
{
    post(panels, (TourWork){.run = wait_for_turn, .receive = take_opened, .tour = tour, .path = path});
}

// The dialog has asked about replacing the file that it names, and no other.
static bool save(IoTask *task, Error *error)
{
    TourTask *self = (TourTask *)task;
    if (!path_is_tour(self->path)) {
        if (path_has_extension(self->path, ".toml") || path_has_extension(self->path, ".tour"))
            self->path[path_extension(self->path) - self->path] = '\0';
        SDL_strlcat(self->path, TOUR_EXTENSION, sizeof self->path);
        if (platform_path_facts(self->path).kind != PATH_MISSING)
            return error_set(error, ERROR_BAD_INPUT, "%s exists: give its whole name to replace it",
                             path_name(self->path));
    }
    return tour_save(&self->tour, self->path, error);
}

static void note_saved(Panels *panels, TourTask *task)
{
    SDL_strlcpy(panels->tour.path, task->path, sizeof panels->tour.path);
    explorer_say(panels->explorer, false, "Saved %s", task->path);
}

void tour_save_as(Panels *panels, const char *path)
{
    post(panels, (TourWork){.run = save, .receive = note_saved, .tour = &panels->tour.tour, .path = path});
}

static bool load_bookmark(IoTask *task, Error *error)
{
    TourTask *self = (TourTask *)task;
    char path[PATH_CAPACITY];
    Location location;
    location_init(&location);
    bool ok = library_path(LIBRARY_BOOKMARKS, self->path, path, error) &&
              location_load(&location, path, NULL, error) && tour_insert(&self->tour, 0, &location, error);
    location_clear(&location);
    return ok;
}

static void take_bookmark(Panels *panels, TourTask *task)
{
    tour_add(panels, &task->tour.keyframes[0].location, task->title);
    tour_show_time(panels, panels->tour.seconds);
}

void tour_add_bookmark(Panels *panels, const char *file, const char *title)
{
    post(panels, (TourWork){.run = load_bookmark, .receive = take_bookmark, .path = file, .title = title});
}
