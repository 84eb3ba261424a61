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

bool run_begin(Run *run, const ExportRequest *request, const Progress *progress, ExportReport *report,
               Error *error)
{
    *run = (Run){.request = *request, .progress = progress, .report = report, .workers_a_card = 1};
    *report = (ExportReport){0};
    run->started_ms = clock_ms();
    run->request.samples = request->samples ? request->samples : 1;
    run->request.bits = request->bits ? request->bits : 8;
    location_init(&run->location);
    location_copy(&run->location, request->location);
    if (!request->path)
        return error_set(error, ERROR_BAD_INPUT, "the output has no name");
    return check_request(&run->request, error);
}

bool run_check_path(const char *path, Error *error)
{
    Output output;
    bool ok = output_open(&output, path, error);
    output_discard(&output);
    return ok;
}

Scene run_scene(const Run *run)
{
    return location_scene(&run->location, run->request.width, run->request.height);
}

static bool survey(Run *run, const Scene *scene, Error *error)
{
    Survey *result = malloc(sizeof *result);
    if (!result)
        return error_no_memory(error, "the survey");
    bool ok = crew_survey(run->crew, scene, run->reference, result, run->progress, error);
    if (ok) {
        reference_release(run->reference);
        run->reference = result->reference;
    }
    if (ok && !run->location_text) {
        run->location.limit = result->limit;
        if (run->needs_fit && !run->location.colouring.fit.base)
            colour_fit_take(result->samples, SDL_arraysize(result->samples), &run->location.colouring.fit);
    }
    free(result);
    return ok;
}

// Goes the same way whether or not the choices were recalled, so that every run has the same reference.
static bool prepare(Run *run, Error *error)
{
    Scene asked = location_scene(run->request.location, run->request.width, run->request.height);
    bool has_limit = asked.limit != LOCATION_AUTOMATIC_LIMIT;
    if (has_limit) {
        run->reference = reference_create(&asked, run->progress, error);
        if (!run->reference)
            return false;
    }
    bool lacks_fit = run->needs_fit && !run->location_text && !run->location.colouring.fit.base;
    if ((!has_limit || lacks_fit) && !survey(run, &asked, error))
        return false;
    Scene chosen = run_scene(run);
    if (chosen.limit == asked.limit || reference_serves(run->reference, &chosen))
        return true;
    reference_release(run->reference);
    run->reference = reference_create(&chosen, run->progress, error);
    return run->reference != NULL;
}

bool run_start_engine(Run *run, Error *error)
{
    if (run->crew)
        return true;
    double began_ms = clock_ms();
    run->crew = crew_open(&run->request, run->workers_a_card, error);
    run->report->start_ms = clock_ms() - began_ms;
    bool ok = run->crew && prepare(run, error);
    run->report->prepare_ms = clock_ms() - began_ms - run->report->start_ms;
    return ok;
}

void run_stop_engine(Run *run)
{
    if (run->crew)
        run->report->samples = crew_samples(run->crew);
    crew_close(run->crew);
    reference_release(run->reference);
    run->crew = NULL;
    run->reference = NULL;
}

bool run_choose(Run *run, const char *settings, Error *error)
{
    if (!work_folder_open(&run->folder, &run->request, settings, error))
        return false;
    if (!work_folder_recall(&run->folder, &run->location) && !run->request.raw_path &&
        !run_start_engine(run, error))
        return false;
    run->location_text = location_to_text(&run->location, error);
    if (!run->location_text)
        return false;
    work_folder_choose(&run->folder, run->location_text);
    return !run->folder.is_kept || work_folder_make(&run->folder, error);
}

bool run_end(Run *run, bool ok)
{
    ExportReport *report = run->report;
    run_stop_engine(run);
    report->render_ms = clock_ms() - run->started_ms - report->start_ms - report->prepare_ms;
    if (ok ? run->request.shard.count == 0 : !run->folder.is_kept)
        work_folder_remove(&run->folder);
    else if (run->folder.is_used)
        SDL_strlcpy(report->work_folder, run->folder.path, sizeof report->work_folder);
    free(run->location_text);
    location_clear(&run->location);
    return ok;
}
