// mandelscope info: describes a location, or lists a file's entries.
#include "app/commands/commands.h"
#include "app/commands/json.h"

#include "render/formats/entry_list.h"
#include "render/formats/view_text.h"
#include "render/view/formula_text.h"
#include "render/view/matrix_parts.h"

#include <inttypes.h>

static void print_formula(const View *view)
{
    printf("  \"formula\": [");
    for (int i = 0; i < view->formula.line_count; i++)
        printf("%s\"%s\"", i ? ", " : "", line_text(&view->formula.lines[i]).text);
    printf("],\n");
    if (view_has_seed(view))
        printf("  \"seed\": {\"re\": \"%s\", \"im\": \"%s\"},\n", decimal_of_double(view->seed_re).text,
               decimal_of_double(view->seed_im).text);
}

static void print_members(const Location *location, const ViewText *text)
{
    const View *view = &location->view;
    printf("  \"re\": \"%s\",\n  \"im\": \"%s\",\n", text->re, text->im);
    printf("  \"zoom\": \"%s\",\n", decimal_of_magnitude(view->zoom).text);
    printf("  \"iterations\": %" PRIu64 ",\n", location->limit);
    if (location->period)
        printf("  \"period\": %" PRIu64 ",\n", location->period);
    if (view->is_julia)
        printf("  \"julia\": {\"re\": \"%s\", \"im\": \"%s\"},\n", text->julia_re, text->julia_im);
    print_formula(view);
    printf("  \"escape_radius\": %s,\n", decimal_of_double(location->escape_radius).text);

    Matrix m = view->matrix;
    MatrixParts transform = matrix_to_parts(m);
    printf("  \"rotate\": %s,\n", decimal_of_double(transform.rotation).text);
    printf("  \"mirrored\": %s,\n", transform.mirrored ? "true" : "false");
    printf("  \"matrix\": [[%s, %s], [%s, %s]],\n", decimal_of_double(m.xx).text,
           decimal_of_double(m.xy).text, decimal_of_double(m.yx).text, decimal_of_double(m.yy).text);
    printf("  \"palette\": ");
    json_print_string(location->colouring.layers[0].palette.name);
}

bool info_print(const Location *location, const char *more, Error *error)
{
    ViewText text;
    bool made = view_text_make(&text, &location->view, error);
    if (made) {
        printf("{\n%s", more);
        print_members(location, &text);
        printf("\n}\n");
    }
    view_text_release(&text);
    return made;
}

static bool print_entries(const Options *options, Error *error)
{
    static const char *const kinds[] = {[ENTRY_EMPTY] = "empty",
                                        [ENTRY_PALETTE] = "palette",
                                        [ENTRY_REFUSED] = "refused",
                                        [ENTRY_LOCATION] = "location"};
    if (!options->file_count)
        return error_set(error, ERROR_BAD_INPUT, "--entries needs a FILE");
    EntryList *list = entry_list_open(options->files[0], error);
    if (!list)
        return false;
    printf("{\n  \"entries\": [");
    for (int i = 0; i < entry_list_count(list); i++) {
        printf("%s\n    {\"number\": %d, \"name\": ", i ? "," : "", i + 1);
        json_print_string(entry_list_name(list, i).text);
        printf(", \"kind\": \"%s\"}", kinds[entry_list_kind(list, i)]);
    }
    printf("\n  ]\n}\n");
    entry_list_close(list);
    return true;
}

bool command_info(const Options *options, Error *error)
{
    if (options->lists_entries)
        return print_entries(options, error);
    Location location;
    location_init(&location);
    bool done = options_location(options, &location, error) && info_print(&location, "", error);
    location_clear(&location);
    return done;
}
