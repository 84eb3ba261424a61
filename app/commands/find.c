// mandelscope find: looks for a minibrot, or a Misiurewicz point, in a view.
#include "app/commands/commands.h"

#include "render/base/file.h"
#include "render/base/terminal.h"
#include "render/find/misiurewicz.h"
#include "render/view/decimal.h"

#include <inttypes.h>

enum { MEMBERS_SIZE = 96 };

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

static bool check_options(const Options *options, Error *error)
{
    if (options->halfway && options->fraction != 0)
        return error_set(error, ERROR_BAD_INPUT, "give --halfway or --fraction, but not both");
    if (options->misiurewicz && (options->halfway || options->fraction != 0 || options->upright))
        return error_set(error, ERROR_BAD_INPUT,
                         "--halfway, --fraction and --upright are for minibrots, and not for --misiurewicz");
    return !options->output || check_output(options->output, error);
}

static bool go_to_minibrot(const FindRequest *request, Location *location, const Options *options,
                           const Progress *progress, Error *error)
{
    Minibrot minibrot;
    if (!minibrot_find(request, &minibrot, progress, error))
        return false;
    Magnitude start = location->view.zoom;
    view_copy(&location->view, &minibrot.view);
    location->period = minibrot.period;
    if (!options->edit.iterations || location->limit == LOCATION_AUTOMATIC_LIMIT)
        location->limit = minibrot.limit;
    if (options->halfway || options->fraction != 0)
        location->view.zoom =
            minibrot_zoom_part_way(&minibrot, start, options->halfway ? 0.5 : options->fraction);
    if (options->upright)
        location->view.matrix = minibrot.upright;
    minibrot_clear(&minibrot);
    return true;
}

// A location's own period is a minibrot's, so this one's is only printed.
static bool go_to_misiurewicz(const FindRequest *request, Location *location, char members[MEMBERS_SIZE],
                              const Progress *progress, Error *error)
{
    // A Julia constant such as -0.8 must stay that at every depth that the point's digits serve.
    View *view = &location->view;
    mpfr_prec_t bits = SDL_max(view->zoom.exponent, 0) + 5 * MISIUREWICZ_DIGITS;
    if (!decimal_widen(view->julia_re, bits) || !decimal_widen(view->julia_im, bits))
        return error_no_memory(error, "the search");
    Misiurewicz point;
    if (!misiurewicz_find(request, &point, progress, error))
        return false;
    view_copy(&location->view, &point.view);
    location->period = 0;
    snprintf(members, MEMBERS_SIZE, "  \"preperiod\": %" PRIu64 ",\n  \"period\": %" PRIu64 ",\n",
             point.preperiod, point.period);
    view_clear(&point.view);
    return true;
}

static bool search(Location *location, const Options *options, char members[MEMBERS_SIZE], Error *error)
{
    PictureSize size = options_size_or(options, 1920, 1080);
    Scene scene = location_scene(location, size.width, size.height);
    FindRequest request = {
        .view = &location->view,
        .height = size.height,
        .half_width = size.width / 2.0,
        .half_height = size.height / 2.0,
        .limit = location->limit,
        .reference = options->misiurewicz ? NULL : reference_from_cache(&scene),
    };
    TerminalProgress terminal;
    Progress progress = terminal_progress_begin(&terminal);
    bool found = options->misiurewicz ? go_to_misiurewicz(&request, location, members, &progress, error)
                                      : go_to_minibrot(&request, location, options, &progress, error);
    terminal_progress_end();
    reference_release(request.reference);
    location->colouring.fit = (ColourFit){0};
    return found;
}

bool command_find(const Options *options, Error *error)
{
    Location location;
    location_init(&location);
    char members[MEMBERS_SIZE] = "";
    bool done = options_location(options, &location, error) && check_options(options, error) &&
                search(&location, options, members, error) &&
                (!options->output || location_save(&location, options->output, error)) &&
                info_print(&location, members, error);
    location_clear(&location);
    return done;
}
