#include "app/commands.h"
#include "app/window/state.h"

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
    explorer_close(explorer);
    return ok;
}
