#include "app/commands/doctor/views.h"

#include "render/base/embed.h"

#include <string.h>

extern const EmbeddedFiles ladder_files;

static bool load_from_ladder(const char *name, Location *location, Error *error)
{
    char file[64];
    SDL_snprintf(file, sizeof file, "%s.kfr", name);
    for (size_t i = 0; i < ladder_files.count; i++)
        if (strcmp(ladder_files.files[i].name, file) == 0)
            return location_from_text(location, ladder_files.files[i].data, error);
    return error_set(error, ERROR_RUNNING, "this build lacks the view %s", name);
}

bool doctor_view_load(const DoctorView *view, Location *location, Error *error)
{
    return (!view->is_on_ladder || load_from_ladder(view->name, location, error)) &&
           location_edit(location, &view->edit, error);
}
