#include "app/panels/user_library.h"

#include "app/panels/settings_files.h"
#include "render/base/log.h"
#include "render/export/screenshot.h"
#include "render/formats/field.h"
#include "render/formats/palette_file.h"

#include <stdlib.h>
#include <string.h>

#define UNFINISHED_PREFIX "mandelscope-part-" // as an Output is named until it is whole

enum { TITLE_MAX_BYTES = 120, BOOKMARK_MAX_BYTES = 64 << 20 };

static const char *const folder_names[LIBRARY_KINDS] = {"bookmarks", "palettes", "looks"};

bool library_path(LibraryKind kind, const char *file, char path[PATH_CAPACITY], Error *error)
{
    if (!platform_user_folder(FOLDER_SETTINGS, path))
        return error_set(error, ERROR_RUNNING, "there is no folder for settings");
    return path_join(path, path, folder_names[kind], error) && path_join(path, path, file, error);
}

static bool make_library(LibraryKind kind, Error *error)
{
    char path[PATH_CAPACITY];
    return library_path(kind, "", path, error) && folder_make(path, error);
}

bool library_load_thumbnail(const char *file, Image *thumbnail, Error *error)
{
    char path[PATH_CAPACITY];
    size_t size = 0;
    char *bytes = library_path(LIBRARY_BOOKMARKS, file, path, error)
                      ? file_read(path, BOOKMARK_MAX_BYTES, &size, error)
                      : NULL;
    if (!bytes)
        return false;
    bool ok = image_decode(bytes, size, thumbnail, error);
    free(bytes);
    if (!ok && error->kind == ERROR_BAD_INPUT) {
        char reason[sizeof error->text];
        SDL_snprintf(reason, sizeof reason, "the bookmark %s is damaged", file);
        settings_set_aside(path, reason);
    }
    return ok;
}

static bool load_colours(LibraryKind kind, const char *path, LibraryItem *item, Error *error)
{
    Colouring colouring;
    colouring_init(&colouring);
    if (!palette_file_load(&colouring, path, NULL, error))
        return false;
    if (kind == LIBRARY_LOOKS) {
        item->look = malloc(sizeof *item->look);
        if (!item->look)
            return error_no_memory(error, "a look");
        colouring_leave_place(&colouring);
        *item->look = colouring;
        return true;
    }
    item->palette = malloc(sizeof *item->palette);
    if (!item->palette)
        return error_no_memory(error, "a palette");
    *item->palette = colouring.layers[0].palette;
    SDL_utf8strlcpy(item->palette->name, item->title, sizeof item->palette->name);
    return true;
}

typedef struct Listing {
    LibraryKind kind;
    UserLibrary *library;
    int capacity;
    Error *error;
    bool failed;
} Listing;

static bool make_room(Listing *listing)
{
    if (listing->library->count < listing->capacity)
        return true;
    int capacity = 2 * listing->capacity + 16;
    LibraryItem *items = realloc(listing->library->items, (size_t)capacity * sizeof *items);
    if (!items)
        return error_no_memory(listing->error, folder_names[listing->kind]);
    listing->library->items = items;
    listing->capacity = capacity;
    return true;
}

static bool list_file(void *context, const char *file)
{
    Listing *listing = context;
    bool is_bookmark = listing->kind == LIBRARY_BOOKMARKS;
    char path[PATH_CAPACITY];
    Error error;
    if (!(is_bookmark ? path_has_extension(file, ".png") : palette_file_has_extension(file)) ||
        span_starts_with(span_of(file), UNFINISHED_PREFIX) || strlen(file) >= LIBRARY_NAME_SIZE ||
        !library_path(listing->kind, file, path, &error))
        return true;
    PathFacts facts = platform_path_facts(path);
    if (facts.kind != PATH_FILE || facts.size == 0) // an empty file reserves a name
        return true;
    listing->failed = !make_room(listing);
    if (listing->failed)
        return false;
    LibraryItem item = {.modified = facts.modified, .size = facts.size};
    SDL_strlcpy(item.file, file, sizeof item.file);
    memcpy(item.title, file, (size_t)(path_extension(file) - file));
    if (is_bookmark || load_colours(listing->kind, path, &item, &error))
        listing->library->items[listing->library->count++] = item;
    else if (platform_path_facts(path).kind != PATH_MISSING)
        log_notice("%s", error.text);
    return true;
}

static int newest_first(const void *a, const void *b)
{
    const LibraryItem *x = a;
    const LibraryItem *y = b;
    return x->modified == y->modified ? strcmp(y->title, x->title) : x->modified > y->modified ? -1 : 1;
}

bool library_load(LibraryKind kind, UserLibrary *library, Error *error)
{
    char folder[PATH_CAPACITY];
    Listing listing = {.kind = kind, .library = library, .error = error};
    *library = (UserLibrary){0};
    if (!library_path(kind, "", folder, error))
        return false;
    if (platform_path_facts(folder).kind == PATH_MISSING)
        return true;
    if (!platform_list_folder(folder, list_file, &listing) && !listing.failed)
        return error_set(error, ERROR_RUNNING, "cannot list %s", folder);
    if (library->count > 0)
        qsort(library->items, (size_t)library->count, sizeof *library->items, newest_first);
    return !listing.failed;
}

void library_clear(UserLibrary *library)
{
    for (int i = 0; i < library->count; i++) {
        free(library->items[i].palette);
        free(library->items[i].look);
    }
    free(library->items);
    *library = (UserLibrary){0};
}

// Windows reads these names as devices, whatever their extension.
static bool is_reserved(Span name)
{
    Span stem = span_trim(span_cut(&name, '.'));
    bool is_port = stem.size == 4 && SDL_isdigit(stem.at[3]) &&
                   (span_starts_with(stem, "COM") || span_starts_with(stem, "LPT"));
    return is_port || stem.size == 0 || span_is(stem, "CON") || span_is(stem, "PRN") ||
           span_is(stem, "AUX") || span_is(stem, "NUL");
}

static bool path_for_title(LibraryKind kind, const char *title, const char *extension,
                           char path[PATH_CAPACITY], Error *error)
{
    char stem[TITLE_MAX_BYTES];
    SDL_utf8strlcpy(stem, title, sizeof stem);
    for (char *c = stem; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("/\\:*?\"<>|", *c))
            *c = '_';
    Span name = span_trim(span_of(stem));
    char file[LIBRARY_NAME_SIZE];
    SDL_snprintf(file, sizeof file, "%s%.*s%s",
                 is_reserved(name) || span_starts_with(name, UNFINISHED_PREFIX) ? "_" : "", (int)name.size,
                 name.at, extension);
    return library_path(kind, file, path, error);
}

bool library_add_bookmark(const Location *location, const uint8_t *thumbnail_rgb, const char *title,
                          Error *error)
{
    char path[PATH_CAPACITY];
    ScreenshotPixels pixels = {thumbnail_rgb, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, 3, false};
    if (!library_path(LIBRARY_BOOKMARKS, "", path, error))
        return false;
    Screenshot *screenshot = screenshot_start(&pixels, location, path, error);
    return screenshot && screenshot_finish(screenshot, path, error) &&
           library_rename(LIBRARY_BOOKMARKS, path_name(path), title, error);
}

bool library_add_colours(LibraryKind kind, const Colouring *colouring, const char *title, Error *error)
{
    char name[64];
    char path[PATH_CAPACITY];
    SDL_snprintf(name, sizeof name, UNFINISHED_PREFIX "%u.kfp", (unsigned)platform_process_id());
    return make_library(kind, error) && library_path(kind, name, path, error) &&
           palette_file_save(colouring, path, error) && library_rename(kind, name, title, error);
}

bool library_rename(LibraryKind kind, const char *file, const char *title, Error *error)
{
    char from[PATH_CAPACITY];
    char to[PATH_CAPACITY];
    return library_path(kind, file, from, error) &&
           path_for_title(kind, title, path_extension(file), to, error) &&
           (strcmp(from, to) == 0 || file_move_new(from, to, error));
}

bool library_remove(LibraryKind kind, const char *file, Error *error)
{
    char from[PATH_CAPACITY];
    char to[PATH_CAPACITY];
    return library_path(kind, file, from, error) && library_path(kind, "removed", to, error) &&
           folder_make(to, error) && path_join(to, to, file, error) && file_move_new(from, to, error);
}
