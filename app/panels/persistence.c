// Hands the panels' disk work to the I/O queue's thread, and takes the results.
#include "app/panels/panels_state.h"

#include "render/base/log.h"

#include <stdlib.h>
#include <string.h>

#define SAVE_AT_REST_MS 1000.0
#define SAVE_IN_MOTION_MS 10000.0

typedef struct FileTask {
    IoTask task;
    Location location;
    Settings before, after;
    LibraryKind kind;
    UserLibrary library;
    char path[PATH_CAPACITY];
    char title[LIBRARY_NAME_SIZE];
    char news[PATH_CAPACITY]; // said on success
    uint8_t thumbnail[THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT * 3];
    bool (*work)(struct FileTask *task, Error *error);
    PathReceiver *receiver; // of `path`, or NULL
    bool reloads_library;
} FileTask;

static bool run_task(IoTask *task, Error *error)
{
    FileTask *self = (FileTask *)task;
    bool ok = !self->work || self->work(self, error);
    location_clear(&self->location);
    Error listing;
    if (self->reloads_library && !library_load(self->kind, &self->library, &listing))
        log_notice("%s", listing.text);
    return ok;
}

static void finish_task(IoTask *task, void *context)
{
    FileTask *self = (FileTask *)task;
    Panels *panels = context;
    if (self->reloads_library) {
        library_clear(&panels->persistence.libraries[self->kind]);
        panels->persistence.libraries[self->kind] = self->library;
        panels->persistence.listings[self->kind]++;
    }
    if (self->receiver)
        self->receiver(panels, self->path, task->error.kind != ERROR_NONE ? &task->error : NULL);
    else if (task->error.kind != ERROR_NONE)
        explorer_say(panels->explorer, true, "%s", task->error.text);
    else if (self->news[0])
        explorer_say(panels->explorer, false, "%s", self->news);
}

// NULL, once the user has been told, if memory has run out.
static FileTask *new_task(Panels *panels, bool (*work)(FileTask *task, Error *error))
{
    FileTask *task = calloc(1, sizeof *task);
    if (!task) {
        explorer_say(panels->explorer, true, "there is not enough memory to save");
        return NULL;
    }
    task->task = (IoTask){.run = run_task, .finish = finish_task};
    task->work = work;
    location_init(&task->location);
    return task;
}

static void post_for_library(Panels *panels, FileTask *task, LibraryKind kind)
{
    task->kind = kind;
    task->reloads_library = kind != LIBRARY_BOOKMARKS || panels->page == PAGE_PLACES ||
                            panels->page == PAGE_TOUR; // which list them as they open
    io_queue_post(panels->persistence.io_queue, &task->task);
}

// These two happen unasked, so a failure is a notice, which is said once.
static bool save_settings(FileTask *task, Error *error)
{
    if (!settings_save(&task->before, &task->after, error))
        log_notice("%s", error->text);
    return true;
}

static bool save_view(FileTask *task, Error *error)
{
    if (!last_view_save(&task->location, error))
        log_notice("the view will not be restored: %s", error->text);
    return true;
}

static void post_unasked(Panels *panels, FileTask *task)
{
    task->task.finish = NULL;
    io_queue_post(panels->persistence.io_queue, &task->task);
}

static bool settings_changed(const Panels *panels)
{
    return memcmp(&panels->settings, &panels->persistence.settings, sizeof panels->settings) != 0;
}

static bool view_changed(const Panels *panels)
{
    const Location *now = explorer_location(panels->explorer);
    const Location *kept = &panels->persistence.view;
    return panels->settings.values[SETTING_RESTORE_VIEW] &&
           !(now->limit == kept->limit && view_equal(&now->view, &kept->view) &&
             colouring_equal(&now->colouring, &kept->colouring));
}

void persistence_save(Panels *panels)
{
    Persistence *persistence = &panels->persistence;
    FileTask *task = settings_changed(panels) ? new_task(panels, save_settings) : NULL;
    if (task) {
        task->before = persistence->settings;
        task->after = persistence->settings = panels->settings;
        post_unasked(panels, task);
    }
    task = view_changed(panels) ? new_task(panels, save_view) : NULL;
    if (task) {
        location_copy(&persistence->view, explorer_location(panels->explorer));
        location_copy(&task->location, &persistence->view);
        post_unasked(panels, task);
    }
    persistence->saved_ms = panels->now_ms;
}

bool persistence_open(Panels *panels, Error *error)
{
    Persistence *persistence = &panels->persistence;
    persistence->io_queue = io_queue_open(error);
    if (!persistence->io_queue)
        return false;
    location_init(&persistence->view);
    persistence->settings = panels->settings = settings_load();
    persistence->saved_ms = panels->now_ms;
    persistence_load_library(panels, LIBRARY_PALETTES);
    persistence_load_library(panels, LIBRARY_LOOKS);
    return true;
}

void persistence_close(Panels *panels)
{
    Persistence *persistence = &panels->persistence;
    io_queue_close(persistence->io_queue, panels);
    location_clear(&persistence->view);
    for (int kind = 0; kind < LIBRARY_KINDS; kind++)
        library_clear(&persistence->libraries[kind]);
}

void persistence_tick(Panels *panels)
{
    io_queue_collect(panels->persistence.io_queue, panels);
    if (!settings_changed(panels) && !view_changed(panels))
        return;
    bool at_rest = explorer_status(panels->explorer)->complete &&
                   explorer_location(panels->explorer)->colouring.cycle_speed == 0;
    double wait =
        panels->persistence.saved_ms + (at_rest ? SAVE_AT_REST_MS : SAVE_IN_MOTION_MS) - panels->now_ms;
    if (wait > 0)
        panels_wake_in(panels, wait);
    else
        persistence_save(panels);
}

void persistence_load_library(Panels *panels, LibraryKind kind)
{
    FileTask *task = new_task(panels, NULL);
    if (task)
        post_for_library(panels, task, kind);
}

static bool add_bookmark(FileTask *task, Error *error)
{
    return library_add_bookmark(&task->location, task->thumbnail, task->title, error);
}

void persistence_add_bookmark(Panels *panels)
{
    FileTask *task = new_task(panels, add_bookmark);
    if (!task)
        return;
    location_copy(&task->location, explorer_location(panels->explorer));
    // With no picture yet, the thumbnail stays black.
    explorer_thumbnail(panels->explorer, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, task->thumbnail);
    char set[48], zoom[32];
    set_describe(&task->location.view, set, sizeof set);
    zoom_describe(task->location.view.zoom, zoom, sizeof zoom);
    // The brackets keep the "-2" of a second one from reading as part of the number.
    if (task->location.view.is_julia)
        SDL_snprintf(task->title, sizeof task->title, "%s%sJulia set (%s)", set, set[0] ? ", " : "", zoom);
    else
        SDL_snprintf(task->title, sizeof task->title, "%s (%s)", set[0] ? set : "View", zoom);
    SDL_snprintf(task->news, sizeof task->news, "Bookmarked: %s", task->title);
    post_for_library(panels, task, LIBRARY_BOOKMARKS);
}

static bool add_colours(FileTask *task, Error *error)
{
    return library_add_colours(task->kind, &task->location.colouring, task->title, error);
}

static void save_colours(Panels *panels, LibraryKind kind, const Colouring *colouring, const char *title)
{
    FileTask *task = new_task(panels, add_colours);
    if (!task)
        return;
    task->location.colouring = *colouring;
    task->location.colouring.fit = (ColourFit){0};
    SDL_utf8strlcpy(task->title, title, sizeof task->title);
    SDL_snprintf(task->news, sizeof task->news, "Saved the %s %s", kind == LIBRARY_LOOKS ? "look" : "palette",
                 task->title);
    post_for_library(panels, task, kind);
}

void persistence_add_palette(Panels *panels, int layer, const char *title)
{
    Colouring colouring = explorer_location(panels->explorer)->colouring;
    colouring.layers[0].palette = colouring.layers[layer].palette;
    colouring.layers[0].uses_waves = false;
    colouring.layer_count = 1;
    SDL_utf8strlcpy(colouring.layers[0].palette.name, title, PALETTE_NAME_SIZE);
    save_colours(panels, LIBRARY_PALETTES, &colouring, title);
}

void persistence_add_look(Panels *panels, const char *title)
{
    save_colours(panels, LIBRARY_LOOKS, &explorer_location(panels->explorer)->colouring, title);
}

static bool rename_item(FileTask *task, Error *error)
{
    return library_rename(task->kind, task->path, task->title, error);
}

void persistence_rename(Panels *panels, LibraryKind kind, const char *file, const char *title)
{
    FileTask *task = new_task(panels, rename_item);
    if (!task)
        return;
    SDL_strlcpy(task->path, file, sizeof task->path);
    SDL_utf8strlcpy(task->title, title, sizeof task->title);
    post_for_library(panels, task, kind);
}

static bool remove_item(FileTask *task, Error *error)
{
    return library_remove(task->kind, task->path, error);
}

void persistence_remove(Panels *panels, LibraryKind kind, const char *file)
{
    FileTask *task = new_task(panels, remove_item);
    if (!task)
        return;
    SDL_strlcpy(task->path, file, sizeof task->path);
    SDL_snprintf(task->news, sizeof task->news, "Moved %s to the folder \"removed\"", file);
    post_for_library(panels, task, kind);
}

// The dialog has asked about replacing the file that it names, and no other.
static bool save_location(FileTask *task, Error *error)
{
    if (!*path_extension(task->path)) {
        SDL_strlcat(task->path, ".kfr", sizeof task->path);
        if (platform_path_facts(task->path).kind != PATH_MISSING)
            return error_set(error, ERROR_BAD_INPUT, "%s exists: give its whole name to replace it",
                             path_name(task->path));
    }
    SDL_snprintf(task->news, sizeof task->news, "Saved %s", task->path);
    return location_save(&task->location, task->path, error);
}

void persistence_save_location(Panels *panels, const char *path)
{
    FileTask *task = new_task(panels, save_location);
    if (!task)
        return;
    location_copy(&task->location, explorer_location(panels->explorer));
    SDL_strlcpy(task->path, path, sizeof task->path);
    io_queue_post(panels->persistence.io_queue, &task->task);
}

static bool make_pictures_folder(FileTask *task, Error *error)
{
    bool has_folder =
        task->path[0] ? folder_make(task->path, error) : folder_for_user(FOLDER_PICTURES, task->path, error);
    return has_folder && path_join(task->path, task->path, task->title, error);
}

void persistence_suggest_path(Panels *panels, const char *extension, PathReceiver *receiver)
{
    FileTask *task = new_task(panels, make_pictures_folder);
    if (!task)
        return;
    const char *folder = explorer_capture_folder(panels->explorer);
    SDL_strlcpy(task->path, folder ? folder : "", sizeof task->path);
    struct tm now;
    if (platform_local_time(time(NULL), &now))
        strftime(task->title, sizeof task->title, "mandelscope-%Y-%m-%d-%H%M%S", &now);
    else
        SDL_strlcpy(task->title, "mandelscope", sizeof task->title);
    SDL_strlcat(task->title, extension, sizeof task->title);
    task->receiver = receiver;
    io_queue_post(panels->persistence.io_queue, &task->task);
}
