// mandelscope convert: saves a location or its palette in the format that the output's extension names.
#include "app/commands/commands.h"

bool command_convert(const Options *options, Error *error)
{
    Location location;
    location_init(&location);
    bool done =
        options_location(options, &location, error) && location_save(&location, options->output, error);
    location_clear(&location);
    return done;
}
