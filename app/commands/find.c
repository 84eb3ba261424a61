// mandelscope find: looks for a minibrot in a view.
#include "app/commands/commands.h"

#include "render/base/file.h"
#include "render/base/terminal.h"
#include "render/find/minibrot.h"

// A search may take hours, so its result must have somewhere to go.
static bool check_output(const char *path, Error *error)
{
    if (!path_has_extension(path, ".kfr") && !path_has_extension(path, ".toml"))
        return error_set(error, ERROR_BAD_INPUT, "%s: find writes a .kfr or a .f3.toml", path);
    Output overview;
    bool ok = output_open(&overview, path, error);
    output_discard(&overview);
    return ok;
}

static void move_to(Location *location, const Minibrot *minibrot, const Options *options)
{
    Magnitude start = location->view.zoom;
    view_copy(&location->view, &minibrot->view);
    location->period = minibrot->period;
    location->colouring.fit = (ColourFit){0};
    if (!options->edit.iterations || location->limit == LOCATION_AUTOMATIC_LIMIT)
        location->limit = minibrot->limit;
    if (options->halfway)
        location->view.zoom = minibrot_halfway_zoom(minibrot, start);
    if (options->upright)
        location->view.matrix = minibrot->upright;
}

static bool search(Location *location, const Options *options, Error *error)
{
    PictureSize size = options_size_or(options, 1920, 1080);
    Scene scene = location_scene(location, size.width, size.height);
    FindRequest request = {
        .view = &location->view,
        .height = size.height,
        .half_width = size.width / 2.0,
        .half_height = size.height / 2.0,
        .limit = location->limit,
        .reference = reference_from_cache(&scene),
    };
    TerminalProgress terminal;
    Progress progress = terminal_progress_begin(&terminal);
    Minibrot minibrot;
    bool found = minibrot_find(&request, &minibrot, &progress, error);
    terminal_progress_end();
    reference_release(request.reference);
    if (found) {
        move_to(location, &minibrot, options);
        minibrot_clear(&minibrot);
    }
    return found;
}

bool command_find(const Options *options, Error *error)
{
    Location location;
    location_init(&location);
    const char *path = options->output;
    bool done = options_location(options, &location, error) && (!path || check_output(path, error)) &&
                search(&location, options, error) && (!path || location_save(&location, path, error)) &&
                info_print(&location, error);
    location_clear(&location);
    return done;
}
