// Hands the panels' disk work to the errands' thread, and takes the results.
#include "app/panels/panels_state.h"

#include "render/base/log.h"

#include <stdlib.h>
#include <string.h>

#define SAVE_AT_REST_MS 1000.0
#define SAVE_IN_MOTION_MS 10000.0

typedef struct FileErrand {
    Errand errand;
    Location location;
    Settings before, after;
    ShelfKind kind;
    Shelf shelf;
    char path[PATH_CAPACITY];
    char title[SHELF_NAME_SIZE];
    char news[PATH_CAPACITY]; // said on success
    uint8_t thumbnail[THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT * 3];
    bool (*work)(struct FileErrand *errand, Error *error);
    bool reloads_shelf;
} FileErrand;

static bool run_errand(Errand *errand, Error *error)
{
    FileErrand *self = (FileErrand *)errand;
    bool ok = !self->work || self->work(self, error);
    location_clear(&self->location);
    Error listing;
    if (self->reloads_shelf && !shelf_load(self->kind, &self->shelf, &listing))
        log_notice("%s", listing.text);
    return ok;
}

static void drop_shelf(Shelf *shelf)
{
    for (int i = 0; i < shelf->count; i++)
        thumbnail_drop_texture(&shelf->items[i].thumbnail);
    shelf_clear(shelf);
}

static void finish_errand(Errand *errand, void *context)
{
    FileErrand *self = (FileErrand *)errand;
    Panels *panels = context;
    if (self->reloads_shelf) {
        drop_shelf(&panels->keeper.shelves[self->kind]);
        panels->keeper.shelves[self->kind] = self->shelf;
    }
    if (errand->error.kind != ERROR_NONE)
        explorer_say(panels->explorer, true, "%s", errand->error.text);
    else if (self->news[0])
        explorer_say(panels->explorer, false, "%s", self->news);
}

// NULL, once the user has been told, if memory has run out.
static FileErrand *new_errand(Panels *panels, bool (*work)(FileErrand *errand, Error *error))
{
    FileErrand *errand = calloc(1, sizeof *errand);
    if (!errand) {
        explorer_say(panels->explorer, true, "there is not enough memory to save");
        return NULL;
    }
    errand->errand = (Errand){.run = run_errand, .finish = finish_errand};
    errand->work = work;
    location_init(&errand->location);
    return errand;
}

static void post_for_shelf(Panels *panels, FileErrand *errand, ShelfKind kind)
{
    errand->kind = kind;
    errand->reloads_shelf = true;
    errands_post(panels->keeper.errands, &errand->errand);
}

// These two happen unasked, so a failure is a notice, which is said once.
static bool save_settings(FileErrand *errand, Error *error)
{
    if (!settings_save(&errand->before, &errand->after, error))
        log_notice("%s", error->text);
    return true;
}

static bool save_view(FileErrand *errand, Error *error)
{
    if (!last_view_save(&errand->location, error))
        log_notice("the view will not be restored: %s", error->text);
    return true;
}

static void post_unasked(Panels *panels, FileErrand *errand)
{
    errand->errand.finish = NULL;
    errands_post(panels->keeper.errands, &errand->errand);
}

static bool settings_changed(const Panels *panels)
{
    return memcmp(&panels->settings, &panels->keeper.settings, sizeof panels->settings) != 0;
}

static bool view_changed(const Panels *panels)
{
    const Location *now = explorer_location(panels->explorer);
    const Location *kept = &panels->keeper.view;
    return panels->settings.values[SETTING_RESTORE_VIEW] &&
           !(now->limit == kept->limit && view_equal(&now->view, &kept->view) &&
             colouring_equal(&now->colouring, &kept->colouring));
}

static void save_changes(Panels *panels)
{
    Keeper *keeper = &panels->keeper;
    FileErrand *errand = settings_changed(panels) ? new_errand(panels, save_settings) : NULL;
    if (errand) {
        errand->before = keeper->settings;
        errand->after = keeper->settings = panels->settings;
        post_unasked(panels, errand);
    }
    errand = view_changed(panels) ? new_errand(panels, save_view) : NULL;
    if (errand) {
        location_copy(&keeper->view, explorer_location(panels->explorer));
        location_copy(&errand->location, &keeper->view);
        post_unasked(panels, errand);
    }
    keeper->saved_ms = panels->now_ms;
}

bool keeper_open(Panels *panels, Error *error)
{
    Keeper *keeper = &panels->keeper;
    keeper->errands = errands_open(error);
    if (!keeper->errands)
        return false;
    location_init(&keeper->view);
    keeper->settings = panels->settings = settings_load();
    keeper->saved_ms = panels->now_ms;
    keeper_load_shelf(panels, SHELF_PALETTES);
    return true;
}

void keeper_close(Panels *panels)
{
    Keeper *keeper = &panels->keeper;
    if (!keeper->errands)
        return;
    save_changes(panels);
    errands_close(keeper->errands, panels);
    location_clear(&keeper->view);
    for (int kind = 0; kind < SHELF_KINDS; kind++)
        drop_shelf(&keeper->shelves[kind]);
}

void keeper_tick(Panels *panels)
{
    errands_collect(panels->keeper.errands, panels);
    if (!settings_changed(panels) && !view_changed(panels))
        return;
    bool at_rest = explorer_status(panels->explorer)->complete &&
                   explorer_location(panels->explorer)->colouring.cycle_speed == 0;
    double wait = panels->keeper.saved_ms + (at_rest ? SAVE_AT_REST_MS : SAVE_IN_MOTION_MS) - panels->now_ms;
    if (wait > 0)
        panels_wake_in(panels, wait);
    else
        save_changes(panels);
}

void keeper_load_shelf(Panels *panels, ShelfKind kind)
{
    FileErrand *errand = new_errand(panels, NULL);
    if (errand)
        post_for_shelf(panels, errand, kind);
}

static bool add_bookmark(FileErrand *errand, Error *error)
{
    return shelf_add_bookmark(&errand->location, errand->thumbnail, errand->title, error);
}

void keeper_add_bookmark(Panels *panels)
{
    FileErrand *errand = new_errand(panels, add_bookmark);
    if (!errand)
        return;
    location_copy(&errand->location, explorer_location(panels->explorer));
    // With no picture yet, the thumbnail stays black.
    explorer_thumbnail(panels->explorer, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, errand->thumbnail);
    char zoom[32];
    zoom_describe(errand->location.view.zoom, zoom, sizeof zoom);
    // The brackets keep the "-2" of a second one from reading as part of the number.
    SDL_snprintf(errand->title, sizeof errand->title, "%s (%s)",
                 errand->location.view.is_julia ? "Julia set" : "View", zoom);
    SDL_snprintf(errand->news, sizeof errand->news, "Bookmarked: %s", errand->title);
    post_for_shelf(panels, errand, SHELF_BOOKMARKS);
}

static bool add_palette(FileErrand *errand, Error *error)
{
    return shelf_add_palette(&errand->location.colouring, errand->title, error);
}

void keeper_add_palette(Panels *panels, const char *title)
{
    FileErrand *errand = new_errand(panels, add_palette);
    if (!errand)
        return;
    errand->location.colouring = explorer_location(panels->explorer)->colouring;
    errand->location.colouring.fit = (ColourFit){0};
    SDL_utf8strlcpy(errand->location.colouring.palette.name, title, PALETTE_NAME_SIZE);
    SDL_utf8strlcpy(errand->title, title, sizeof errand->title);
    SDL_snprintf(errand->news, sizeof errand->news, "Saved the palette %s", errand->title);
    post_for_shelf(panels, errand, SHELF_PALETTES);
}

static bool rename_item(FileErrand *errand, Error *error)
{
    return shelf_rename(errand->kind, errand->path, errand->title, error);
}

void keeper_rename(Panels *panels, ShelfKind kind, const char *file, const char *title)
{
    FileErrand *errand = new_errand(panels, rename_item);
    if (!errand)
        return;
    SDL_strlcpy(errand->path, file, sizeof errand->path);
    SDL_utf8strlcpy(errand->title, title, sizeof errand->title);
    post_for_shelf(panels, errand, kind);
}

static bool remove_item(FileErrand *errand, Error *error)
{
    return shelf_remove(errand->kind, errand->path, error);
}

void keeper_remove(Panels *panels, ShelfKind kind, const char *file)
{
    FileErrand *errand = new_errand(panels, remove_item);
    if (!errand)
        return;
    SDL_strlcpy(errand->path, file, sizeof errand->path);
    SDL_snprintf(errand->news, sizeof errand->news, "Moved %s to the folder \"removed\"", file);
    post_for_shelf(panels, errand, kind);
}

static bool save_location(FileErrand *errand, Error *error)
{
    return location_save(&errand->location, errand->path, error);
}

void keeper_save_location(Panels *panels, const char *path)
{
    FileErrand *errand = new_errand(panels, save_location);
    if (!errand)
        return;
    location_copy(&errand->location, explorer_location(panels->explorer));
    SDL_strlcpy(errand->path, path, sizeof errand->path);
    SDL_snprintf(errand->news, sizeof errand->news, "Saved %s", path);
    errands_post(panels->keeper.errands, &errand->errand);
}
