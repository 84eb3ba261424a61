// mandelscope with no command: the window.
#include "app/commands/commands.h"
#include "app/window/main_window.h"
#include "render/base/clock.h"
#include "render/base/log.h"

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

static bool starting_location(const Options *options, Location *location, Error *error)
{
    if (!options_name_a_view(options))
        panels_last_location(location);
    return options_location(options, location, error);
}

bool command_window(const Options *options, Error *error)
{
    status_listen_to_log();
    Location location;
    location_init(&location);
    ExplorerOptions wanted = explorer_options_from(options);
    MainWindow *window =
        starting_location(options, &location, error) ? main_window_open(&wanted, &location, error) : NULL;
    location_clear(&location);
    if (!window)
        return false;
    const Explorer *explorer = window->explorer;
    platform_leave_console();
    bool ok;
    while ((ok = main_window_frame(window, error)) && !explorer->quitting)
        main_window_wait(window);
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
