// Work that ends in a new location: opening a file, the clipboard, and the searches of finder.c.
#include "app/explorer/explorer_state.h"

#include "render/base/file.h"
#include "render/formats/palette_file.h"
#include "render/formats/photo.h"
#include "render/formats/text_readers.h"

#include <SDL_clipboard.h>
#include <stdlib.h>
#include <string.h>

void background_tasks_init(Explorer *explorer)
{
    finder_init(&explorer->finder);
    location_init(&explorer->loader.location);
}

void background_tasks_destroy(Explorer *explorer)
{
    finder_destroy(&explorer->finder);
    task_abandon(&explorer->loader.task);
    location_clear(&explorer->loader.location);
}

void background_tasks_cancel(Explorer *explorer)
{
    task_cancel(&explorer->finder.task);
    task_cancel(&explorer->loader.task);
}

void explorer_report_failure(Explorer *explorer, const Error *error)
{
    if (error->kind != ERROR_CANCELLED)
        explorer_say(explorer, true, "%s", error->text);
}

// Opening

// A photograph may have a comment too. A location that cannot be read is an error, and no photograph.
static bool holds_location(const char *path)
{
    Error error;
    char *text = read_text_file(path, &error);
    bool holds = text && (strstr(text, "Re:") || strstr(text, "location.") || strstr(text, "[location]"));
    free(text);
    return holds;
}

static bool load_photo(Loader *loader, Error *error)
{
    Colouring *colouring = &loader->location.colouring;
    Layer *layer = &colouring->layers[loader->layer];
    if (layer->source != SOURCE_TEXTURE)
        return palette_from_photo_file(&layer->palette, loader->path, error);
    Photo photo;
    if (!photo_load(loader->path, COLOUR_TEXTURE_SIDE, &photo, error))
        return false;
    colouring->texture = texture_make(loader->path, photo.rgba, photo.width, photo.height, error);
    free(photo.rgba);
    return colouring->texture != NULL;
}

static bool load(void *context, const Progress *progress, Error *error)
{
    (void)progress;
    Loader *loader = context;
    if (!loader->is_photo && location_load(&loader->location, loader->path, NULL, error))
        return true;
    loader->is_photo = loader->is_photo || (path_is_photo(loader->path) && !holds_location(loader->path));
    return loader->is_photo && load_photo(loader, error);
}

static void start_loading(Explorer *explorer, const char *path, bool is_photo, bool flies)
{
    Loader *loader = &explorer->loader;
    if (loader->task.active) {
        explorer_say(explorer, true, "another file is still being opened");
        return;
    }
    SDL_strlcpy(loader->path, path, sizeof loader->path);
    location_copy(&loader->location, &explorer->navigation.location);
    loader->is_photo = is_photo;
    loader->flies = flies;
    loader->layer = SDL_min(loader->chosen_layer, loader->location.colouring.layer_count - 1);
    if (!palette_file_has_extension(path))
        colouring_leave_place(&loader->location.colouring);
    task_start(&loader->task, "open", load, loader, explorer->options.scheduler.synchronous);
}

void explorer_open_file(Explorer *explorer, const char *path)
{
    start_loading(explorer, path, false, false);
}

void explorer_fly_to_file(Explorer *explorer, const char *path)
{
    start_loading(explorer, path, false, true);
}

void explorer_open_photo(Explorer *explorer, const char *path)
{
    start_loading(explorer, path, true, false);
}

static void show_photo(Explorer *explorer)
{
    const Loader *loader = &explorer->loader;
    const Layer *loaded = &loader->location.colouring.layers[loader->layer];
    Colouring colouring = explorer->navigation.location.colouring;
    if (loaded->source == SOURCE_TEXTURE) {
        colouring.texture = loader->location.colouring.texture;
    } else {
        colouring.layers[loader->layer].palette = loaded->palette;
        colouring.layers[loader->layer].uses_waves = false;
        explorer_say(explorer, false, "Palette: the colours of %s", path_name(loader->path));
    }
    explorer_set_colouring(explorer, &colouring);
}

void explorer_show_opened(Explorer *explorer, const Location *location, bool colours_only)
{
    explorer->status.errors_are_past = true;
    if (colours_only)
        explorer_set_colouring(explorer, &location->colouring);
    else
        explorer_go_to(explorer, location);
}

static void show_loaded(Explorer *explorer)
{
    const Loader *loader = &explorer->loader;
    explorer->status.errors_are_past = true;
    if (loader->is_photo)
        show_photo(explorer);
    else if (loader->flies)
        explorer_fly_to(explorer, &loader->location);
    else
        explorer_show_opened(explorer, &loader->location, palette_file_has_extension(loader->path));
}

void background_tasks_poll(Explorer *explorer)
{
    Error error;
    finder_poll(explorer);
    if (task_is_done(&explorer->loader.task)) {
        if (task_finish(&explorer->loader.task, &error))
            show_loaded(explorer);
        else
            explorer_report_failure(explorer, &error);
    }
}

// The clipboard

void explorer_copy(Explorer *explorer)
{
    Error error;
    char *text = location_to_text(&explorer->navigation.location, &error);
    if (!text)
        explorer_report_failure(explorer, &error);
    else if (SDL_SetClipboardText(text) != 0)
        explorer_say(explorer, true, "cannot copy: %s", SDL_GetError());
    else
        explorer_say(explorer, false, "Copied the location.");
    free(text);
}

static bool is_same_place(const Location *a, const Location *b)
{
    return view_equal(&a->view, &b->view) && a->limit == b->limit && a->escape_radius == b->escape_radius;
}

void explorer_paste(Explorer *explorer, const char *text)
{
    const Location *here = &explorer->navigation.location;
    Location pasted;
    Error error;
    location_init(&pasted);
    location_copy(&pasted, here);
    explorer->status.errors_are_past = true;
    bool ok = location_from_text(&pasted, text, &error);
    if (ok && is_same_place(&pasted, here)) {
        explorer_set_colouring(explorer, &pasted.colouring);
    } else if (ok) {
        // It is another place, so read it again over the colours that may go there.
        pasted.colouring = here->colouring;
        colouring_leave_place(&pasted.colouring);
        ok = location_from_text(&pasted, text, &error);
        if (ok)
            explorer_go_to(explorer, &pasted);
    }
    if (!ok)
        explorer_report_failure(explorer, &error);
    location_clear(&pasted);
}
