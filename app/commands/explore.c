// mandelscope with no command: the window.
#include "app/commands/commands.h"
#include "app/window/main_window.h"
#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/formats/entry_list.h"
#include "render/formats/texture_file.h"

#include <SDL_timer.h>

#define LAST_SCREENSHOT_MS 3000

#if defined(NDEBUG)
#define DEBUG_CONTEXT false
#else
#define DEBUG_CONTEXT true
#endif

ExplorerOptions explorer_options_from(const Options *options)
{
    return (ExplorerOptions){
        .width = options->size.width,
        .height = options->size.height,
        .scheduler = {options->devices, options->fp64, options->via_host, options->synchronous},
        .samples = options->samples,
        .capture_folder = options->capture_dir,
        .limit_by_hand = options->edit.iterations != NULL,
        .debug = DEBUG_CONTEXT || options->verbose};
}

static bool names_entries(const Options *options)
{
    return options->file_count > 0 && location_file_has_entries(options->files[0]);
}

static bool names_tour(const Options *options)
{
    return options->file_count > 0 && path_is_tour(options->files[0]);
}

// The first entry that can be read, so that a damaged one does not keep the window from listing the rest.
// It is "" where that is the usual one, or there is none.
static EntryName first_readable_entry(const char *path)
{
    EntryName name = {""};
    Error error;
    Location location;
    location_init(&location);
    EntryList *list = entry_list_open(path, &error);
    int usual = list ? entry_list_find(list, NULL) : -1;
    if (usual >= 0 && !entry_list_read(list, usual, &location, &error))
        for (int i = usual + 1; !name.text[0] && i < entry_list_count(list); i++) {
            Error unused;
            if (entry_list_kind(list, i) == entry_list_kind(list, usual) &&
                entry_list_read(list, i, &location, &unused))
                snprintf(name.text, sizeof name.text, "#%d", i + 1);
        }
    if (name.text[0])
        log_error("%s", error.text);
    entry_list_close(list);
    location_clear(&location);
    return name;
}

// A tour is read before the window opens, so that a bad one is reported as any other file is.
static bool starting_location(const Options *options, Tour *tour, Location *location, Error *error)
{
    if (names_tour(options)) {
        bool ok = tour_load(tour, options->files[0], error);
        if (tour->count > 0)
            location_copy(location, &tour->keyframes[0].location);
        if (ok && options_change_a_location(options))
            log_notice(
                "a tour opens as it was saved: only the video command applies view and colour options to it");
        return ok;
    }
    // A seed gives the same course only from the same view.
    if (!options_name_a_view(options) && options->autopilot_seed == 0)
        panels_last_location(location);
    return options_location(options, location, error);
}

// Bookmarks and the last view hold the texture's path, and a later run may start in another folder.
static bool name_texture_in_full(Colouring *colouring, Error *error)
{
    char full[PATH_CAPACITY];
    if (!colouring->texture || !colouring_reads_texture(colouring))
        return true;
    const char *path = texture_path(colouring->texture);
    return !platform_full_path(path, full) || SDL_strcmp(path, full) == 0 ||
           colouring_load_texture(colouring, full, error);
}

static void apply_window_options(const Options *options, Explorer *explorer)
{
    if (options->full_screen)
        explorer_act(explorer, ACTION_FULL_SCREEN);
    if (options->autopilot_seed != 0)
        explorer_start_autopilot(explorer, (uint64_t)options->autopilot_seed, false);
    else if (options->autopilot)
        explorer_start_autopilot(explorer, SDL_GetPerformanceCounter(), false);
}

// False if a signal came first.
static bool wait_for_frame(const MainWindow *window)
{
    while (!platform_interrupted())
        if (main_window_wait(window))
            return true;
    return false;
}

bool command_window(const Options *options, Error *error)
{
    Location location;
    location_init(&location);
    status_listen_to_log();
    MainWindow *window = NULL;
    Options start = *options;
    EntryName first;
    if (names_entries(options) && !options->entry) {
        first = first_readable_entry(options->files[0]);
        start.entry = first.text;
    }
    Tour tour = {0};
    if (starting_location(&start, &tour, &location, error) &&
        name_texture_in_full(&location.colouring, error)) {
        platform_catch_interrupt(); // before SDL takes signals for a click on the window's close button
        ExplorerOptions wanted = explorer_options_from(options);
        window = main_window_open(&wanted, &location, error);
    }
    location_clear(&location);
    if (!window) {
        tour_clear(&tour);
        return false;
    }
    panels_restore_history(window->panels);
    if (names_tour(options))
        panels_show_tour(window->panels, &tour, options->files[0]);
    tour_clear(&tour);
    if (names_entries(options))
        panels_list_entries(window->panels, options->files[0], start.entry, !options->entry);
    const Explorer *explorer = window->explorer;
    apply_window_options(options, window->explorer);
    platform_leave_console();
    bool ok;
    do
        ok = main_window_frame(window, error);
    while (ok && !explorer->quitting && wait_for_frame(window));
    // A screenshot that was asked for just before quitting may still be waiting for its picture.
    double deadline = clock_ms() + LAST_SCREENSHOT_MS;
    while (ok && explorer->screenshots_wanted > 0 && clock_ms() < deadline) {
        main_window_wait(window);
        ok = main_window_frame(window, error);
    }
    if (explorer->screenshots_wanted > 0)
        log_error("the last screenshot was not saved, because its picture was not finished");
    main_window_close(window);
    return ok;
}
