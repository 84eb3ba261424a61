#include "render/export/export_context.h"

#include "render/base/clock.h"
#include "render/base/file.h"

static bool check_request(const ExportRequest *request, Error *error)
{
    if (request->width < 1 || request->height < 1 || request->width > SCENE_MAX_SIDE ||
        request->height > SCENE_MAX_SIDE)
        return error_set(error, ERROR_BAD_INPUT, "each side must be from 1 to %d pixels", SCENE_MAX_SIDE);
    if (request->samples < 1 || request->samples > EXPORT_MAX_SAMPLES)
        return error_set(error, ERROR_BAD_INPUT, "the samples must be from 1 to %d", EXPORT_MAX_SAMPLES);
    if (request->bits != 8 && request->bits != 16)
        return error_set(error, ERROR_BAD_INPUT, "a PNG has 8 or 16 bits, not %d", request->bits);
    if (request->bits == 16 && !path_has_extension(request->path, ".png"))
        return error_set(error, ERROR_BAD_INPUT, "16 bits are for .png only");
    Shard shard = request->shard;
    if (shard.count != 0 && (shard.index < 0 || shard.index >= shard.count))
        return error_set(error, ERROR_BAD_INPUT, "there is no shard %d of %d", shard.index, shard.count);
    return true;
}

bool export_context_begin(ExportContext *export_context, const ExportRequest *request,
                          const Progress *progress, ExportReport *report, Error *error)
{
    *export_context =
        (ExportContext){.request = *request, .progress = progress, .report = report, .workers_a_card = 1};
    *report = (ExportReport){0};
    export_context->started_ms = clock_ms();
    export_context->request.samples = request->samples ? request->samples : 1;
    export_context->request.bits = request->bits ? request->bits : 8;
    location_init(&export_context->location);
    location_copy(&export_context->location, request->location);
    if (!request->path)
        return error_set(error, ERROR_BAD_INPUT, "the output has no name");
    return check_request(&export_context->request, error);
}

bool export_check_path(const char *path, Error *error)
{
    Output output;
    bool ok = output_open(&output, path, error);
    output_discard(&output);
    return ok;
}

Scene export_context_scene(const ExportContext *export_context)
{
    return location_scene(&export_context->location, export_context->request.width,
                          export_context->request.height);
}

static bool survey(ExportContext *export_context, const Scene *scene, Error *error)
{
    Survey *result = malloc(sizeof *result);
    if (!result)
        return error_no_memory(error, "the survey");
    bool ok = worker_group_survey(export_context->worker_group, scene, export_context->reference, result,
                                  export_context->progress, error);
    if (ok) {
        reference_release(export_context->reference);
        export_context->reference = result->reference;
    }
    if (ok && !export_context->location_text) {
        export_context->location.limit = result->limit;
        if (export_context->needs_fit && !export_context->location.colouring.fit.base)
            colour_fit_take(result->samples, SDL_arraysize(result->samples),
                            &export_context->location.colouring.fit);
    }
    free(result);
    return ok;
}

// Goes the same way whether or not the choices were recalled, so that every run has the same reference.
static bool prepare(ExportContext *export_context, Error *error)
{
    Scene asked = location_scene(export_context->request.location, export_context->request.width,
                                 export_context->request.height);
    bool has_limit = asked.limit != LOCATION_AUTOMATIC_LIMIT;
    if (has_limit) {
        export_context->reference = reference_create(&asked, export_context->progress, error);
        if (!export_context->reference)
            return false;
    }
    bool lacks_fit = export_context->needs_fit && !export_context->location_text &&
                     !export_context->location.colouring.fit.base;
    if ((!has_limit || lacks_fit) && !survey(export_context, &asked, error))
        return false;
    Scene chosen = export_context_scene(export_context);
    if (chosen.limit == asked.limit || reference_serves(export_context->reference, &chosen))
        return true;
    reference_release(export_context->reference);
    export_context->reference = reference_create(&chosen, export_context->progress, error);
    return export_context->reference != NULL;
}

bool export_context_start_engine(ExportContext *export_context, Error *error)
{
    if (export_context->worker_group)
        return true;
    double began_ms = clock_ms();
    export_context->worker_group =
        worker_group_open(&export_context->request, export_context->workers_a_card, error);
    export_context->report->start_ms = clock_ms() - began_ms;
    bool ok = export_context->worker_group && prepare(export_context, error);
    export_context->report->prepare_ms = clock_ms() - began_ms - export_context->report->start_ms;
    return ok;
}

void export_context_stop_engine(ExportContext *export_context)
{
    if (export_context->worker_group)
        export_context->report->samples = worker_group_samples(export_context->worker_group);
    worker_group_close(export_context->worker_group);
    reference_release(export_context->reference);
    export_context->worker_group = NULL;
    export_context->reference = NULL;
}

bool export_context_choose(ExportContext *export_context, const char *settings, Error *error)
{
    if (!work_folder_open(&export_context->folder, &export_context->request, settings, error))
        return false;
    if (!work_folder_recall(&export_context->folder, &export_context->location) &&
        !export_context->request.raw_path && !export_context_start_engine(export_context, error))
        return false;
    export_context->location_text = location_to_text(&export_context->location, error);
    if (!export_context->location_text)
        return false;
    work_folder_choose(&export_context->folder, export_context->location_text);
    return !export_context->folder.is_kept || work_folder_make(&export_context->folder, error);
}

bool export_context_end(ExportContext *export_context, bool ok)
{
    ExportReport *report = export_context->report;
    export_context_stop_engine(export_context);
    report->render_ms = clock_ms() - export_context->started_ms - report->start_ms - report->prepare_ms;
    if (ok ? export_context->request.shard.count == 0 : !export_context->folder.is_kept)
        work_folder_remove(&export_context->folder);
    else if (export_context->folder.is_used)
        SDL_strlcpy(report->work_folder, export_context->folder.path, sizeof report->work_folder);
    free(export_context->location_text);
    location_clear(&export_context->location);
    return ok;
}
