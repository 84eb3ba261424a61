#include "app/commands/commands.h"
#include "app/explorer/explorer_state.h"
#include "render/base/clock.h"
#include "render/base/log.h"

#define LAST_SCREENSHOT_MS 3000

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
    Explorer *explorer =
        starting_location(options, &location, error) ? explorer_open(options, &location, error) : NULL;
    location_clear(&location);
    if (!explorer)
        return false;
    platform_leave_console();
    bool ok;
    while ((ok = explorer_frame(explorer, error)) && !explorer->quitting)
        explorer_wait(explorer);
    // A screenshot that was asked for just before quitting may still be waiting for its picture.
    double deadline = clock_ms() + LAST_SCREENSHOT_MS;
    while (ok && explorer->screenshots_wanted > 0 && clock_ms() < deadline) {
        explorer_wait(explorer);
        ok = explorer_frame(explorer, error);
    }
    if (explorer->screenshots_wanted > 0)
        log_error("the last screenshot was not saved, because its picture was not finished");
    explorer_close(explorer);
    return ok;
}
